//! The exports that JavaScript calls. Data crosses as serde values; an [`Error`] is thrown.

mod langsmith;

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;
use wasm_bindgen::prelude::*;

use crate::error::{Error, Result};

mod calibrate;
mod compare;
mod dashboard;
mod evals;
mod ingest;
mod record;
mod report;

/// Goes by way of `Value`, so that an error can name the field.
fn from_js<T: DeserializeOwned>(value: JsValue) -> Result<T> {
    let value: Value =
        serde_wasm_bindgen::from_value(value).map_err(|error| Error::invalid(error.to_string()))?;
    serde_path_to_error::deserialize(value).map_err(|error| Error::invalid(error.to_string()))
}

fn to_js(value: &impl Serialize) -> JsValue {
    let serializer = serde_wasm_bindgen::Serializer::json_compatible();
    value.serialize(&serializer).unwrap_or_else(JsValue::from)
}

fn respond(result: Result<impl Serialize>) -> Result<JsValue, JsValue> {
    result
        .map(|value| to_js(&value))
        .map_err(|error| to_js(&error))
}
