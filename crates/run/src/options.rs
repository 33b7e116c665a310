//! The options of the reporters and of `loadDataset`. An unknown name is an error that suggests the nearest.

use serde::Deserialize;
use serde_json::{Map, Value};
use tsify::Tsify;

use crate::upload::ingest::{OnError, Preflight, Severity};
use adjudge_verdict::{Error, Result};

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
    /// Also writes the run here as one ingest payload, relative to the working directory.
    pub output_file: Option<String>,
    /// The dashboard's key. Without one, no request is made.
    pub api_key: Option<String>,
    /// The project on the dashboard. Required with `apiKey`. In `outputFile`, default: "local".
    pub project_slug: Option<String>,
    /// Default: `https://llmassert.com`.
    pub dashboard_url: Option<String>,
    /// `false` applies the dashboard's thresholds and sends nothing, as for a shard to be merged.
    pub upload: Option<bool>,
    /// The most evaluations in one request, up to 500. Default: 50.
    pub batch_size: Option<u32>,
    /// Milliseconds to wait for each of the dashboard's replies. Default: 10,000.
    pub timeout: Option<u32>,
    /// How often to resend a batch after a network failure, timeout or 5xx. Default: 1.
    pub retries: Option<u32>,
    /// What a failed upload or `outputFile` does. Default: `"warn"`.
    pub on_error: Option<OnError>,
    /// What a failure to fetch the thresholds does. Default: `"warn"` in an outage, else `"throw"`.
    pub on_threshold_fetch_error: Option<OnError>,
    /// What a spent quota does. Default: `"warn"`.
    pub on_quota_exhausted: Option<Severity>,
    /// What a failed check of the key and project does; `false` skips it. Default: `"warn"`.
    #[tsify(type = "Severity | false")]
    pub preflight: Option<Preflight>,
    /// Milliseconds to wait for that check. Default: 5,000.
    pub preflight_timeout: Option<u32>,
}

impl ReporterOptions {
    pub fn read(options: Value) -> Result<Self> {
        let options: Self =
            adjudge_verdict::options::read("reporter", options).map_err(Error::invalid)?;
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
    /// For a table: the line or row with the column names. Those above it are not read.
    pub header_line: Option<u32>,
    /// For a workbook with several sheets: the name of the one to read.
    pub sheet: Option<String>,
    /// For text that is not UTF-8, UTF-16 or Windows-1252: a name such as "shift_jis".
    pub encoding: Option<String>,
}

#[derive(Clone, Copy, Debug, Deserialize, Tsify)]
#[serde(rename_all = "lowercase")]
pub enum DatasetFormat {
    Csv,
    Tsv,
    Jsonl,
    Json,
    Yaml,
    Xlsx,
}

impl DatasetOptions {
    pub fn read(options: Value) -> Result<Self> {
        let options: Self = adjudge_verdict::options::read("", options).map_err(Error::invalid)?;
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
