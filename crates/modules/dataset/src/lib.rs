//! The exports of crates/dataset. Results and faults cross as JSON, but for decoded text.

#![cfg(target_arch = "wasm32")]

use adjudge_dataset::{Fault, text, workbook, yaml};
use wasm_bindgen::prelude::*;

fn json(value: &impl serde::Serialize) -> String {
    serde_json::to_string(value).unwrap_or_default()
}

fn thrown(fault: Fault) -> String {
    json(&fault)
}

#[wasm_bindgen]
pub fn decode(bytes: &[u8], encoding: Option<String>) -> Result<String, String> {
    text::decode(bytes, encoding.as_deref()).map_err(thrown)
}

#[wasm_bindgen(js_name = readSheet)]
pub fn read_sheet(bytes: &[u8], sheet: Option<String>) -> Result<String, String> {
    Ok(json(
        &workbook::read(bytes, sheet.as_deref()).map_err(thrown)?,
    ))
}

#[wasm_bindgen(js_name = readYaml)]
pub fn read_yaml(text: &str) -> Result<String, String> {
    Ok(json(&yaml::read(text).map_err(thrown)?))
}
