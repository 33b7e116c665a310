//! The exports for reporters, for datasets and for the commands that read records.

use wasm_bindgen::prelude::*;

use adjudge_bridge::{from_js, respond, to_js};
use adjudge_run::analysis::{result, summary};
use adjudge_run::options::{DatasetOptions, ReporterOptions};
use adjudge_run::record::provenance::Surroundings;
use adjudge_run::record::store;
use adjudge_run::record::{self, Case, MergedShard, Run, VERSION};
use adjudge_verdict::{Error, Result};

#[wasm_bindgen(js_name = validateReporterOptions)]
pub fn validate_reporter_options(options: JsValue) -> Result<(), JsValue> {
    respond(from_js(options).and_then(ReporterOptions::read).map(drop)).map(drop)
}

#[wasm_bindgen(js_name = validateDatasetOptions)]
pub fn validate_dataset_options(options: JsValue) -> Result<(), JsValue> {
    respond(from_js(options).and_then(DatasetOptions::read).map(drop)).map(drop)
}

#[wasm_bindgen(js_name = formatVersion)]
pub fn format_version() -> u32 {
    VERSION
}

#[wasm_bindgen(unchecked_return_type = "[Ci | null, Git | null, ShardGroup | null]")]
pub fn provenance(
    #[wasm_bindgen(unchecked_param_type = "Surroundings")] surroundings: JsValue,
) -> Result<JsValue, JsValue> {
    respond(
        from_js(surroundings).map(|place: Surroundings| (place.ci(), place.git(), place.group())),
    )
}

#[wasm_bindgen(js_name = expiredRecords)]
pub fn expired_records(names: Vec<String>, written: &str, keep: Option<u32>) -> Vec<String> {
    store::expired(&names, written, keep)
        .into_iter()
        .map(String::from)
        .collect()
}

#[wasm_bindgen(js_name = latestRecords)]
pub fn latest_records(names: Vec<String>) -> Vec<String> {
    store::latest(&names)
        .into_iter()
        .map(String::from)
        .collect()
}

/// A run, held on this side. Cases cross one at a time, and the whole leaves as bytes, so that
/// JavaScript's limit on a string's length is no limit on a run.
#[wasm_bindgen]
pub struct RunRecord(pub(crate) Run);

#[wasm_bindgen]
impl RunRecord {
    #[wasm_bindgen(constructor)]
    pub fn new(
        #[wasm_bindgen(unchecked_param_type = "Run")] run: JsValue,
    ) -> Result<Self, JsValue> {
        from_js(run).map(Self).map_err(|error| to_js(&error))
    }

    /// `json` is a case and the samples of its earlier attempts. Text crosses far quicker than
    /// objects do.
    pub fn add(&mut self, json: &str) -> Result<(), JsValue> {
        let (mut case, superseded): (Case, _) = serde_json::from_str(json)
            .map_err(|error| to_js(&Error::invalid(error.to_string())))?;
        case.complete(superseded);
        self.0.cases.push(case);
        Ok(())
    }

    /// Call it after the last case. `merged` are the shards that the runner has merged itself.
    #[wasm_bindgen(unchecked_return_type = "RunResult")]
    pub fn close(
        &mut self,
        #[wasm_bindgen(unchecked_param_type = "MergedShard[]")] merged: JsValue,
        runner_failed: bool,
    ) -> Result<JsValue, JsValue> {
        respond(from_js(merged).map(|merged: Vec<MergedShard>| {
            self.0.sort();
            self.0.settle_directions();
            self.0.note_merge(&merged);
            result::settle(&mut self.0, runner_failed)
        }))
    }

    #[wasm_bindgen(js_name = fileName)]
    pub fn file_name(&self) -> String {
        store::file_name(&self.0)
    }

    pub fn bytes(&self) -> Result<Vec<u8>, JsValue> {
        serde_json::to_vec(&self.0).map_err(|error| to_js(&Error::invalid(error.to_string())))
    }

    #[wasm_bindgen(unchecked_return_type = "string")]
    pub fn summary(
        &self,
        #[wasm_bindgen(unchecked_param_type = "[label: string, text: string][]")] notes: JsValue,
    ) -> Result<JsValue, JsValue> {
        respond(from_js(notes).map(|notes: Vec<_>| summary::summarize(&self.0, &notes)))
    }

    #[wasm_bindgen(unchecked_return_type = "Run")]
    pub fn data(&self) -> JsValue {
        to_js(&self.0)
    }
}

/// The stored records of one run.
#[wasm_bindgen]
#[derive(Default)]
pub struct RunParts(Vec<(String, Run)>);

#[wasm_bindgen]
impl RunParts {
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Self::default()
    }

    pub fn add(&mut self, name: String, json: &[u8]) -> Result<(), JsValue> {
        let run = record::read(&name, json).map_err(|error| to_js(&error))?;
        self.0.push((name, run));
        Ok(())
    }

    /// For the last `count` records added, which are the latest of a folder with these `names`.
    #[wasm_bindgen(js_name = dropEarlierRuns)]
    pub fn drop_earlier_runs(&mut self, count: usize, names: Vec<String>) {
        let mut latest = self.0.split_off(self.0.len().saturating_sub(count));
        store::drop_earlier_runs(&mut latest, &names);
        self.0.extend(latest);
    }

    pub fn merge(&mut self) -> Result<RunRecord, JsValue> {
        let merged = record::merge(std::mem::take(&mut self.0));
        merged.map(RunRecord).map_err(|error| to_js(&error))
    }
}
