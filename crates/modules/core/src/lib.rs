//! Links the core's own exports: the exact checks, edit distance, redaction and configuration.
//!
//! None of them reaches a judged check, so the linker leaves the judges out of this module.
//! The exports of this crate run for every test. Here, they and the generic code under them are compiled at
//! opt-level "s", which inlines more than the core's "z".

#![cfg(target_arch = "wasm32")]

mod redaction;

use adjudge::checks;
use adjudge::pipeline::evaluate::{evaluate, without_waiting};
use adjudge::wasm::{JsHost, memory};
use adjudge_bridge::{read_directly, respond};
use adjudge_verdict::Error;
use wasm_bindgen::prelude::*;

/// For checks that ask no judge.
#[wasm_bindgen(js_name = evaluateSync, unchecked_return_type = "Evaluation")]
pub fn evaluate_sync(
    #[wasm_bindgen(unchecked_param_type = "Request")] request: JsValue,
    host: &JsHost,
) -> Result<JsValue, JsValue> {
    respond(read_directly(request).and_then(|request| {
        without_waiting(evaluate(request, checks::exact, host, memory()))
            .unwrap_or_else(|| Err(Error::invalid("This check must be awaited.")))
    }))
}
