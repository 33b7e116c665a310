//! The question and reply of every check that has one overall score.
//!
//! The reply's shape, `{ "explanation": string, "score": number }`, is public: users mock it.

use serde_json::{Value, json};

use super::prompt::{self, Task};
use super::reply::{self, Unusable};
use crate::judge::{Halt, Hosted};
use crate::pipeline::assessment::Assessment;

pub async fn ask(
    hosted: &Hosted<'_>,
    task: Task,
    texts: &[(&str, &str)],
) -> Result<Assessment, Halt> {
    hosted.ask(task, texts, schema(), &read).await
}

pub fn schema() -> Value {
    prompt::object(json!({ "explanation": { "type": "string" }, "score": { "type": "number" } }))
}

/// For a check whose judge also quotes what it found. `finding` has the properties of one.
pub fn schema_with_findings(finding: Value) -> Value {
    prompt::object(json!({
        "explanation": { "type": "string" },
        "findings": { "type": "array", "items": prompt::object(finding) },
        "score": { "type": "number" },
    }))
}

/// They may be absent, so that a mock can answer as it does for any other check.
pub fn findings(reply: &Value) -> Result<&[Value], Unusable> {
    match &reply["findings"] {
        Value::Null => Ok(&[]),
        Value::Array(findings) => Ok(findings),
        _ => Err("its \"findings\" is not a list".into()),
    }
}

pub fn read(reply: &Value) -> Result<Assessment, Unusable> {
    Ok(Assessment::overall(
        reply::score(reply)?,
        reply::explanation(reply),
    ))
}
