//! What one execution of a test's body produced.

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use tsify::Tsify;

use super::measure::names_measure;
use super::{Outcome, Problem, ReplyStep, Spent, Verdict};
use adjudge_verdict::{AppCall, Score};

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
    /// The final output as turns and tool steps, if it is a model's reply.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub reply: Vec<ReplyStep>,
    pub assertions: Vec<Assertion>,
    pub feedback: Vec<Feedback>,
    /// What the app's own calls used.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub calls: Vec<AppCall>,
}

impl Sample {
    pub fn verdicts(&self) -> impl Iterator<Item = &Verdict> {
        let asserted = self.assertions.iter().flat_map(|each| &each.verdict);
        asserted.chain(self.feedback.iter().flat_map(|each| &each.verdict))
    }
}

/// The key under which a check's share of claims is gathered, and that share if it is known.
pub fn share_of(key: &str, verdict: Option<&Verdict>) -> Option<(String, Option<f64>)> {
    let share = verdict?.share?;
    Some((format!("{key}.share"), share))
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
    /// The reply that the text was read from. A passing check leaves out one that the sample has elsewhere.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub reply: Vec<ReplyStep>,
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
    /// Whether a smaller score is a better one. A latency, a number of tokens or a cost is so unless this is false.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub lower_is_better: Option<bool>,
    /// Marks a lower-is-better score from 0 to 1 whose key has others outside that range.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub unbounded: bool,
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
    /// Present if a matcher was the evaluator, under a key of the user's.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub matcher: Option<String>,
    /// Present if a matcher was the evaluator. It is then not among the assertions.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub verdict: Option<Verdict>,
    /// What the evaluator judged, unless that is the sample's final output.
    #[serde(default, deserialize_with = "super::present")]
    #[serde(skip_serializing_if = "Option::is_none")]
    #[tsify(type = "unknown")]
    pub output: Option<Value>,
    /// That output as turns and tool steps, if it is a model's reply.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub reply: Vec<ReplyStep>,
    /// Present if `evaluatedBy` asserted on it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub expectation: Option<Expectation>,
}

/// What `evaluatedBy` made of a score.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, Tsify)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
pub struct Expectation {
    /// False if the assertion failed on this score.
    pub pass: bool,
    /// Whether it used `.not`.
    #[serde(default)]
    pub negated: bool,
    /// Absent if the score was held to none, as when it is a boolean or a matcher was chained.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub threshold: Option<f64>,
}

impl Feedback {
    /// The evaluator's own `pass`.
    pub fn ruling(&self) -> Option<bool> {
        let details = self.details.as_ref()?;
        let given = ["pass", "passed"].map(|name| details.get(name)?.as_bool());
        given.into_iter().flatten().next()
    }

    /// Whether it is a latency, a number of tokens or a cost, and not a check of one.
    pub fn is_measure(&self) -> bool {
        let Some(FeedbackScore::Number(score)) = self.score else {
            return false;
        };
        let is_check = self
            .ruling()
            .is_some_and(|pass| score == f64::from(u8::from(pass)));
        self.verdict.is_none()
            && self.lower_is_better.unwrap_or(!is_check)
            && names_measure(&self.key)
    }

    /// Whether the score is on the scale of 0 to 1.
    pub fn is_share(&self) -> bool {
        let is_within = self.score.is_some_and(|it| (0.0..=1.0).contains(&it.get()));
        is_within && !self.unbounded && !self.is_measure()
    }

    /// Whether it says so, is a measure, or comes from a negated matcher.
    pub fn is_lower_better(&self) -> bool {
        match &self.verdict {
            Some(verdict) => verdict.negated,
            None => self.lower_is_better.unwrap_or_else(|| self.is_measure()),
        }
    }

    /// Whether nothing asserted on the score, and a bare `evaluatedBy` would have failed it.
    pub fn is_low(&self) -> bool {
        let (is_reversed, least) = (self.is_lower_better(), Score::DEFAULT_THRESHOLD.get());
        match (self.score, &self.verdict, self.ruling()) {
            _ if self.expectation.is_some() => false,
            (_, Some(verdict), _) => verdict.outcome == Outcome::Fail,
            (Some(FeedbackScore::Boolean(false)), ..) if !is_reversed => true,
            (.., Some(pass)) => !pass,
            (Some(FeedbackScore::Boolean(holds)), ..) => holds && is_reversed,
            (Some(FeedbackScore::Number(score)), ..) if self.is_share() => {
                least > if is_reversed { 1.0 - score } else { score }
            }
            _ => false,
        }
    }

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
