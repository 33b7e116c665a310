//! The exports that JavaScript calls. Data crosses as serde values; an [`Error`] is thrown.

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;
use wasm_bindgen::prelude::*;

use crate::config::JudgeConfig;
use crate::error::{Error, Result};
use crate::evaluate as pipeline;
use crate::judge::{self, Usage};

mod distance;
mod host;

pub use host::JsHost;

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
    crate::input::read("", read_directly(value)?)
}

/// For what crosses with every assertion. It is quicker, and its errors name no field.
pub fn read_directly<T: DeserializeOwned>(value: JsValue) -> Result<T> {
    serde_wasm_bindgen::from_value(value).map_err(|error| Error::invalid(error.to_string()))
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
