//! The verdict that users receive: the one shape of every check's result.

use serde::Serialize;
use tsify::Tsify;

use crate::assessment::Assessment;
use crate::judge::{FailureReason, Trail, Usage};
use crate::score::Score;
use crate::threshold::{Threshold, ThresholdSource};

/// `inconclusive` means that every judge was out of reach, so nothing was checked.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Tsify)]
#[serde(rename_all = "lowercase")]
pub enum Outcome {
    Pass,
    Fail,
    Inconclusive,
}

/// The result of one assertion. Keys and detected PII are redacted from all of its text.
#[derive(Clone, Debug, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Verdict {
    /// Whether the assertion holds, `.not` included.
    pub pass: bool,
    pub outcome: Outcome,
    /// Whether the assertion used `.not`. It reverses `pass`, never `score`.
    pub negated: bool,
    /// Null when inconclusive.
    #[tsify(type = "number | null")]
    pub score: Option<Score>,
    pub reasoning: String,
    pub threshold: f64,
    pub threshold_source: ThresholdSource,
    /// The model or method that gave the verdict, or "none".
    pub judge: String,
    /// The parts of the output that fall short of the threshold.
    pub findings: Vec<Finding>,
    /// Every part that was judged on its own, such as each claim.
    pub parts: Vec<Finding>,
    /// The number of edits, from the edit matchers.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub edits: Option<usize>,
    /// Each vote's score, from low to high, if `votes` is above 1.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub votes: Option<Vec<Score>>,
    /// The highest vote less the lowest.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub disagreement: Option<Score>,
    /// Whether it was replayed from the cache or a recording, at no cost.
    pub cached: bool,
    pub latency_ms: u32,
    /// Tokens over all requests, if the judge reported them.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub usage: Option<Usage>,
    /// Absent if the model's price is unknown.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cost_usd: Option<f64>,
    pub fallback_used: bool,
    /// Why a judge did not answer, if one didn't.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub failure_reason: Option<FailureReason>,
    /// Time spent waiting for retries and the rate limit.
    pub backoff_ms: u32,
    /// Whether `inputHandling: "truncate"` cut the texts.
    pub input_truncated: bool,
}

impl Verdict {
    pub fn unscored(threshold: Threshold, negated: bool, trail: &Trail, latency_ms: f64) -> Self {
        Self {
            pass: false,
            outcome: Outcome::Inconclusive,
            negated,
            score: None,
            reasoning: String::new(),
            threshold: threshold.value(),
            threshold_source: threshold.source,
            judge: trail.judge_name(),
            findings: Vec::new(),
            parts: Vec::new(),
            edits: None,
            votes: None,
            disagreement: None,
            cached: trail.is_replayed(),
            latency_ms: latency_ms.round() as u32,
            usage: trail.usage,
            cost_usd: trail.cost_usd,
            fallback_used: trail.fallback_used,
            failure_reason: trail.failure_reason,
            backoff_ms: trail.backoff_ms.round() as u32,
            input_truncated: trail.input_truncated,
        }
    }

    pub fn score(&mut self, assessment: &Assessment, threshold: Threshold) {
        self.pass = threshold.is_met_by(assessment) != self.negated;
        self.outcome = if self.pass {
            Outcome::Pass
        } else {
            Outcome::Fail
        };
        self.score = Some(assessment.score);
        self.edits = assessment.edits;
    }
}

/// A judged part of the output.
#[derive(Clone, Debug, Serialize, Tsify)]
pub struct Finding {
    /// Such as "claim" or "email".
    pub kind: String,
    /// The output's own words, or the criterion, fact, call or path that was judged.
    pub quote: String,
    /// `output.slice(start, end)` is the quote, before redaction. Both are 0 for the others.
    pub start: usize,
    pub end: usize,
    pub pass: bool,
    pub score: Score,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub evidence: Option<Citation>,
    pub reason: String,
}

/// The context's own words.
#[derive(Clone, Debug, Serialize, Tsify)]
pub struct Citation {
    pub quote: String,
    /// An index into the passages.
    pub passage: usize,
    /// Counted from 1.
    pub line: usize,
    pub start: usize,
    pub end: usize,
}
