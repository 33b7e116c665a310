//! A test's input and expected output as a dataset example, and whether the stored one differs.

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};
use tsify::Tsify;
use uuid::Uuid;

use super::ids::{self, content_hash};
use super::{as_object, without_nulls};
use adjudge_verdict::{Error, Result};

/// Compact JSON has no line break, so no part can hold this at the start of a line.
const BOUNDARY: &str = "adjudge-example-part";

/// An example as the test declares it.
#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub struct Fixture {
    id: Option<String>,
    input: Option<Value>,
    expected: Option<Value>,
    metadata: Option<Map<String, Value>>,
    split: Option<Value>,
}

#[derive(Debug, Serialize, Deserialize, Tsify)]
pub struct Example {
    pub id: String,
    pub dataset_id: String,
    #[tsify(type = "Record<string, unknown>")]
    pub inputs: Value,
    #[tsify(type = "Record<string, unknown>")]
    pub outputs: Value,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[tsify(type = "Record<string, unknown>")]
    pub metadata: Option<Map<String, Value>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[tsify(type = "string | string[]")]
    pub split: Option<Value>,
}

#[derive(Debug, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Multipart {
    pub content_type: String,
    pub body: String,
}

impl Example {
    pub fn new(fixture: Fixture, dataset_id: String) -> Result<Self> {
        let inputs = as_object(fixture.input.as_ref(), "input");
        let outputs = as_object(fixture.expected.as_ref(), "result");
        let id = match fixture.id.as_deref().map(Uuid::try_parse) {
            None => ids::example(&dataset_id, &inputs, &outputs),
            Some(Ok(id)) => id.to_string(),
            Some(Err(_)) => return Err(Error::invalid("A test's `id` must be a UUID.")),
        };
        Ok(Self {
            id,
            dataset_id,
            inputs,
            outputs,
            metadata: fixture.metadata,
            split: fixture.split,
        })
    }

    /// Metadata and splits that the test leaves out are LangSmith's to keep.
    pub fn differs_from(&self, stored: &Value) -> bool {
        let differ = |ours: &Value, theirs: &Value| content_hash(ours) != content_hash(theirs);
        let mut metadata = stored["metadata"].as_object().cloned().unwrap_or_default();
        let splits = metadata.remove("dataset_split").unwrap_or_default();
        let split_differs = match &self.split {
            None => false,
            Some(Value::String(one)) => splits != json!([one]),
            Some(several) => splits != *several,
        };
        split_differs
            || stored["dataset_id"] != self.dataset_id.as_str()
            || differ(&self.inputs, &stored["inputs"])
            || differ(&self.outputs, &as_object(stored.get("outputs"), "result"))
            || (self.metadata.is_some() && differ(&json!(self.metadata), &json!(metadata)))
    }

    /// An update has no `created_at`.
    pub fn multipart(&self, created_at: Option<&str>) -> Multipart {
        let head =
            json!({ "created_at": created_at, "metadata": self.metadata, "split": self.split });
        let parts = [
            ("", &without_nulls(head).into()),
            (".inputs", &self.inputs),
            (".outputs", &self.outputs),
        ]
        .map(|(suffix, json)| {
            format!(
                "--{BOUNDARY}\r\nContent-Disposition: form-data; name=\"{}{suffix}\"; \
                 filename=\"blob\"\r\nContent-Type: application/json\r\n\r\n{json}\r\n",
                self.id
            )
        });
        Multipart {
            content_type: format!("multipart/form-data; boundary={BOUNDARY}"),
            body: format!("{}--{BOUNDARY}--\r\n", parts.concat()),
        }
    }
}
