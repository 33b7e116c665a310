//! The redactor that JavaScript keeps for each test.
//!
//! Documents cross as JSON, which is quicker than objects, and come back only if they changed.

use adjudge::pipeline::redaction::{self, Document};
use adjudge::wasm::JsHost;
use adjudge_bridge::{read_directly, to_js};
use adjudge_verdict::Error;
use serde::de::DeserializeOwned;
use serde_json::Value;
use wasm_bindgen::prelude::*;

type Changed = Result<Option<String>, JsValue>;

fn read<T: DeserializeOwned>(value: JsValue) -> Result<T, JsValue> {
    read_directly(value).map_err(|error| to_js(&error))
}

/// serde_json may be off in a float's last digit, and its exact parser would add 36 kB.
fn exactly(json: &str) -> Result<Value, JsValue> {
    read(js_sys::JSON::parse(json)?)
}

fn redact(redactor: &mut redaction::TestRedactor, document: Document, json: &str) -> Changed {
    let unreadable = |error| {
        to_js(&Error::invalid(format!(
            "A value cannot be redacted: {error}"
        )))
    };
    if !redactor.read(
        document,
        &mut serde_json::from_str(json).map_err(unreadable)?,
    ) {
        return Ok(None);
    }
    let mut value = exactly(json)?;
    Ok(redactor
        .hide(document, &mut value)
        .then(|| value.to_string()))
}

#[wasm_bindgen]
#[derive(Default)]
pub struct TestRedactor(redaction::TestRedactor);

#[wasm_bindgen]
impl TestRedactor {
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Self::default()
    }

    /// It also learns the keys that are in the environment now.
    pub fn learn(
        &mut self,
        #[wasm_bindgen(unchecked_param_type = "Knowledge")] known: JsValue,
        host: &JsHost,
    ) -> Result<(), JsValue> {
        self.0.learn(read(known)?, host);
        Ok(())
    }

    pub fn evaluation(
        &mut self,
        json: &str,
        #[wasm_bindgen(unchecked_param_type = "Evaluation['legend']")] legend: JsValue,
        #[wasm_bindgen(unchecked_param_type = "Evaluation['private']")] found: JsValue,
        #[wasm_bindgen(unchecked_param_type = "unknown[]")] layers: JsValue,
    ) -> Changed {
        let (legend, layers): (Vec<_>, Vec<_>) = (read(legend)?, read(layers)?);
        let mut value = exactly(json)?;
        let changed = self
            .0
            .evaluation(&mut value, &legend, read(found)?, &layers);
        Ok(changed.then(|| value.to_string()))
    }

    /// A file that is not JSON is no answer, and stays as it is.
    #[wasm_bindgen(js_name = storedAnswer)]
    pub fn stored_answer(&mut self, file: &str) -> Option<String> {
        let mut answer = serde_json::from_str(file).ok()?;
        self.0
            .stored_answer(&mut answer)
            .then(|| format!("{answer:#}\n"))
    }

    pub fn attempt(&mut self, json: &str) -> Changed {
        redact(&mut self.0, Document::Attempt, json)
    }

    pub fn data(&mut self, json: &str) -> Changed {
        redact(&mut self.0, Document::Data, json)
    }

    #[wasm_bindgen(js_name = withoutKeys)]
    pub fn without_keys(&self, json: &str) -> Changed {
        redact(&mut self.0.of_keys_only(), Document::Data, json)
    }
}
