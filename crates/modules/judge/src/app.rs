//! The exports behind `recordedFetch` and `logUsage`.

use adjudge::app::{self, Recorded};
use adjudge::wasm::JsHost;
use adjudge_bridge::{from_js, read_directly, respond, to_js};
use wasm_bindgen::prelude::*;

thread_local! {
    static RECORDED: Recorded = Recorded::default();
}

#[wasm_bindgen]
pub struct Call(app::Call);

#[wasm_bindgen]
impl Call {
    #[wasm_bindgen(constructor)]
    pub fn new(
        #[wasm_bindgen(unchecked_param_type = "Setting")] setting: JsValue,
        body: &[u8],
        host: &JsHost,
    ) -> Result<Self, JsValue> {
        let call = read_directly(setting).and_then(|setting| app::Call::new(setting, body, host));
        call.map(Self).map_err(|error| to_js(&error))
    }

    pub fn name(&self) -> String {
        self.0.name.clone()
    }

    pub fn path(&self, repeat: u32) -> Option<String> {
        self.0.path(repeat)
    }

    #[wasm_bindgen(unchecked_return_type = "Replayed | null")]
    pub fn replay(
        &self,
        repeat: u32,
        #[wasm_bindgen(unchecked_param_type = "[string, string][]")] found: JsValue,
        host: &JsHost,
    ) -> Result<JsValue, JsValue> {
        let replay = |found: Vec<_>| RECORDED.with(|all| self.0.replay(repeat, &found, all, host));
        respond(read_directly(found).and_then(replay))
    }

    #[wasm_bindgen(unchecked_return_type = "AppCall")]
    pub fn unanswered(&self, latency_ms: Option<f64>, may_use_tokens: bool) -> JsValue {
        to_js(&self.0.unanswered(latency_ms, may_use_tokens))
    }

    #[wasm_bindgen(js_name = noteSent)]
    pub fn note_sent(&self, repeat: u32, host: &JsHost) -> Result<(), JsValue> {
        respond(self.0.note_sent(repeat, host)).map(drop)
    }

    #[wasm_bindgen(unchecked_return_type = "Kept")]
    pub fn keep(
        &self,
        repeat: u32,
        #[wasm_bindgen(unchecked_param_type = "Received")] received: JsValue,
        body: &[u8],
        host: &JsHost,
    ) -> Result<JsValue, JsValue> {
        respond(from_js(received).and_then(|received| self.0.keep(repeat, received, body, host)))
    }
}

#[wasm_bindgen(js_name = loggedCalls, unchecked_return_type = "[AppCall, string][]")]
pub fn logged_calls(
    json: &str,
    options: JsValue,
    configs: JsValue,
    seen: Vec<String>,
) -> Result<JsValue, JsValue> {
    let read = |configs: Vec<_>| app::logged(json, from_js(options)?, &configs, &seen);
    respond(from_js(configs).and_then(read))
}
