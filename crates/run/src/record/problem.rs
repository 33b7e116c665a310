//! A failure, with all that the terminal showed of it.

use serde::{Deserialize, Serialize};
use tsify::Tsify;

/// Something that was thrown.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, Tsify)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
pub struct Problem {
    /// Present on adjudge's own errors, such as "bad_key".
    #[serde(skip_serializing_if = "Option::is_none")]
    pub code: Option<String>,
    /// The error's class, such as "TypeError".
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    pub message: String,
    /// The runner's own, without colour. "-" begins an expected line, and "+" a received one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub diff: Option<String>,
    /// As the runner prints the value.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub expected: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub actual: Option<String>,
    /// The calls in the user's own files, innermost first.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub stack: Vec<Frame>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cause: Option<Box<Problem>>,
}

impl Problem {
    pub fn new(code: Option<String>, message: String) -> Self {
        Self {
            code,
            message,
            ..Self::default()
        }
    }
}

/// A place in the user's code.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, Tsify)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
pub struct Frame {
    /// Relative to the runner's root, with forward slashes.
    pub file: String,
    /// Counted from 1, like the column.
    pub line: u32,
    pub column: u32,
    /// The text of that line, for the first frame.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub source: Option<String>,
}

/// A failure outside any test, such as a file that did not load or a gate that was missed.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, Tsify)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
pub struct RunError {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub file: Option<String>,
    /// The titles of the suite that it belongs to, outermost first.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub suite: Vec<String>,
    /// The keys of the assertions that it reports, such as "not.toLeak", if no test awaited them.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub checks: Vec<String>,
    /// The gates that it reports.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub missed: Vec<MissedGate>,
    /// The variant that missed them.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub variant: Option<String>,
    #[serde(flatten)]
    pub problem: Problem,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Tsify)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct MissedGate {
    /// "minScores" or "maxScores".
    pub option: String,
    pub key: String,
}

impl RunError {
    const MISSING_SHARD: &str = "missing_shard";

    pub(super) fn missing_shard(message: String) -> Self {
        Self {
            problem: Problem::new(Some(Self::MISSING_SHARD.into()), message),
            ..Self::default()
        }
    }

    /// Such an error says why the run is incomplete. Nothing has failed.
    pub fn is_missing_shard(&self) -> bool {
        self.problem.code.as_deref() == Some(Self::MISSING_SHARD)
    }
}
