//! The top of the record: when and where a run took place.

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use tsify::Tsify;

use super::Case;

/// One run of a test suite, or one shard of it. Keys and detected PII are redacted.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, Tsify)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
pub struct Run {
    /// The version of this format.
    #[cfg_attr(test, schemars(extend("const" = super::VERSION)))]
    pub version: u32,
    /// A UUID.
    pub id: String,
    /// ISO 8601 in UTC, with milliseconds, like every time in the record.
    pub started_at: String,
    pub finished_at: String,
    pub runner: Runner,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub shard: Option<Shard>,
    /// Whether the run was stopped before every test had run.
    pub interrupted: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ci: Option<Ci>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub git: Option<Git>,
    /// The reporter's `metadata` option.
    #[tsify(type = "Record<string, unknown>")]
    pub metadata: Map<String, Value>,
    /// Failures outside any test, such as a file that did not load.
    pub errors: Vec<RunError>,
    /// Ordered by project and file, then as written.
    pub cases: Vec<Case>,
}

impl Run {
    /// Puts the cases in an order that scheduling and sharding cannot change.
    pub fn sort(&mut self) {
        self.cases
            .sort_by(|a, b| (&a.project, &a.file).cmp(&(&b.project, &b.file)));
    }
}

/// The test runner.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, Tsify)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
pub struct Runner {
    /// Such as "vitest".
    pub name: String,
    pub version: String,
}

/// The part of the suite that this record holds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, Tsify)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
pub struct Shard {
    /// Counted from 1.
    pub index: u32,
    pub count: u32,
}

/// The CI job.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, Tsify)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
pub struct Ci {
    /// "github-actions", "gitlab-ci", "circleci", "jenkins" or "unknown".
    pub provider: String,
    /// The job's page, without credentials or query.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub url: Option<String>,
}

/// The code under test.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, Tsify)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
pub struct Git {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub commit: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub branch: Option<String>,
    /// The address of `origin`, without credentials or query.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub remote: Option<String>,
    /// Whether tracked files had uncommitted changes.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub dirty: Option<bool>,
}

/// A failure outside any test.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, Tsify)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
pub struct RunError {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub file: Option<String>,
    pub message: String,
}
