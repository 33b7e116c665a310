//! The exports for `adjudge serve`.

use wasm_bindgen::prelude::*;

use adjudge_bridge::{from_js, respond, to_js};
use adjudge_run::analysis::compare::{CompareOptions, compare};
use adjudge_run::dashboard::{self, Batch, Cases, StoredTest, Tally, Trend, TrendRow, thresholds};
use adjudge_run::record::Run;
use adjudge_run::upload::ingest::limits;
use adjudge_verdict::Error;

#[wasm_bindgen]
extern "C" {
    /// The rules for keys and personal data are in the core, which is another module.
    #[wasm_bindgen(typescript_type = "{ redact(texts: string[], hints: string[]): string[] }")]
    pub type Redactor;

    #[wasm_bindgen(method, catch)]
    fn redact(
        this: &Redactor,
        texts: Vec<String>,
        hints: Vec<String>,
    ) -> Result<Vec<String>, JsValue>;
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
    /// Throws an array of `Issue`.
    #[wasm_bindgen(constructor)]
    pub fn new(json: &str) -> Result<Self, JsValue> {
        Batch::read(json).map(Self).map_err(|issues| to_js(&issues))
    }

    #[wasm_bindgen(js_name = projectSlug)]
    pub fn project_slug(&self) -> String {
        self.0.project_slug().into()
    }

    #[wasm_bindgen(js_name = runId)]
    pub fn run_id(&self) -> String {
        self.0.run_id()
    }

    pub fn count(&self) -> usize {
        self.0.count()
    }

    #[wasm_bindgen(unchecked_return_type = "{ start: number; end: number } | null")]
    pub fn positions(&self) -> JsValue {
        to_js(&self.0.positions())
    }

    /// Empties the batch.
    #[wasm_bindgen(js_name = takeRows, unchecked_return_type = "Rows")]
    pub fn take_rows(&mut self, stored: Vec<u32>, redactor: &Redactor) -> Result<JsValue, JsValue> {
        let failed = |_| Error::invalid("Redaction failed, so nothing was stored.");
        let redact = |texts, hints| redactor.redact(texts, hints).map_err(failed);
        respond(self.0.rows(&stored.into_iter().collect(), &redact))
    }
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

#[wasm_bindgen]
#[derive(Default)]
pub struct StoredCases {
    cases: Cases,
    /// Whether their run was stopped early.
    pub interrupted: bool,
}

#[wasm_bindgen]
impl StoredCases {
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Self::default()
    }

    pub fn add(&mut self, test_id: &str, json: &str, with_texts: bool) -> Result<(), JsValue> {
        respond(self.cases.add(test_id, json, with_texts)).map(drop)
    }

    /// Empties this.
    #[wasm_bindgen(unchecked_return_type = "StoredTest[]")]
    pub fn take(&mut self) -> JsValue {
        let cases = std::mem::take(&mut self.cases).finish().into_iter();
        to_js(&cases.map(StoredTest::new).collect::<Vec<_>>())
    }

    /// Empties both.
    #[wasm_bindgen(js_name = compareWith, unchecked_return_type = "Comparison")]
    pub fn compare_with(&mut self, head: &mut Self) -> Result<JsValue, JsValue> {
        let [base, head] = [self, head].map(|stored| Run {
            interrupted: stored.interrupted,
            cases: std::mem::take(&mut stored.cases).finish(),
            ..Run::default()
        });
        respond(compare(&base, &head, &CompareOptions::default()))
    }
}
