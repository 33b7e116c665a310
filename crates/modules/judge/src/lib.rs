//! Links the core again, with the exports that reach the judged checks and the app's own calls.

#![cfg(target_arch = "wasm32")]

mod app;

use adjudge::checks;
use adjudge::judge::doctor;
use adjudge::pipeline::evaluate as pipeline;
use adjudge::wasm::{JsHost, memory};
use adjudge_bridge::{from_js, respond};
use wasm_bindgen::prelude::*;

#[wasm_bindgen(unchecked_return_type = "Evaluation")]
pub async fn evaluate(
    #[wasm_bindgen(unchecked_param_type = "Request")] request: JsValue,
    host: JsHost,
) -> Result<JsValue, JsValue> {
    respond(
        async { pipeline::evaluate(from_js(request)?, checks::any, &host, memory()).await }.await,
    )
}

#[wasm_bindgen(js_name = describeJudges, unchecked_return_type = "string")]
pub fn describe_judges(config: JsValue, host: &JsHost) -> Result<JsValue, JsValue> {
    respond(from_js(config).and_then(|config| doctor::set_up(config, host)))
}

#[wasm_bindgen(js_name = tryJudge, unchecked_return_type = "Diagnosis")]
pub async fn try_judge(config: JsValue, host: JsHost) -> Result<JsValue, JsValue> {
    respond(async { Ok(doctor::trial(from_js(config)?, &host, memory()).await) }.await)
}
