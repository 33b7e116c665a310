//! The exports for `adjudge serve`.

use wasm_bindgen::prelude::*;

use super::record::RunRecord;
use adjudge_bridge::{from_js, respond, to_js};
use adjudge_run::dashboard::{
    self, Batch, Cases, Part, RunState, StoredParts, Tally, Trend, TrendRow, retention, thresholds,
};
use adjudge_run::upload::ingest::limits;
use adjudge_verdict::Error;

#[wasm_bindgen]
extern "C" {
    /// The rules for keys and personal data are in the core, which is another module.
    #[wasm_bindgen(typescript_type = "{ redact(json: string): string }")]
    pub type Redactor;

    #[wasm_bindgen(method, catch)]
    fn redact(this: &Redactor, json: String) -> Result<String, JsValue>;
}

#[wasm_bindgen(js_name = maxIngestBytes)]
pub fn max_ingest_bytes() -> usize {
    dashboard::MAX_BYTES
}

#[wasm_bindgen(js_name = isProjectSlug)]
pub fn is_project_slug(slug: &str) -> bool {
    limits::is_slug(slug)
}

#[wasm_bindgen]
pub struct IngestBatch(Batch);

#[wasm_bindgen]
impl IngestBatch {
    /// A record if it has a `range`, else LLMAssert's format. Throws an array of `Issue`.
    #[wasm_bindgen(constructor)]
    pub fn new(
        json: &str,
        #[wasm_bindgen(unchecked_param_type = "RecordRange | null")] range: JsValue,
    ) -> Result<Self, JsValue> {
        let batch = match from_js(range).map_err(|error| to_js(&error))? {
            Some(range) => Batch::of_record(json, range),
            None => Batch::of_checks(json),
        };
        batch.map(Self).map_err(|issues| to_js(&issues))
    }

    #[wasm_bindgen(unchecked_return_type = "BatchInfo")]
    pub fn redact(&mut self, redactor: &Redactor) -> Result<JsValue, JsValue> {
        let failed = |_| Error::invalid("Redaction failed, so nothing was stored.");
        let redacted = self.0.redact(&|json| redactor.redact(json).map_err(failed));
        respond(redacted.map(|()| self.0.info()))
    }

    #[wasm_bindgen(unchecked_return_type = "number | null")]
    pub fn place(
        &self,
        #[wasm_bindgen(unchecked_param_type = "StoredParts[]")] runs: JsValue,
    ) -> Result<JsValue, JsValue> {
        respond(from_js(runs).and_then(|runs: Vec<StoredParts>| self.0.place(&runs)))
    }

    #[wasm_bindgen(unchecked_return_type = "boolean")]
    pub fn amends(&self, stored_head: &str) -> Result<JsValue, JsValue> {
        respond(self.0.amends(stored_head))
    }

    /// Empties the batch.
    #[wasm_bindgen(js_name = takeRows, unchecked_return_type = "Rows")]
    pub fn take_rows(&mut self, stored: Vec<u32>) -> JsValue {
        to_js(&self.0.rows(&stored.into_iter().collect()))
    }
}

#[wasm_bindgen(js_name = runState, unchecked_return_type = "RunState")]
pub fn run_state(
    #[wasm_bindgen(unchecked_param_type = "Part[]")] parts: JsValue,
    standings: &str,
) -> Result<JsValue, JsValue> {
    respond(from_js(parts).and_then(|parts: Vec<Part>| RunState::of(&parts, standings)))
}

#[wasm_bindgen(js_name = addTallies, unchecked_return_type = "string")]
pub fn add_tallies(tallies: Vec<String>) -> Result<JsValue, JsValue> {
    respond(
        tallies
            .iter()
            .try_fold(Tally::default(), |mut sum, json| {
                sum.add(&Tally::read(json)?);
                Ok(sum)
            })
            .map(|sum| sum.json()),
    )
}

#[wasm_bindgen(unchecked_return_type = "Figures")]
pub fn figures(tally: &str) -> Result<JsValue, JsValue> {
    respond(Tally::read(tally).map(|tally| tally.figures()))
}

#[wasm_bindgen(unchecked_return_type = "Trend")]
pub fn trend(
    #[wasm_bindgen(unchecked_param_type = "TrendRow[]")] rows: JsValue,
) -> Result<JsValue, JsValue> {
    respond(from_js(rows).and_then(|rows: Vec<TrendRow>| Trend::new(&rows)))
}

#[wasm_bindgen(js_name = projectThresholds, unchecked_return_type = "ProjectThreshold[]")]
pub fn project_thresholds(
    #[wasm_bindgen(unchecked_param_type = "Record<string, number>")] stored: JsValue,
) -> Result<JsValue, JsValue> {
    respond(from_js(stored).map(|stored| thresholds::all(&stored)))
}

#[wasm_bindgen(js_name = readThresholdForm, unchecked_return_type = "[string, number | null][]")]
pub fn read_threshold_form(
    #[wasm_bindgen(unchecked_param_type = "[string, string][]")] fields: JsValue,
) -> Result<JsValue, JsValue> {
    let fields: Vec<(String, String)> = from_js(fields).map_err(|error| to_js(&error))?;
    respond(thresholds::read_form(&fields))
}

#[wasm_bindgen(js_name = readKeepDays, unchecked_return_type = "number | null")]
pub fn read_keep_days(field: Option<String>) -> Result<JsValue, JsValue> {
    respond(retention::read_days(field.as_deref()))
}

#[wasm_bindgen]
#[derive(Default)]
pub struct StoredCases(Cases);

#[wasm_bindgen]
impl StoredCases {
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Self::default()
    }

    pub fn add(&mut self, hash: &str, json: &str, checks_only: bool) -> Result<(), JsValue> {
        (self.0.add_stored(hash, json, checks_only)).map_err(|error| to_js(&error))
    }

    /// Empties this.
    #[wasm_bindgen(js_name = takeCounts, unchecked_return_type = "Counts")]
    pub fn take_counts(&mut self) -> JsValue {
        to_js(&std::mem::take(&mut self.0).counts())
    }

    /// Empties this.
    #[wasm_bindgen(js_name = takeRecord)]
    pub fn take_record(
        &mut self,
        #[wasm_bindgen(unchecked_param_type = "Part[]")] parts: JsValue,
    ) -> Result<RunRecord, JsValue> {
        let joined = from_js(parts).and_then(|parts: Vec<Part>| dashboard::join(&parts));
        let mut run = joined.map_err(|error| to_js(&error))?;
        run.cases = std::mem::take(&mut self.0).finish();
        run.sort();
        Ok(RunRecord(run))
    }
}
