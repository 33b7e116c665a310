//! Whether the output is JSON that a schema accepts.
//!
//! The core decides which text is the JSON. The schema's own library, behind the callback, lists
//! what is wrong with it.

use async_trait::async_trait;
use serde::Deserialize;
use serde_json::{Value, json};
use tsify::Tsify;

use super::{Check, Wording, blank_output, is_blank};
use crate::judge::{Halt, Judge};
use crate::pipeline::assessment::{Assessment, Item};
use crate::pipeline::threshold::Threshold;
use crate::reply::view::View;
use adjudge_verdict::Score;
use adjudge_verdict::{Error, Result};
use adjudge_verdict::{Finding, Verdict};

const FENCE: &str = "```";
const MAX_ISSUES: usize = 100;

#[derive(Debug, Deserialize, Tsify)]
pub struct JsonSchemaCheck {
    output: String,
    /// Whether to look inside a code fence if the output is not JSON as it stands.
    #[serde(default)]
    extract: Option<bool>,
    #[serde(skip)]
    is_of_reply: bool,
}

#[async_trait(?Send)]
impl Check for JsonSchemaCheck {
    fn output(&self) -> &str {
        &self.output
    }

    fn learn(&mut self, view: &mut View) {
        self.is_of_reply = view.is_of_reply;
    }

    fn threshold(&self, inline: Option<f64>) -> Result<Threshold> {
        Threshold::min_score(inline, Score::ONE)
    }

    async fn assess(&self, judge: &Judge<'_>) -> Result<Assessment, Halt> {
        let json = self.json();
        // Asked even with no JSON, so that an invalid schema cannot pass a `.not`.
        let issues = judge.host.call_back(json!(json.as_ref().ok())).await;
        let issues = issues
            .map_err(|cause| Error::invalid(format!("The schema cannot be used: {cause}")))?;
        judge.credit("schema");
        if is_blank(&self.output) {
            return Ok(blank_output());
        }
        if let Err(problem) = json {
            let note = "The value was read as a model's reply. To check the value itself, pass JSON.stringify(value).";
            let reasoning = if self.is_of_reply {
                format!("{problem} {note}")
            } else {
                problem
            };
            return Ok(Assessment::overall(Score::ZERO, reasoning));
        }
        let issues = issues.as_array().into_iter().flatten().take(MAX_ISSUES);
        let item = |issue: &Value| {
            let message = issue["message"].as_str().unwrap_or_default();
            Item::exact("path", path(&issue["path"]), false, message.to_owned())
        };
        let items: Vec<Item> = issues.map(item).collect();
        Ok(match items.first() {
            None => Assessment::overall(Score::ONE, "The JSON matches the schema."),
            Some(first) => {
                let reasoning = format!("At {}: {}", first.text, first.reason);
                Assessment::of_items(Score::ZERO, reasoning, items)
            }
        })
    }

    fn wording(&self) -> Wording {
        Wording {
            argument: "schema",
            score: "",
        }
    }

    fn headline(&self, verdict: &Verdict) -> String {
        match (verdict.negated, verdict.findings.is_empty()) {
            (true, _) => "The output matches the schema, but it should not.",
            (false, true) => "The output is not JSON.",
            (false, false) => "The JSON does not match the schema.",
        }
        .to_owned()
    }

    fn reason_title(&self) -> &'static str {
        "Reason"
    }

    fn finding_title(&self, _: &Finding) -> String {
        "At the path".to_owned()
    }
}

impl JsonSchemaCheck {
    /// The JSON text to validate, or why there is none.
    fn json(&self) -> Result<&str, String> {
        let problem = |text: &str| serde_json::from_str::<serde::de::IgnoredAny>(text).err();
        let Some(whole) = problem(&self.output) else {
            return Ok(&self.output);
        };
        let fenced = fenced(&self.output);
        let valid: Vec<&str> = fenced
            .iter()
            .copied()
            .filter(|text| problem(text).is_none())
            .collect();
        match (
            self.extract == Some(true),
            &valid[..],
            fenced.first().and_then(|text| problem(text)),
        ) {
            (true, [only], _) => Ok(only),
            (true, [_, ..], _) => Err(
                "Several code fences hold JSON, and any of them could be the answer.".to_owned(),
            ),
            (true, [], Some(inner)) => {
                Err(format!("What is in the code fence is not JSON: {inner}."))
            }
            (false, [_, ..], _) => Err(
                "The JSON is inside a code fence. To look there, pass { extract: true }."
                    .to_owned(),
            ),
            _ => Err(format!("It cannot be parsed: {whole}.")),
        }
    }
}

/// The content of each closed code fence. Backticks inside a JSON string don't close one.
fn fenced(text: &str) -> Vec<&str> {
    let (mut contents, mut rest) = (Vec::new(), text);
    while let Some((_, opened)) = rest.split_once(FENCE) {
        let content = opened
            .trim_start_matches('`')
            .trim_start_matches(|c: char| c.is_ascii_alphanumeric());
        let mut values =
            serde_json::Deserializer::from_str(content).into_iter::<serde::de::IgnoredAny>();
        let skip = if matches!(values.next(), Some(Ok(_))) {
            values.byte_offset()
        } else {
            0
        };
        let Some(end) = content[skip..].find(FENCE) else {
            break;
        };
        contents.push(&content[..skip + end]);
        rest = content[skip + end..].trim_start_matches('`');
    }
    contents
}

/// A JSON Pointer.
fn path(segments: &Value) -> String {
    let escaped = |segment: &Value| {
        format!(
            "/{}",
            segment
                .as_str()
                .unwrap_or_default()
                .replace('~', "~0")
                .replace('/', "~1")
        )
    };
    let pointer: String = segments
        .as_array()
        .into_iter()
        .flatten()
        .map(escaped)
        .collect();
    if pointer.is_empty() {
        "(root)".to_owned()
    } else {
        pointer
    }
}
