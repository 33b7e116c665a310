//! The exports that JavaScript calls.

use adjudge_bridge::{from_js, respond, to_js};
use serde_json::Value;
use wasm_bindgen::prelude::*;

use crate::config::JudgeConfig;
use crate::judge::{self, Memory};
use crate::pipeline::evaluate as pipeline;
use crate::reply::{Form, recorded::recorded};
use adjudge_verdict::Usage;

mod distance;
mod host;
mod outages;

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

/// `chunks` is the JSON of their list.
#[wasm_bindgen(js_name = streamedText, unchecked_return_type = "StreamedText | null")]
pub fn streamed_text(chunks: &str) -> Result<JsValue, JsValue> {
    respond(crate::reply::streamed_text(chunks))
}

#[wasm_bindgen(js_name = recordedReply, unchecked_return_type = "Recorded")]
pub fn recorded_reply(json: &str, is_stream: bool) -> JsValue {
    let form = if is_stream { Form::Stream } else { Form::Value };
    to_js(&recorded(json, form))
}

#[wasm_bindgen(js_name = isPlaceholder)]
pub fn is_placeholder(text: &str) -> bool {
    crate::reply::placeholder::is_placeholder(text)
}

/// What outlives one assertion. It lives as long as the wasm instance.
pub fn memory() -> &'static Memory {
    thread_local! {
        static MEMORY: &'static Memory = Box::leak(Box::default());
    }
    MEMORY.with(|memory| *memory)
}
