//! The exports for the dashboard upload and the JSON file.

use serde_json::{Map, Value};
use wasm_bindgen::prelude::*;

use super::record::RunRecord;
use adjudge_bridge::{from_js, respond, to_js};
use adjudge_run::options::ReporterOptions;
use adjudge_run::upload::ingest::{Dashboard, Level, Notice, Payload, Upload};

fn read_options(options: JsValue) -> Result<ReporterOptions, JsValue> {
    (from_js(options).and_then(ReporterOptions::read)).map_err(|error| to_js(&error))
}

/// `metadata` is the option of that name, redacted.
fn payload(run: &RunRecord, slug: &str, metadata: JsValue) -> Result<Payload, JsValue> {
    let metadata: Map<String, Value> = from_js(metadata).map_err(|error| to_js(&error))?;
    Ok(Payload::of_checks(&run.0, slug, &metadata))
}

#[wasm_bindgen]
pub struct DashboardClient(Dashboard);

#[wasm_bindgen]
impl DashboardClient {
    /// Gives nothing in local-only mode.
    pub fn open(options: JsValue) -> Result<Option<Self>, JsValue> {
        let dashboard = Dashboard::of(&read_options(options)?).map_err(|error| to_js(&error))?;
        Ok(dashboard.map(Self))
    }

    #[wasm_bindgen(js_name = thresholdsRequest, unchecked_return_type = "DashboardRequest")]
    pub fn thresholds_request(&self) -> JsValue {
        to_js(&self.0.thresholds_request())
    }

    #[wasm_bindgen(js_name = thresholdsRetry, unchecked_return_type = "DashboardRequest | null")]
    pub fn thresholds_retry(
        &self,
        #[wasm_bindgen(unchecked_param_type = "DashboardReply")] reply: JsValue,
        retries: u32,
    ) -> Result<JsValue, JsValue> {
        respond(from_js(reply).map(|reply| self.0.thresholds_retry(&reply, retries)))
    }

    #[wasm_bindgen(js_name = readThresholds, unchecked_return_type = "RemoteThresholds")]
    pub fn read_thresholds(
        &self,
        #[wasm_bindgen(unchecked_param_type = "DashboardReply")] reply: JsValue,
    ) -> Result<JsValue, JsValue> {
        respond(from_js(reply).map(|reply| self.0.read_thresholds(&reply)))
    }

    #[wasm_bindgen(js_name = preflightRequest, unchecked_return_type = "DashboardRequest | null")]
    pub fn preflight_request(&self) -> JsValue {
        to_js(&self.0.preflight_request())
    }

    #[wasm_bindgen(js_name = readPreflight, unchecked_return_type = "Notice | null")]
    pub fn read_preflight(
        &mut self,
        #[wasm_bindgen(unchecked_param_type = "DashboardReply")] reply: JsValue,
    ) -> Result<JsValue, JsValue> {
        respond(from_js(reply).map(|reply| self.0.read_preflight(&reply)))
    }

    /// Nothing unless the dashboard is adjudge's own.
    #[wasm_bindgen(js_name = uploadRecord)]
    pub fn upload_record(&self, run: &mut RunRecord) -> Option<DashboardUpload> {
        let payload = (self.0.is_ours()).then(|| Payload::of_record(&mut run.0, &self.0.slug))?;
        Some(DashboardUpload(Upload::new(&self.0, payload)))
    }

    #[wasm_bindgen(js_name = uploadChecks)]
    pub fn upload_checks(
        &self,
        run: &RunRecord,
        metadata: JsValue,
    ) -> Result<DashboardUpload, JsValue> {
        let payload = payload(run, &self.0.slug, metadata)?;
        Ok(DashboardUpload(Upload::new(&self.0, payload)))
    }
}

#[wasm_bindgen]
pub struct DashboardUpload(Upload);

#[wasm_bindgen]
impl DashboardUpload {
    #[wasm_bindgen(unchecked_return_type = "DashboardRequest | null")]
    pub fn request(&self) -> JsValue {
        to_js(&self.0.request())
    }

    #[wasm_bindgen(js_name = hasSent)]
    pub fn has_sent(&self) -> bool {
        self.0.has_sent()
    }

    #[wasm_bindgen(js_name = isTooOld)]
    pub fn is_too_old(&self) -> bool {
        self.0.is_too_old()
    }

    pub fn answer(
        &mut self,
        #[wasm_bindgen(unchecked_param_type = "DashboardReply")] reply: JsValue,
    ) -> Result<(), JsValue> {
        respond(from_js(reply).map(|reply| self.0.answer(&reply))).map(drop)
    }

    #[wasm_bindgen(unchecked_return_type = "Notice[]")]
    pub fn notices(&self) -> JsValue {
        to_js(&self.0.notices())
    }
}

/// A whole run as one payload.
#[wasm_bindgen]
pub struct IngestFile(Payload, Level);

#[wasm_bindgen]
impl IngestFile {
    #[wasm_bindgen(constructor)]
    pub fn new(run: &RunRecord, options: JsValue, metadata: JsValue) -> Result<Self, JsValue> {
        let options = read_options(options)?;
        let slug = options.project_slug.as_deref().unwrap_or("local");
        let level = options.on_error.unwrap_or_default().into();
        Ok(Self(payload(run, slug, metadata)?, level))
    }

    /// Nothing if the run has no evaluation.
    pub fn text(&self) -> Option<String> {
        let count = self.0.count();
        (count > 0).then(|| self.0.body(&(0..count)))
    }

    /// `failure` is why the file could not be written.
    #[wasm_bindgen(unchecked_return_type = "Notice[]")]
    pub fn notices(&self, path: &str, failure: Option<String>) -> JsValue {
        to_js(&match failure {
            Some(why) => vec![Notice::new(
                self.1,
                format!("Could not write {path}: {why}"),
            )],
            None => self.0.file_notices(path),
        })
    }
}
