//! One assertion as it crosses into the core, and the reading of its options.

use serde::Deserialize;
use serde_json::{Map, Value};
use tsify::Tsify;

use crate::checks::{self, Check};
use crate::error::{Error, Result};
use crate::input;
use crate::score::Score;
use crate::threshold::Threshold;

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
}

impl Request {
    pub fn config_layers(&self) -> Vec<Value> {
        let inline = self.options.get("config");
        self.configs.iter().chain(inline).cloned().collect()
    }
}

/// Builds the check that `fields` and the matcher's `options` describe, with its threshold.
pub fn read_check(
    mut fields: Map<String, Value>,
    options: Value,
) -> Result<(Box<dyn Check>, Threshold)> {
    let options = match options {
        Value::Null => Map::new(),
        Value::Object(options) => options,
        _ => {
            return Err(Error::invalid(
                "The options must be an object, such as { threshold: 0.9 }.",
            ));
        }
    };
    let kind = fields
        .get("kind")
        .and_then(Value::as_str)
        .unwrap_or_default();
    let reader = checks::reader(kind)?;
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
    let check = (reader.read)(Value::Object(fields))?;
    let threshold = check.threshold(threshold)?;
    Ok((check, threshold))
}
