//! A host for native tests: replies come from a script, and time passes only by sleeping.

use std::cell::{Cell, RefCell};
use std::collections::VecDeque;

use async_trait::async_trait;
use serde_json::{Value, json};

use crate::host::{Fetched, Host, HttpRequest, HttpResponse};
use crate::host::{Inference, Inferred};
use crate::judge::Memory;
use crate::pipeline::evaluate::{Evaluation, evaluate, without_waiting};
use adjudge_verdict::Result;

#[derive(Default)]
pub struct ScriptedHost {
    pub env: Vec<(&'static str, &'static str)>,
    pub replies: RefCell<VecDeque<Fetched>>,
    pub requests: RefCell<Vec<HttpRequest>>,
    pub clock_ms: Cell<f64>,
    memory: Memory,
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
        self.clock_ms.get()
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

    fn keep_newest(&self, _: &str, _: usize) {}

    fn share_ledger(&self, line: &str) -> Result<String, String> {
        Ok(line.to_owned())
    }

    async fn sleep(&self, ms: f64) {
        self.clock_ms.set(self.clock_ms.get() + ms);
    }

    async fn fetch(&self, request: HttpRequest) -> Fetched {
        self.requests.borrow_mut().push(request);
        self.replies
            .borrow_mut()
            .pop_front()
            .expect("a request that the script has no reply for")
    }

    async fn infer(&self, _: Inference<'_>, _: Option<&str>) -> Result<Inferred, String> {
        Err("Native tests have no models.".to_owned())
    }

    async fn call_back(&self, _: Value) -> Result<Value, String> {
        Err("Native tests have no callback.".to_owned())
    }
}
