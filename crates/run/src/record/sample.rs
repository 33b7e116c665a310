//! What one execution of a test's body produced.

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use tsify::Tsify;

use super::{Spent, Verdict};

/// `inconclusive` means that nothing failed, but a judge was out of reach.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, Tsify)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum SampleStatus {
    #[default]
    Passed,
    Failed,
    Inconclusive,
}

/// One execution of a test's body.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, Tsify)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
pub struct Sample {
    pub status: SampleStatus,
    /// Why it failed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub error: Option<Problem>,
    /// Every logged output, in order.
    #[tsify(type = "unknown[]")]
    pub outputs: Vec<Value>,
    /// The final output.
    #[serde(default, deserialize_with = "super::present")]
    #[serde(skip_serializing_if = "Option::is_none")]
    #[tsify(type = "unknown")]
    pub output: Option<Value>,
    pub assertions: Vec<Assertion>,
    pub feedback: Vec<Feedback>,
}

impl Sample {
    pub fn verdicts(&self) -> impl Iterator<Item = &Verdict> {
        let asserted = self.assertions.iter().flat_map(|each| &each.verdict);
        asserted.chain(self.feedback.iter().flat_map(|each| &each.verdict))
    }
}

/// One use of a matcher. It has a verdict or an error.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, Tsify)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
pub struct Assertion {
    /// Such as "toBeGroundedIn".
    pub matcher: String,
    /// The kind of check, such as "grounded".
    pub kind: String,
    /// Whether it used `.not`.
    pub negated: bool,
    /// The text that was checked.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub output: Option<String>,
    /// The check's other arguments, by name.
    #[tsify(type = "Record<string, unknown>")]
    pub arguments: Map<String, Value>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub verdict: Option<Verdict>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub error: Option<Problem>,
    /// Beside an error, if a judge replied first.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub spent: Option<Spent>,
}

impl Assertion {
    /// What its scores are gathered under.
    pub fn key(&self) -> String {
        format!("{}{}", if self.negated { "not." } else { "" }, self.matcher)
    }
}

/// An evaluator's result, or feedback that the test logged.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, Tsify)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
pub struct Feedback {
    pub key: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub score: Option<FeedbackScore>,
    /// A label, or other data that is not a score.
    #[serde(default, deserialize_with = "super::present")]
    #[serde(skip_serializing_if = "Option::is_none")]
    #[tsify(type = "unknown")]
    pub value: Option<Value>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub comment: Option<String>,
    /// What the output should have been.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[tsify(type = "unknown")]
    pub correction: Option<Value>,
    /// The result's other fields as given, such as `evaluatorInfo` and `metadata`.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[tsify(type = "Record<string, unknown>")]
    pub details: Option<Map<String, Value>>,
    /// Present if a matcher was the evaluator. It is then not among the assertions.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub verdict: Option<Verdict>,
}

impl Feedback {
    /// What it adds to a mean.
    pub fn counted_score(&self) -> Option<f64> {
        let counts = (self.verdict.as_ref()).is_none_or(|it| it.counted_score().is_some());
        self.score.filter(|_| counts).map(FeedbackScore::get)
    }
}

/// In a mean, true is 1 and false is 0.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, Tsify)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(untagged)]
pub enum FeedbackScore {
    Boolean(bool),
    Number(f64),
}

impl FeedbackScore {
    pub fn get(self) -> f64 {
        match self {
            Self::Boolean(holds) => f64::from(u8::from(holds)),
            Self::Number(score) => score,
        }
    }
}

/// Something that was thrown.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, Tsify)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
pub struct Problem {
    /// Present on adjudge's own errors, such as "bad_key".
    #[serde(skip_serializing_if = "Option::is_none")]
    pub code: Option<String>,
    pub message: String,
}
