//! What the user is told about a destination, and the options that say how loudly.

use serde::{Deserialize, Serialize};
use tsify::Tsify;

/// An `error` fails the run.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Tsify)]
#[serde(rename_all = "lowercase")]
pub enum Level {
    Silent,
    Info,
    Warning,
    Error,
}

#[derive(Clone, Debug, PartialEq, Serialize, Tsify)]
pub struct Notice {
    pub level: Level,
    pub text: String,
}

impl Notice {
    pub fn new(level: impl Into<Level>, text: impl AsRef<str>) -> Self {
        let text = adjudge_verdict::printable(text.as_ref()).replace('\n', " ");
        let level = level.into();
        Self { level, text }
    }
}

#[derive(Clone, Copy, Debug, Default, Deserialize, Tsify)]
#[serde(rename_all = "lowercase")]
pub enum OnError {
    #[default]
    Warn,
    Throw,
    Silent,
}

#[derive(Clone, Copy, Debug, Default, Deserialize, Tsify)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    #[default]
    Warn,
    Fail,
}

/// `false` turns the check off.
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(untagged, expecting = "expected \"warn\", \"fail\" or false")]
pub enum Preflight {
    Switch(bool),
    On(Severity),
}

impl From<OnError> for Level {
    fn from(policy: OnError) -> Self {
        match policy {
            OnError::Warn => Self::Warning,
            OnError::Throw => Self::Error,
            OnError::Silent => Self::Silent,
        }
    }
}

impl From<Severity> for Level {
    fn from(severity: Severity) -> Self {
        match severity {
            Severity::Warn => Self::Warning,
            Severity::Fail => Self::Error,
        }
    }
}
