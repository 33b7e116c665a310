//! How values cross between JavaScript and a wasm module: as serde data, with an [`Error`] thrown.

use adjudge_verdict::{Error, Result, options};
use serde::Serialize;
use serde::de::DeserializeOwned;
use wasm_bindgen::prelude::*;

/// Goes by way of `Value`, so that an error names the field, and the wasm holds one deserializer
/// for each type and not two.
pub fn from_js<T: DeserializeOwned>(value: JsValue) -> Result<T> {
    options::read("", read_directly(value)?).map_err(Error::invalid)
}

/// For what crosses with every assertion. It is quicker, and its errors name no field.
pub fn read_directly<T: DeserializeOwned>(value: JsValue) -> Result<T> {
    serde_wasm_bindgen::from_value(value).map_err(|error| Error::invalid(error.to_string()))
}

/// Goes by way of JSON, since one call into JavaScript is quicker than one for each field.
pub fn to_js(value: &impl Serialize) -> JsValue {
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
