//! The ids of examples and runs.
//!
//! An example's id follows from its content exactly as in `langsmith/vitest`, so a rerun makes no
//! duplicates, not even in a dataset which that package filled.

use serde::Serialize;
use serde_json::{Value, json};
use tsify::Tsify;
use uuid::{Builder, Uuid};

use crate::digest::digest;

/// Equal for values that JavaScript would call the same JSON, whatever the order of their keys.
pub fn content_hash(value: &Value) -> String {
    let text = match value {
        Value::Array(items) => items.iter().map(content_hash).collect::<Vec<_>>().join(","),
        Value::Object(fields) => {
            let mut fields: Vec<_> = fields.iter().collect();
            fields.sort_by(|a, b| a.0.encode_utf16().cmp(b.0.encode_utf16()));
            let field = |(key, value): (&String, _)| format!("{key}:{}", content_hash(value));
            fields.into_iter().map(field).collect::<Vec<_>>().join(",")
        }
        Value::Number(number) => ryu_js::Buffer::new()
            .format(number.as_f64().unwrap_or_default())
            .to_owned(),
        other => other.to_string(),
    };
    digest(&text)
}

/// The same id for the same name, so that sending something twice stores it once.
pub fn named(name: &str) -> String {
    Uuid::new_v5(&Uuid::NAMESPACE_DNS, name.as_bytes()).to_string()
}

pub fn example(dataset_id: &str, inputs: &Value, outputs: &Value) -> String {
    let identity = json!({
        "datasetId": dataset_id,
        "inputsHash": content_hash(inputs),
        "outputsHash": content_hash(outputs),
    });
    named(&identity.to_string())
}

/// A run's id and its place among its siblings.
#[derive(Debug, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct RunStart {
    pub id: String,
    pub start_time: String,
    pub dotted_order: String,
}

/// `iso` is `epoch_ms` as JavaScript writes it, to the millisecond. LangSmith orders siblings by
/// microseconds, which come from the fraction.
pub fn run_start(epoch_ms: f64, iso: &str, random: &[u8], parent: Option<&str>) -> RunStart {
    let random = random.first_chunk().copied().unwrap_or_default();
    let id = Builder::from_unix_timestamp_millis(epoch_ms as u64, &random).into_uuid();
    let microseconds = (epoch_ms.fract() * 1000.0) as u32;
    let start_time = format!("{}{microseconds:03}Z", iso.trim_end_matches('Z'));
    let own = format!("{}{id}", start_time.replace(['-', ':', '.'], ""));
    RunStart {
        id: id.to_string(),
        start_time,
        dotted_order: parent.map_or(own.clone(), |parent| format!("{parent}.{own}")),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_example_has_the_id_that_langsmith_gives_it() {
        let dataset = "11111111-1111-4111-8111-111111111111";
        let id = example(dataset, &json!({ "q": "x" }), &json!({ "a": "y" }));
        assert_eq!(id, "810b052d-a432-505a-a332-5eb5bedd7c42");
    }

    #[test]
    fn a_child_is_ordered_under_its_parent() {
        let start = run_start(
            1000.25,
            "1970-01-01T00:00:01.000Z",
            &[7; 10],
            Some("parent"),
        );
        assert!(start.id.starts_with("00000000-03e8-7"));
        assert_eq!(start.start_time, "1970-01-01T00:00:01.000250Z");
        let expected = format!("parent.19700101T000001000250Z{}", start.id);
        assert_eq!(start.dotted_order, expected);
    }
}
