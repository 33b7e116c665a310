//! The options of the reporters and of `loadDataset`. An unknown name is an error that suggests the nearest.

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
    /// `true` uploads to LangSmith, and `false` never does.
    pub langsmith: Option<bool>,
    /// The name of the LangSmith experiment. Setting it turns uploads on.
    pub project_name: Option<String>,
    /// Put before the name of every LangSmith dataset. Setting it turns uploads on.
    pub dataset_prefix: Option<String>,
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

#[derive(Clone, Debug, Default, Deserialize, Tsify)]
#[serde(rename_all = "camelCase", deny_unknown_fields, default)]
pub struct DatasetOptions {
    /// The default follows the file's extension.
    pub format: Option<DatasetFormat>,
    /// For CSV. The default is whichever of comma, semicolon and tab the header uses.
    pub delimiter: Option<String>,
    /// For CSV and TSV: the line with the column names. Lines above it are not read.
    pub header_line: Option<u32>,
}

#[derive(Clone, Copy, Debug, Deserialize, Tsify)]
#[serde(rename_all = "lowercase")]
pub enum DatasetFormat {
    Csv,
    Tsv,
    Jsonl,
    Json,
}

impl DatasetOptions {
    pub fn read(options: Value) -> Result<Self> {
        let options: Self = adjudge_wording::options::read("", options).map_err(Error::invalid)?;
        if options.header_line == Some(0) {
            return Err(Error::invalid("`headerLine` is counted from 1."));
        }
        let is_unusable = |text: &str| text.is_empty() || text.contains(['"', '\r', '\n']);
        if options.delimiter.as_deref().is_some_and(is_unusable) {
            return Err(Error::invalid(
                "`delimiter` cannot be empty, a quote or a line break.",
            ));
        }
        Ok(options)
    }
}
