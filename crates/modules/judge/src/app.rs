//! The exports behind `recordedFetch` and `logUsage`.

use std::rc::Rc;

use adjudge::app::{self, Recorded, Request};
use adjudge::wasm::JsHost;
use adjudge_bridge::{from_js, read_directly, respond, to_js};
use wasm_bindgen::prelude::*;

thread_local! {
    static RECORDED: Recorded = Recorded::default();
}

#[wasm_bindgen]
pub struct CallSettings(Rc<app::Settings>);

#[wasm_bindgen]
impl CallSettings {
    #[wasm_bindgen(constructor)]
    pub fn new(configs: JsValue, options: JsValue, has_own_fetch: bool) -> Result<Self, JsValue> {
        let read = |configs| app::Settings::new(configs, read_directly(options)?, has_own_fetch);
        let settings = read_directly(configs).and_then(read);
        Ok(Self(Rc::new(settings.map_err(|error| to_js(&error))?)))
    }

    pub fn call(
        &self,
        method: &str,
        url: &str,
        headers: &str,
        body: &[u8],
        sample: u32,
    ) -> Result<Call, JsValue> {
        let request = Request::new(method, url, headers, body);
        let call = app::Call::new(Rc::clone(&self.0), request, sample);
        Ok(Call(Rc::new(call.map_err(|error| to_js(&error))?)))
    }
}

#[wasm_bindgen]
pub struct Call(Rc<app::Call>);

#[wasm_bindgen]
impl Call {
    pub fn name(&self) -> String {
        self.0.name.clone()
    }

    #[wasm_bindgen(unchecked_return_type = "Replayed | null")]
    pub fn replay(&self, repeat: u32, host: &JsHost) -> Result<JsValue, JsValue> {
        respond(self.0.replay(repeat, host))
    }

    #[wasm_bindgen(unchecked_return_type = "AppCall")]
    pub fn unanswered(&self, latency_ms: Option<f64>, may_use_tokens: bool) -> JsValue {
        to_js(&self.0.unanswered(latency_ms, may_use_tokens))
    }

    pub fn withdraw(
        &self,
        repeat: u32,
        #[wasm_bindgen(unchecked_param_type = "Origin")] origin: JsValue,
        host: &JsHost,
    ) -> Result<Option<String>, JsValue> {
        let withdraw = |origin| app::Sending::withdraw(Rc::clone(&self.0), repeat, &origin, host);
        (read_directly(origin).and_then(withdraw)).map_err(|error| to_js(&error))
    }

    pub fn sending(
        &self,
        repeat: u32,
        #[wasm_bindgen(unchecked_param_type = "Origin")] origin: JsValue,
        host: &JsHost,
    ) -> Result<Sending, JsValue> {
        let sending = read_directly(origin).and_then(|origin| {
            RECORDED.with(|all| app::Sending::new(Rc::clone(&self.0), repeat, &origin, all, host))
        });
        sending.map(Sending).map_err(|error| to_js(&error))
    }
}

#[wasm_bindgen]
pub struct Sending(app::Sending);

#[wasm_bindgen]
impl Sending {
    pub fn path(&self) -> Option<String> {
        self.0.path()
    }

    #[wasm_bindgen(js_name = noteSent)]
    pub fn note_sent(&self, host: &JsHost) -> Result<(), JsValue> {
        respond(self.0.note_sent(host)).map(drop)
    }

    #[wasm_bindgen(unchecked_return_type = "Kept")]
    pub fn keep(
        &self,
        #[wasm_bindgen(unchecked_param_type = "Received")] received: JsValue,
        body: &[u8],
        host: &JsHost,
    ) -> Result<JsValue, JsValue> {
        respond(from_js(received).and_then(|received| self.0.keep(received, body, host)))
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
