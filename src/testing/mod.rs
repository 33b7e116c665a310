//! A host for native tests: replies come from a script, and time passes only by sleeping.

use std::cell::{Cell, RefCell};
use std::collections::VecDeque;
use std::rc::Rc;

use async_trait::async_trait;
use serde_json::{Value, json};

use crate::config::JudgeConfig;
use crate::host::{Fetched, Host, HttpRequest, HttpResponse, Transport};
use crate::host::{Inference, Inferred};
use crate::judge::Memory;
use crate::judge::{Case, Judge};
use crate::pipeline::evaluate::{Evaluation, evaluate, without_waiting};
use crate::pipeline::threshold::Threshold;
use adjudge_verdict::Result;
use adjudge_verdict::Score;

mod world;

pub use world::World;

#[derive(Default)]
pub struct ScriptedHost {
    pub env: Vec<(&'static str, &'static str)>,
    pub replies: RefCell<VecDeque<Fetched>>,
    pub requests: RefCell<Vec<HttpRequest>>,
    pub clock_ms: Cell<f64>,
    pub memory: Memory,
    pub progress: RefCell<Vec<String>>,
    /// In place of the script and the clock, with this host's place on the board.
    world: Option<(Rc<World>, usize)>,
}

impl ScriptedHost {
    pub fn new(
        env: &[(&'static str, &'static str)],
        replies: impl IntoIterator<Item = Fetched>,
    ) -> Self {
        let replies = RefCell::new(replies.into_iter().collect());
        Self {
            env: env.to_vec(),
            replies,
            ..Self::default()
        }
    }

    pub fn of(world: &Rc<World>) -> Self {
        let mut board = world.board.borrow_mut();
        board.push(String::new());
        Self {
            world: Some((world.clone(), board.len() - 1)),
            ..Self::default()
        }
    }

    pub fn judge<'a>(&'a self, config: &'a JudgeConfig) -> Judge<'a> {
        let threshold = Threshold::min_score(None, Score::ONE).unwrap();
        let case = Case {
            matcher: "",
            negated: false,
            forbids_each: false,
            sample: 0,
            background: "",
            question: "",
            has_secret: false,
            storable: &|assessment| assessment,
        };
        Judge::new(self, &self.memory, config, threshold, case)
    }

    pub fn evaluate(&self, check: Value, options: Value) -> Result<Evaluation> {
        let request = json!({ "matcher": "toTest", "check": check, "options": options, "configs": [], "negated": false });
        without_waiting(evaluate(
            serde_json::from_value(request).unwrap(),
            crate::checks::any,
            self,
            &self.memory,
        ))
        .unwrap()
    }
}

pub fn response(status: u16, headers: &[(&str, &str)], body: &Value) -> Fetched {
    let headers = headers
        .iter()
        .map(|&(name, value)| (name.to_owned(), value.to_owned()));
    Fetched::Response(HttpResponse {
        status,
        headers: headers.collect(),
        body: body.to_string(),
    })
}

/// A successful reply that reads the same in both protocols.
pub fn says(text: &str) -> Fetched {
    let body = json!({ "choices": [{ "message": { "content": text } }], "content": [{ "type": "text", "text": text }] });
    response(200, &[], &body)
}

#[async_trait(?Send)]
impl Host for ScriptedHost {
    fn env(&self, name: &str) -> Option<String> {
        self.env
            .iter()
            .find(|(key, _)| *key == name)
            .map(|(_, value)| (*value).to_owned())
    }

    fn now_ms(&self) -> f64 {
        (self.world.as_ref()).map_or(self.clock_ms.get(), |(world, _)| world.now_ms())
    }

    fn is_cancelled(&self) -> bool {
        false
    }

    fn unique_id(&self) -> String {
        self.requests.borrow().len().to_string()
    }

    fn read_file(&self, _: &str) -> Result<Option<String>, String> {
        Ok(None)
    }

    fn write_file(&self, _: &str, _: &str) -> Result<(), String> {
        Err("Native tests have no files.".to_owned())
    }

    fn written_ms(&self, _: &str) -> Option<f64> {
        None
    }

    fn remove_file(&self, _: &str) -> Result<(), String> {
        Ok(())
    }

    fn keep_newest(&self, _: &str, _: usize) {}

    fn share_ledger(&self, line: &str) -> Result<String, String> {
        Ok(line.to_owned())
    }

    fn post(&self, _: &str, line: &str) {
        if let Some((world, place)) = &self.world {
            world.board.borrow_mut()[*place] = format!("1 {line}\n");
        }
    }

    fn posts(&self, _: &str) -> String {
        let Some((world, place)) = &self.world else {
            return String::new();
        };
        let board = world.board.borrow();
        board[..*place].concat() + &board[place + 1..].concat()
    }

    fn transport(&self) -> Transport {
        Transport::Network
    }

    async fn stopped(&self) {
        std::future::pending().await
    }

    async fn sleep(&self, ms: f64) {
        match &self.world {
            Some((world, _)) => world.sleep(ms).await,
            None => self.clock_ms.set(self.clock_ms.get() + ms),
        }
    }

    async fn fetch(&self, request: HttpRequest) -> Fetched {
        self.requests.borrow_mut().push(request.clone());
        if let Some((world, _)) = &self.world {
            return world.fetch(&request).await;
        }
        self.replies
            .borrow_mut()
            .pop_front()
            .expect("a request that the script has no reply for")
    }

    async fn infer(&self, _: Inference<'_>, _: Option<&str>) -> Result<Inferred, String> {
        Err("Native tests have no models.".to_owned())
    }

    fn show_progress(&self, progress: &str) {
        self.progress.borrow_mut().push(progress.to_owned());
    }

    async fn call_back(&self, _: Value) -> Result<Value, String> {
        Err("Native tests have no callback.".to_owned())
    }
}
