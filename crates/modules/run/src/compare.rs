//! The exports for `adjudge compare` and the dashboard.

use serde::Serialize;
use tsify::Tsify;
use wasm_bindgen::prelude::*;

use super::record::RunRecord;
use adjudge_bridge::{from_js, respond};
use adjudge_run::analysis::compare::{compare, render};

#[derive(Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct ComparisonReport {
    text: String,
    exit_code: u8,
}

#[wasm_bindgen(js_name = compareRuns, unchecked_return_type = "Comparison")]
pub fn compare_runs(
    base: &RunRecord,
    head: &RunRecord,
    #[wasm_bindgen(unchecked_param_type = "Partial<CompareOptions>")] options: JsValue,
) -> Result<JsValue, JsValue> {
    respond(from_js(options).and_then(|options| compare(&base.0, &head.0, &options)))
}

#[wasm_bindgen(js_name = reportComparison, unchecked_return_type = "ComparisonReport")]
pub fn report_comparison(
    base: &RunRecord,
    head: &RunRecord,
    #[wasm_bindgen(unchecked_param_type = "Partial<CompareOptions>")] options: JsValue,
    #[wasm_bindgen(unchecked_param_type = "ComparisonFormat")] format: JsValue,
) -> Result<JsValue, JsValue> {
    respond(from_js(options).and_then(|options| {
        let comparison = compare(&base.0, &head.0, &options)?;
        Ok(ComparisonReport {
            text: render(&comparison, from_js(format)?),
            exit_code: comparison.outcome.exit_code(),
        })
    }))
}
