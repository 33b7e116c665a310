//! What a check found that is private, for the redactor of its test to learn.

use serde_json::Value;

use crate::checks::Check;
use crate::pii::{Kind, copies};
use adjudge_verdict::Verdict;

/// The kind and value of the private data that `verdict` reports in the check's output.
pub fn private_values(check: &dyn Check, verdict: &Verdict) -> Vec<(String, String)> {
    if !check.observes_private_data() {
        return Vec::new();
    }
    let falls_short = verdict.score.is_some_and(|s| s < verdict.threshold);
    if falls_short && verdict.parts.is_empty() && check.secrets().is_empty() {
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
    let secret = |text: &str| (copies::KIND.to_owned(), text.to_owned());
    let parts = verdict.parts.iter();
    parts
        .map(|part| {
            (
                part.kind.clone(),
                value(part.start as usize, part.end as usize),
            )
        })
        .chain(check.secrets().into_iter().map(secret))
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
