//! One assertion as it crosses into the core, and the reading of its options.

use serde::Deserialize;
use serde_json::{Map, Value};
use tsify::Tsify;

use crate::checks::{Check, Nature, Registry};
use crate::input;
use crate::pipeline::langsmith::Distance;
use crate::pipeline::subject::{self, Forms, Subject};
use crate::pipeline::threshold::Threshold;
use crate::pipeline::{printed, turns};
use crate::reply::view::View;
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
    /// The check's fields that hold the JSON of a value, which may be a reply, and not a string.
    #[serde(default)]
    #[tsify(type = "Record<string, Form>")]
    pub forms: Forms,
    /// Whether the output is whatever an eval returned, and not a value that the user chose.
    #[serde(default)]
    pub implicit: bool,
    /// The eval's input, if it is a text. It is the question where nothing else gives one.
    #[serde(default)]
    pub input: Option<String>,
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
    /// One, unless each turn is judged alone.
    pub parts: Vec<Part>,
    pub nature: Nature,
    pub threshold: Threshold,
    /// The conversation that the parts' backgrounds are cut from.
    pub transcript: String,
    /// The check's fields that are not as they were given.
    pub read: Map<String, Value>,
}

pub struct Part {
    pub check: Box<dyn Check>,
    /// Its text has moved into the check.
    pub view: View,
}

/// Builds the check that the request's fields and the matcher's options describe.
pub fn read_check(registry: Registry, request: &mut Request) -> Result<Assertion> {
    let (mut fields, options) = (std::mem::take(&mut request.check), request.options.take());
    let kind = fields
        .get("kind")
        .and_then(Value::as_str)
        .unwrap_or_default();
    let reader = registry(kind)
        .ok_or_else(|| Error::invalid(format!("There is no check of kind `{kind}` here.")))?;
    let known = [&["threshold", "config", "turns"], reader.options].concat();
    let mut options = match options {
        Value::Null => Map::new(),
        Value::Object(options) => options,
        _ => {
            return Err(Error::invalid(format!(
                "The options must be an object, with any of {}. Check the number and the order of the arguments.",
                known.join(", ")
            )));
        }
    };
    if request.langsmith
        && let Some(distance) = Distance::of(&fields)
    {
        distance.translate(&mut options)?;
    }
    let (mut threshold, mut turns) = (None, None);
    for (name, value) in options {
        match name.as_str() {
            name if !known.contains(&name) => {
                return Err(input::unknown_option(name, name, &known));
            }
            "threshold" => threshold = input::read("threshold", value)?,
            "turns" => turns = input::read("turns", value)?,
            "config" => {}
            _ => drop(fields.insert(name, value)),
        }
    }
    let mut read = subject::read_arguments(&mut fields, &request.forms, reader.reads)?;
    let output = input::read("output", fields.remove("output").unwrap_or_default())?;
    let Subject { views, is_read } =
        subject::read(output, &request.forms, &reader, turns, request.implicit)?;
    if is_read {
        let texts: Vec<_> = views.each.iter().map(|view| view.text.as_str()).collect();
        read.insert("output".to_owned(), texts.join(turns::BETWEEN).into());
    }
    let (mut parts, count) = (Vec::new(), views.each.len());
    for mut view in views.each {
        let mut fields = if parts.len() + 1 == count {
            std::mem::take(&mut fields)
        } else {
            fields.clone()
        };
        fields.insert("output".to_owned(), std::mem::take(&mut view.text).into());
        // Grounding takes no `question`, and its recordings are named by a chat's own.
        if view.question.is_empty() && reader.options.contains(&"question") {
            view.question = request.input.as_deref().unwrap_or("").trim().to_owned();
        }
        for (name, value) in &fields {
            printed::require_no_object(name, value)?;
        }
        let mut check = (reader.read)(Value::Object(fields))?;
        check.learn(&mut view);
        parts.push(Part { check, view });
    }
    Ok(Assertion {
        threshold: parts[0].check.threshold(threshold)?,
        parts,
        nature: reader.nature,
        transcript: views.transcript,
        read,
    })
}
