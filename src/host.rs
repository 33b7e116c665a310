//! Everything that the core needs from the outside world.

use async_trait::async_trait;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use tsify::Tsify;

mod inference;

pub use inference::{Entity, Inference, Inferred, Marked, Role};

#[async_trait(?Send)]
pub trait Host {
    fn env(&self, name: &str) -> Option<String>;

    /// The values of those of `names` that are set.
    fn env_values(&self, names: &'static [&'static str]) -> Vec<String> {
        names.iter().filter_map(|name| self.env(name)).collect()
    }

    /// False if [`Host::env`] gives nothing because it may not look, as in Deno.
    fn may_read_env(&self, _name: &str) -> bool {
        true
    }

    /// Milliseconds since the Unix epoch, from a clock that never runs backwards.
    fn now_ms(&self) -> f64;

    /// Whether the test that asked has been stopped.
    fn is_cancelled(&self) -> bool;

    /// Differs from every other worker's and every earlier one.
    fn unique_id(&self) -> String;

    /// None if there is no such file.
    fn read_file(&self, path: &str) -> Result<Option<String>, String>;

    /// Writes atomically, making folders as needed.
    fn write_file(&self, path: &str, text: &str) -> Result<(), String>;

    /// When a file was last written, on the clock of [`Host::now_ms`].
    fn written_ms(&self, path: &str) -> Option<f64>;

    /// Succeeds if there is no such file.
    fn remove_file(&self, path: &str) -> Result<(), String>;

    /// The names in `folder`, or none if it cannot be read.
    fn list_files(&self, _folder: &str) -> Vec<String> {
        Vec::new()
    }

    /// Deletes the oldest files of `folder` if it has more than `count`, as far as it can.
    fn keep_newest(&self, folder: &str, count: usize);

    /// Appends to a text that the run's workers share, and returns the lines not yet seen.
    fn share_ledger(&self, line: &str) -> Result<String, String>;

    /// Replaces this worker's line on a board that the machine's workers can read, if it can.
    fn post(&self, board: &str, line: &str);

    /// The other workers' lines, each after "1 " if it is from this run and "0 " if not.
    fn posts(&self, board: &str) -> String;

    /// What carries this assertion's requests.
    fn transport(&self) -> Transport;

    /// Says that a request has begun, or has ceased, to wait for its turn.
    fn in_line(&self, _is_waiting: bool) {}

    /// Ready once the test that asked has been stopped, which may be never.
    async fn stopped(&self);

    async fn sleep(&self, ms: f64);

    async fn fetch(&self, request: HttpRequest) -> Fetched;

    /// Runs an offline model. The error is a message for the user.
    async fn infer(
        &self,
        request: Inference<'_>,
        models_dir: Option<&str>,
    ) -> Result<Inferred, String>;

    /// Changes with the offline judge's code, its weights and its own models.
    fn judge_version(&self) -> String {
        String::new()
    }

    /// Changes with the files of a model that the user named. None if they cannot be found.
    async fn model_checksums(&self, _name: &str, _models_dir: Option<&str>) -> Option<String> {
        None
    }

    /// Fails as [`Self::infer`] would if `models_dir` lacks one of these models, and loads none.
    async fn require_models(&self, _names: &[String], _models_dir: &str) -> Result<(), String> {
        Ok(())
    }

    /// How far an offline check has got, such as "3 of 80 claims", in case it takes long.
    fn show_progress(&self, _progress: &str) {}

    /// Shows a fitting script what a fitted weight is about to be applied to.
    fn show_signs(&self, _subject: &str, _signs: &[f32]) {}

    /// Whether a value, or its absence, fits one of the patterns that came with this check.
    fn test_pattern(&self, _index: usize, _value: Option<&Value>) -> Result<bool, String> {
        Err("This host has no patterns.".to_owned())
    }

    /// Calls the function that came with this check, such as the user's embeddings.
    async fn call_back(&self, argument: Value) -> Result<Value, String>;
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Transport {
    #[default]
    Network,
    /// The user's own `fetch` or judge, with a number that no other function has.
    Function(u32),
    /// Its time or its replies are staged, so they say nothing about any other request.
    Staged,
}

/// A POST with a JSON body.
#[derive(Clone, Debug, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct HttpRequest {
    pub url: String,
    pub headers: Vec<(String, String)>,
    pub body: String,
    /// Covers the whole exchange, body included.
    pub timeout_ms: f64,
}

#[derive(Clone, Debug, Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub enum Fetched {
    Response(HttpResponse),
    TimedOut,
    /// The codes and messages of the error and its causes.
    Failed(String),
}

#[derive(Clone, Debug, Deserialize, Tsify)]
pub struct HttpResponse {
    pub status: u16,
    /// Names are in lower case.
    pub headers: Vec<(String, String)>,
    pub body: String,
}

impl HttpResponse {
    pub fn header(&self, name: &str) -> Option<&str> {
        let header = self.headers.iter().find(|(key, _)| key == name);
        header.map(|(_, value)| value.trim())
    }
}
