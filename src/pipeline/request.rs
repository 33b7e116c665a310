//! One assertion as it crosses into the core, and the reading of its options.

use serde::Deserialize;
use serde_json::{Map, Value};
use tsify::Tsify;

use crate::checks::{Check, Nature, Registry};
use crate::input;
use crate::pipeline::langsmith::Distance;
use crate::pipeline::threshold::Threshold;
use crate::reply;
use adjudge_verdict::Score;
use adjudge_verdict::{Error, Result};

/// Users' values stay untyped here, so that a wrong one gets an error in their terms.
#[derive(Debug, Deserialize, Tsify)]
pub struct Request {
    /// The name that the user called, for messages.
    pub matcher: String,
    #[tsify(type = "AnyCheck")]
    pub check: Map<String, Value>,
    #[serde(default)]
    #[tsify(type = "unknown")]
    pub options: Value,
    /// Configuration that applies before `options.config`, least specific first.
    #[tsify(type = "unknown[]")]
    pub configs: Vec<Value>,
    pub negated: bool,
    /// The dashboard's threshold for this kind of check.
    #[serde(default)]
    pub remote: Option<Score>,
    /// Whether the output is the JSON of a value, which may be a chat, and not a string.
    #[serde(default)]
    pub structured: bool,
    /// Which repetition of its test this is, from 0. Each is judged and cached on its own.
    #[serde(default)]
    pub sample: u32,
    /// The message with which this assertion failed earlier in its test. An outage then fails too.
    #[serde(default)]
    pub failed: Option<String>,
    /// Whether the options are written as for `langsmith/vitest`.
    #[serde(default)]
    pub langsmith: bool,
}

impl Request {
    pub fn config_layers(&self) -> Vec<Value> {
        let inline = self.options.get("config");
        self.configs.iter().chain(inline).cloned().collect()
    }
}

pub struct Assertion {
    pub check: Box<dyn Check>,
    pub nature: Nature,
    pub threshold: Threshold,
    /// Set if the output is the last turn of a chat.
    pub turn: Option<reply::Turn>,
}

/// Builds the check that `fields` and the matcher's `options` describe.
pub fn read_check(
    registry: Registry,
    mut fields: Map<String, Value>,
    options: Value,
    structured: bool,
    langsmith: bool,
) -> Result<Assertion> {
    let mut options = match options {
        Value::Null => Map::new(),
        Value::Object(options) => options,
        _ => {
            return Err(Error::invalid(
                "The options must be an object, such as { threshold: 0.9 }.",
            ));
        }
    };
    if langsmith && let Some(distance) = Distance::of(&fields) {
        distance.translate(&mut options)?;
    }
    let kind = fields
        .get("kind")
        .and_then(Value::as_str)
        .unwrap_or_default();
    let reader = registry(kind)
        .ok_or_else(|| Error::invalid(format!("There is no check of kind `{kind}` here.")))?;
    let known = [&["threshold", "config"], reader.options].concat();
    let mut threshold = None;
    for (name, value) in options {
        match name.as_str() {
            name if !known.contains(&name) => {
                return Err(input::unknown_option(name, name, &known));
            }
            "threshold" => threshold = input::read("threshold", value)?,
            "config" => {}
            _ => drop(fields.insert(name, value)),
        }
    }
    let mut turn = None;
    if structured
        && reader.nature == Nature::Judged
        && let Some(Value::String(output)) = fields.get_mut("output")
        && let Some(last) = reply::last_turn(output)?
    {
        output.clone_from(&last.text);
        turn = Some(last);
    }
    let check = (reader.read)(Value::Object(fields))?;
    let threshold = check.threshold(threshold)?;
    Ok(Assertion {
        check,
        nature: reader.nature,
        threshold,
        turn,
    })
}
