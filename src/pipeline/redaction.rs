//! Redacts everything that one test recorded, together.
//!
//! A value found in one text is hidden in all of them, under one placeholder, so a name that a
//! check found in the output is gone from the input and the error message too.

use serde::Deserialize;
use serde_json::Value;
use tsify::Tsify;

use crate::checks::Check;
use crate::host::Host;
use crate::judge;
use crate::pii::{Kind, Redactor};
use adjudge_verdict::Verdict;

/// In bytes. A value past this may be too long for the redactor to find again.
const LONG_VALUE: usize = 400;

/// What is known of the texts besides their words.
#[derive(Debug, Default, Deserialize, Tsify)]
#[serde(default)]
pub struct Knowledge {
    /// Only read, never returned: a field's value beside its name, which may be the cue to it.
    pub hints: Vec<String>,
    /// The kind and value of what checks found.
    pub found: Vec<(String, String)>,
    /// The kind and canonical form of the values that verdicts have numbered, in that order.
    pub numbered: Vec<(String, String)>,
    /// Keys that no configuration holds, such as that of a LangSmith client.
    pub keys: Vec<String>,
    /// The layers of each configuration in use. PII is kept only if all of them say so.
    #[tsify(type = "unknown[][]")]
    pub configs: Vec<Vec<Value>>,
}

/// The texts, redacted. `None` if they hold nothing to hide, which is the usual case.
pub fn redact(texts: &[String], known: &Knowledge, host: &dyn Host) -> Option<Vec<String>> {
    let keep_pii = !known.configs.is_empty() && known.configs.iter().all(|c| keeps_pii(c));
    let mut secrets = judge::secrets(known.configs.iter().flatten(), host);
    secrets.extend_from_slice(&known.keys);
    let mut redactor = Redactor::new(&secrets, keep_pii);
    for (kind, key) in &known.numbered {
        redactor.reserve(kind, key);
    }
    let mut long = Vec::new();
    for (kind, value) in &known.found {
        redactor.learn(kind, value);
        if value.len() > LONG_VALUE && !keep_pii {
            long.push(value);
        }
    }
    // The first reading teaches the redactor values that an earlier text may hold with no cue.
    let mut changed = !long.is_empty();
    for text in texts.iter().chain(&known.hints) {
        changed |= redactor.redact(text) != *text;
    }
    let hide = |text: &String| {
        let replace = |text: String, value: &&String| text.replace(*value, "[PRIVATE]");
        redactor.redact(&long.iter().fold(text.clone(), replace))
    };
    changed.then(|| texts.iter().map(hide).collect())
}

fn keeps_pii(layers: &[Value]) -> bool {
    let setting = |layer: &Value| layer.get("redact")?.as_bool();
    layers.iter().rev().find_map(setting) == Some(false)
}

/// The kind and value of the private data that `verdict` reports in the check's output.
pub fn private_values(check: &dyn Check, verdict: &Verdict) -> Vec<(String, String)> {
    if !check.observes_private_data() {
        return Vec::new();
    }
    let falls_short = verdict.score.is_some_and(|s| s < verdict.threshold);
    if falls_short && verdict.parts.is_empty() {
        // The judge saw personal data and did not say where, so all of the output is private.
        let mut texts = vec![check.output().to_owned()];
        if let Ok(json) = serde_json::from_str(check.output()) {
            collect_strings(json, &mut texts);
        }
        let kind = Kind::Other.name();
        return texts.into_iter().map(|t| (kind.to_owned(), t)).collect();
    }
    let units: Vec<u16> = check.output().encode_utf16().collect();
    let value = |start, end| String::from_utf16_lossy(units.get(start..end).unwrap_or_default());
    let parts = verdict.parts.iter();
    parts
        .map(|part| {
            (
                part.kind.clone(),
                value(part.start as usize, part.end as usize),
            )
        })
        .collect()
}

/// The parser has limited the depth.
fn collect_strings(json: Value, texts: &mut Vec<String>) {
    match json {
        Value::String(text) => texts.push(text),
        Value::Array(items) => items.into_iter().for_each(|v| collect_strings(v, texts)),
        Value::Object(map) => map.into_iter().for_each(|(_, v)| collect_strings(v, texts)),
        _ => {}
    }
}
