//! Whether a run goes to LangSmith, and what is sent.
//!
//! Payloads have the form of LangSmith's HTTP API. JavaScript sends them, itself or through the
//! user's `Client`, and has redacted every value before it arrives here.

pub mod example;
pub mod experiment;
pub mod feedback;
pub mod ids;
mod profile;
pub mod reply;
pub mod runs;
pub mod switches;

use serde_json::{Value, json};

use super::without_nulls;

/// LangSmith takes only objects as inputs and outputs, so any other value goes under `name`.
fn as_object(value: Option<&Value>, name: &str) -> Value {
    match value {
        None | Some(Value::Null) => json!({}),
        Some(object @ Value::Object(_)) => object.clone(),
        Some(other) => json!({ name: other }),
    }
}
