//! The exports for the pages that show a run.

use wasm_bindgen::prelude::*;

use super::record::RunRecord;
use adjudge_bridge::to_js;
use adjudge_run::analysis::report::{self, Entry, RunOverview};
use adjudge_verdict::Error;

#[wasm_bindgen]
pub struct ReportData(RunOverview, std::vec::IntoIter<Entry>);

#[wasm_bindgen]
impl ReportData {
    /// Uses up `record`. `by` is a name of the tests' metadata.
    #[wasm_bindgen(constructor)]
    pub fn new(record: RunRecord, by: Option<String>) -> Result<Self, JsValue> {
        let (overview, entries) = report::report(record.0, by).map_err(|error| to_js(&error))?;
        Ok(Self(overview, entries.into_iter()))
    }

    pub fn text(&self) -> String {
        self.0.text()
    }

    #[wasm_bindgen(unchecked_return_type = "RunOverview")]
    pub fn overview(&self) -> JsValue {
        to_js(&self.0)
    }

    /// Up to `count` more entries as a JSON array, or nothing after the last.
    #[wasm_bindgen(js_name = takeEntries)]
    pub fn take_entries(&mut self, count: usize) -> Result<Option<Vec<u8>>, JsValue> {
        let entries = Vec::from_iter(self.1.by_ref().take(count));
        let json = (!entries.is_empty()).then(|| serde_json::to_vec(&entries));
        json.transpose()
            .map_err(|error| to_js(&Error::invalid(error.to_string())))
    }
}
