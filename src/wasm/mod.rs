//! The exports that JavaScript calls. Data crosses as serde values; an [`Error`] is thrown.

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;
use wasm_bindgen::prelude::*;

use crate::checks;
use crate::config::JudgeConfig;
use crate::error::{Error, Result};
use crate::evaluate::{self as pipeline, without_waiting};
use crate::judge::{self, Usage};

mod distance;
mod host;

pub use host::JsHost;

/// For checks that ask no judge.
#[wasm_bindgen(js_name = evaluateSync, unchecked_return_type = "Evaluation")]
pub fn evaluate_sync(
    #[wasm_bindgen(unchecked_param_type = "Request")] request: JsValue,
    host: &JsHost,
) -> Result<JsValue, JsValue> {
    respond(from_js(request).and_then(|request| {
        without_waiting(pipeline::evaluate(request, checks::exact, host))
            .unwrap_or_else(|| Err(Error::invalid("This check must be awaited.")))
    }))
}

#[wasm_bindgen(unchecked_return_type = "string[] | null")]
pub fn redact(
    #[wasm_bindgen(unchecked_param_type = "Redaction")] request: JsValue,
    host: &JsHost,
) -> Result<JsValue, JsValue> {
    respond(from_js(request).map(|request| crate::redaction::redact(&request, host)))
}

#[wasm_bindgen(js_name = validateConfig)]
pub fn validate_config(config: JsValue, host: &JsHost) -> Result<(), JsValue> {
    let validate = |layer: Value| pipeline::validate_config(&[layer], host);
    respond(from_js(config).and_then(validate)).map(drop)
}

/// `config` may hold `pricing`.
#[wasm_bindgen(js_name = costUsd, unchecked_return_type = "number | null")]
pub fn cost_usd(model: JsValue, usage: JsValue, config: JsValue) -> Result<JsValue, JsValue> {
    respond(from_js(config).and_then(|config: Value| {
        let pricing = JudgeConfig::from_layers(&[config])?.pricing;
        let usage: Value = from_js(usage)?;
        let count = |name| crate::input::read(name, usage.get(name).cloned().unwrap_or_default());
        let usage = Usage {
            input_tokens: count("inputTokens")?,
            output_tokens: count("outputTokens")?,
        };
        Ok(judge::cost_usd(&from_js::<String>(model)?, usage, &pricing))
    }))
}

/// Goes by way of `Value`, so that the wasm holds one deserializer for each type, not two.
pub fn from_js<T: DeserializeOwned>(value: JsValue) -> Result<T> {
    let value = serde_wasm_bindgen::from_value(value);
    crate::input::read(
        "",
        value.map_err(|error| Error::invalid(error.to_string()))?,
    )
}

/// Goes by way of JSON, since one call into JavaScript is quicker than one for each field.
fn to_js(value: &impl Serialize) -> JsValue {
    match serde_json::to_string(value) {
        Ok(json) => js_sys::JSON::parse(&json).unwrap_or_else(|error| error),
        Err(error) => JsError::from(error).into(),
    }
}

pub fn respond(result: Result<impl Serialize>) -> Result<JsValue, JsValue> {
    result
        .map(|value| to_js(&value))
        .map_err(|error| to_js(&error))
}
