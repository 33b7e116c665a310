//! The payloads that carry a run elsewhere, and what to make of the replies.

pub mod ingest;
pub mod langsmith;

use serde_json::{Map, Value};

/// An optional field is left out, since a server may refuse a null there.
fn without_nulls(object: Value) -> Map<String, Value> {
    let Value::Object(mut fields) = object else {
        return Map::new();
    };
    fields.retain(|_, value| !value.is_null());
    fields
}
