//! The top of the record: when and where a run took place.

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use tsify::Tsify;

use super::{Case, RunError};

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
    /// What a shard has in common with the others of its run, if the environment says.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub group: Option<ShardGroup>,
    /// In a merged run, the number of shards that it was split into.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub shards: Option<u32>,
    /// Whether the run was stopped before every test had run, or a merge lacks a shard.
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

    /// The same for all shards of one run, and None for a whole run. Other runs may have it too,
    /// so a second record of one shard begins another run unless it [`retries`](Self::retries).
    pub fn shard_key(&self) -> Option<String> {
        // Records from 0.1.0 have no group. On these services, one run has one page.
        let has_page = |ci: &&Ci| matches!(&*ci.provider, "github-actions" | "gitlab-ci");
        let page = self
            .ci
            .as_ref()
            .filter(has_page)
            .and_then(|ci| ci.url.as_ref());
        let group = self.group.as_ref().map(|group| &group.id).or(page);
        let commit = self.git.as_ref().and_then(|git| git.commit.as_ref());
        let key = (group, commit, &self.runner.name, self.shard?.count);
        serde_json::to_string(&key).ok()
    }

    /// Whether CI ran the shard of `earlier` again, so that this record takes its place.
    pub fn retries(&self, earlier: &Self) -> bool {
        let (Some(now), Some(then)) = (&self.group, &earlier.group) else {
            return false;
        };
        (self.shard, self.shard_key()) == (earlier.shard, earlier.shard_key())
            && (now.attempt.is_none() || now.attempt > then.attempt)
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

/// One run of a sharded CI job.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, Tsify)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
pub struct ShardGroup {
    /// `ADJUDGE_RUN_ID`, or else the pipeline and the job. It stays when a shard is run again.
    pub id: String,
    /// Counted from 1, where the CI service counts.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub attempt: Option<u32>,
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
