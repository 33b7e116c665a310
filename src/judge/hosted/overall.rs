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

pub fn read(reply: &Value) -> Result<Assessment, Unusable> {
    Ok(Assessment::overall(
        reply::score(reply)?,
        reply::explanation(reply),
    ))
}
