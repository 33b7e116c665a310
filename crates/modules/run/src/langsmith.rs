//! The exports for LangSmith sync.

use wasm_bindgen::prelude::*;

use adjudge_bridge::{from_js, respond, to_js};
use adjudge_run::upload::langsmith::example::Example;
use adjudge_run::upload::langsmith::experiment::{self, NewExperiment, Placement};
use adjudge_run::upload::langsmith::runs::{self, FinishedTest};
use adjudge_run::upload::langsmith::switches::Switches;
use adjudge_run::upload::langsmith::{ids, reply};
use adjudge_verdict::Result;

fn attempt<T: serde::Serialize>(work: impl FnOnce() -> Result<T>) -> Result<JsValue, JsValue> {
    respond(work())
}

#[wasm_bindgen(js_name = langsmithUploads, unchecked_return_type = "boolean")]
pub fn uploads(
    #[wasm_bindgen(unchecked_param_type = "Switches")] switches: JsValue,
) -> Result<JsValue, JsValue> {
    attempt(|| Ok(from_js::<Switches>(switches)?.uploads()))
}

#[wasm_bindgen(js_name = langsmithTraces, unchecked_return_type = "boolean")]
pub fn traces(
    #[wasm_bindgen(unchecked_param_type = "Switches")] switches: JsValue,
) -> Result<JsValue, JsValue> {
    attempt(|| Ok(from_js::<Switches>(switches)?.traces()))
}

#[wasm_bindgen(js_name = langsmithHint, unchecked_return_type = "string | null")]
pub fn hint(
    #[wasm_bindgen(unchecked_param_type = "Switches")] switches: JsValue,
) -> Result<JsValue, JsValue> {
    attempt(|| Ok(from_js::<Switches>(switches)?.hint()))
}

#[wasm_bindgen(js_name = langsmithConnection, unchecked_return_type = "Connection")]
pub fn connection(
    #[wasm_bindgen(unchecked_param_type = "Switches")] switches: JsValue,
    config_file: Option<String>,
) -> Result<JsValue, JsValue> {
    attempt(|| Ok(from_js::<Switches>(switches)?.connection(config_file.as_deref())))
}

#[wasm_bindgen(js_name = langsmithWebUrl)]
pub fn web_url(api_url: &str) -> Option<String> {
    experiment::web_url(api_url)
}

#[wasm_bindgen(js_name = langsmithRemedy, unchecked_return_type = "Remedy")]
pub fn remedy(status: Option<u16>, retry_after: Option<String>, retries: u32) -> JsValue {
    to_js(&reply::remedy(status, retry_after.as_deref(), retries))
}

#[wasm_bindgen(js_name = langsmithDataset, unchecked_return_type = "NewDataset")]
pub fn dataset(
    #[wasm_bindgen(unchecked_param_type = "Placement")] placement: JsValue,
) -> Result<JsValue, JsValue> {
    attempt(|| Ok(from_js::<Placement>(placement)?.dataset()))
}

#[wasm_bindgen(js_name = langsmithExperiments, unchecked_return_type = "NewExperiment[]")]
pub fn experiments(
    #[wasm_bindgen(unchecked_param_type = "Placement")] placement: JsValue,
    dataset_id: &str,
) -> Result<JsValue, JsValue> {
    attempt(|| Ok(from_js::<Placement>(placement)?.experiments(dataset_id)))
}

#[wasm_bindgen(js_name = langsmithIsSameExperiment, unchecked_return_type = "boolean")]
pub fn is_same_experiment(ours: JsValue, stored: JsValue) -> Result<JsValue, JsValue> {
    attempt(|| Ok(from_js::<NewExperiment>(ours)?.is(&from_js(stored)?)))
}

#[wasm_bindgen(js_name = langsmithExample, unchecked_return_type = "Example")]
pub fn example(fixture: JsValue, dataset_id: String) -> Result<JsValue, JsValue> {
    attempt(|| Example::new(from_js(fixture)?, dataset_id))
}

#[wasm_bindgen(js_name = langsmithExampleDiffers, unchecked_return_type = "boolean")]
pub fn example_differs(ours: JsValue, stored: JsValue) -> Result<JsValue, JsValue> {
    attempt(|| Ok(from_js::<Example>(ours)?.differs_from(&from_js(stored)?)))
}

#[wasm_bindgen(js_name = langsmithExampleForm, unchecked_return_type = "Multipart")]
pub fn example_form(example: JsValue, created_at: Option<String>) -> Result<JsValue, JsValue> {
    attempt(|| Ok(from_js::<Example>(example)?.multipart(created_at.as_deref())))
}

#[wasm_bindgen(js_name = langsmithRunStart, unchecked_return_type = "RunStart")]
pub fn run_start(epoch_ms: f64, iso: &str, random: &[u8], parent: Option<String>) -> JsValue {
    to_js(&ids::run_start(epoch_ms, iso, random, parent.as_deref()))
}

#[wasm_bindgen(js_name = langsmithUpload, unchecked_return_type = "Upload")]
pub fn upload(
    tests: JsValue,
    experiment: JsValue,
    #[wasm_bindgen(unchecked_param_type = "Switches")] switches: JsValue,
) -> Result<JsValue, JsValue> {
    attempt(|| {
        let hidden = from_js::<Switches>(switches)?.hidden();
        let tests: Vec<FinishedTest> = from_js(tests)?;
        Ok(runs::upload(&tests, &from_js(experiment)?, hidden))
    })
}

#[wasm_bindgen(js_name = langsmithLooseSteps, unchecked_return_type = "string[]")]
pub fn loose_steps(
    root: JsValue,
    steps: JsValue,
    project: Option<String>,
    #[wasm_bindgen(unchecked_param_type = "Switches")] switches: JsValue,
) -> Result<JsValue, JsValue> {
    attempt(|| {
        let (switches, steps): (Switches, Vec<_>) = (from_js(switches)?, from_js(steps)?);
        let project = project.as_deref().unwrap_or(switches.tracing_project());
        Ok(runs::loose(
            from_js(root)?,
            &steps,
            project,
            switches.hidden(),
        ))
    })
}
