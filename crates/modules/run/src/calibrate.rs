//! The exports for `adjudge calibrate`.

use wasm_bindgen::prelude::*;

use adjudge_bridge::{from_js, respond, to_js};
use adjudge_run::analysis::calibrate::{self, Progress, columns};

#[wasm_bindgen(js_name = chooseColumns, unchecked_return_type = "Columns")]
pub fn choose_columns(
    header: Vec<String>,
    #[wasm_bindgen(unchecked_param_type = "Signature[]")] table: JsValue,
    #[wasm_bindgen(unchecked_param_type = "ColumnChoices")] given: JsValue,
) -> Result<JsValue, JsValue> {
    let choose = |table: Vec<_>| columns::choose(&header, &table, &from_js(given)?);
    respond(from_js(table).and_then(choose))
}

#[wasm_bindgen(js_name = readLabel)]
pub fn read_label(label: &str) -> Result<bool, JsValue> {
    columns::read_label(label).map_err(|error| to_js(&error))
}

/// The rows of one file that have been judged so far.
#[wasm_bindgen]
#[derive(Default)]
pub struct Trials(Progress);

#[wasm_bindgen]
impl Trials {
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Self::default()
    }

    /// Gives the reason to stop, if there is one now.
    #[wasm_bindgen(unchecked_return_type = "string | null")]
    pub fn add(
        &mut self,
        #[wasm_bindgen(unchecked_param_type = "Trial")] trial: JsValue,
    ) -> Result<JsValue, JsValue> {
        respond(from_js(trial).map(|trial| self.0.add(trial)))
    }

    #[wasm_bindgen(unchecked_return_type = "Calibration")]
    pub fn figures(&self) -> JsValue {
        to_js(&calibrate::calibrate(&self.0.trials))
    }

    pub fn describe(&mut self, worst: usize) -> String {
        self.0.trials.sort_by_key(|trial| trial.line);
        calibrate::describe(&self.0.trials, worst)
    }
}
