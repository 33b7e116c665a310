//! The reporters' options. An unknown name is an error that suggests the nearest.

use serde::Deserialize;
use serde_json::{Map, Value};
use tsify::Tsify;

use crate::error::{Error, Result};

#[derive(Clone, Debug, Default, Deserialize, Tsify)]
#[serde(rename_all = "camelCase", deny_unknown_fields, default)]
pub struct ReporterOptions {
    /// Where records are written, relative to the runner's root. Default: `.adjudge/runs`.
    pub runs_dir: Option<String>,
    /// How many records to keep, for each shard. Default: 50.
    pub keep_runs: Option<u32>,
    /// Your own data about the run, such as the prompt's version.
    #[tsify(type = "Record<string, unknown>")]
    pub metadata: Option<Map<String, Value>>,
    /// `false` keeps PII in titles, runner errors and `metadata`. Keys are always redacted.
    pub redact: Option<bool>,
}

impl ReporterOptions {
    pub fn read(options: Value) -> Result<Self> {
        let options: Self =
            adjudge_wording::options::read("reporter", options).map_err(Error::invalid)?;
        if options.keep_runs == Some(0) {
            return Err(Error::invalid("`reporter.keepRuns` must be at least 1."));
        }
        Ok(options)
    }
}
