//! The one shape of every check's result, as users receive it and as a run record stores it.
//!
//! The record's JSON Schema is generated from these types, and a test holds it to the published
//! one. Sets that may grow are plain strings, so that a record from a later version still opens.

use serde::{Deserialize, Deserializer, Serialize};
use tsify::Tsify;

use crate::{Spent, Usage};

/// `inconclusive` means that every judge was out of reach, so nothing was checked.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, Tsify)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum Outcome {
    #[default]
    Pass,
    Fail,
    Inconclusive,
}

/// The result of one assertion. Keys and detected PII are redacted from all of its text.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, Tsify)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
pub struct Verdict {
    /// Whether the assertion held, `.not` included.
    pub pass: bool,
    pub outcome: Outcome,
    /// Whether it used `.not`, which reverses `pass` and never `score`.
    pub negated: bool,
    /// From 0 to 1. Null when inconclusive.
    #[tsify(type = "number | null")]
    pub score: Option<f64>,
    /// True if the output claims nothing. It then scores 1, which counts in no mean.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub no_claims: Option<bool>,
    /// From grounding and coverage, the share of claims or facts that reach the threshold. Null if
    /// an outage left any unjudged, and absent if there are none.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[serde(default, deserialize_with = "present")]
    #[tsify(optional, type = "number | null")]
    pub share: Option<Option<f64>>,
    pub reasoning: String,
    pub threshold: f64,
    /// Such as "inline" or "default".
    #[cfg_attr(
        not(feature = "stored"),
        tsify(type = r#""inline" | "remote" | "default""#)
    )]
    pub threshold_source: String,
    /// The model or method that gave the verdict, or "none".
    pub judge: String,
    /// The parts that fall short of the threshold, or under `.not`, the items that are forbidden.
    pub findings: Vec<Finding>,
    /// Every part that was judged on its own, such as each claim.
    pub parts: Vec<Finding>,
    /// The number of edits, from the edit matchers.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub edits: Option<u32>,
    pub latency_ms: u32,
    /// Tokens over all requests, if the judge reported them.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub usage: Option<Usage>,
    /// Absent if the model's price is unknown.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cost_usd: Option<f64>,
    pub fallback_used: bool,
    /// Why a judge did not answer, such as "timeout".
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(
        not(feature = "stored"),
        tsify(type = r#""provider_error" | "rate_limited" | "timeout" | "parse_error""#)
    )]
    pub failure_reason: Option<String>,
    /// Time spent waiting for retries and the rate limit.
    pub backoff_ms: u32,
    /// Whether `inputHandling: "truncate"` cut the texts.
    pub input_truncated: bool,
    /// Whether it was replayed from the cache or a recording, with no request.
    #[cfg_attr(feature = "stored", serde(default))]
    pub cached: bool,
    /// Each vote's score, from low to high, if the judge was asked several times.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub votes: Option<Vec<f64>>,
    /// The highest vote less the lowest. A record leaves it out.
    #[cfg_attr(
        not(feature = "stored"),
        serde(skip_serializing_if = "Option::is_none")
    )]
    #[cfg_attr(feature = "stored", serde(skip))]
    pub disagreement: Option<f64>,
    /// Each request to a hosted judge, if `debug` or `ADJUDGE_DEBUG` is set.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub exchanges: Option<Vec<Exchange>>,
}

/// Tells a null from a field that is left out.
fn present<'de, D: Deserializer<'de>>(from: D) -> Result<Option<Option<f64>>, D::Error> {
    Option::deserialize(from).map(Some)
}

impl Verdict {
    /// The score, if it says anything about the output.
    pub fn counted_score(&self) -> Option<f64> {
        self.score.filter(|_| self.no_claims != Some(true))
    }

    /// Why it is inconclusive, if it is.
    pub fn cause(&self) -> &str {
        self.failure_reason.as_deref().unwrap_or("no judge")
    }

    /// A replayed verdict made no request, so it used nothing.
    pub fn spent(&self) -> Option<Spent> {
        let has_figures = self.usage.is_some() || self.cost_usd.is_some();
        (has_figures && !self.cached).then(|| Spent {
            usage: self.usage.unwrap_or_default(),
            cost_usd: self.cost_usd,
        })
    }
}

/// A prompt, and what came back.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, Tsify)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Exchange {
    pub judge: String,
    pub prompt: String,
    /// The reply's text, or in brackets why there was none.
    pub reply: String,
}

/// A judged part of the output.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, Tsify)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
pub struct Finding {
    /// Such as "claim" or "email".
    pub kind: String,
    /// The output's own words, or the criterion, fact, call or path that was judged.
    pub quote: String,
    /// `output.slice(start, end)` is the quote: of the output as given or, in a record, as stored.
    /// Both are 0 for the others.
    pub start: u32,
    pub end: u32,
    /// Which of the assistant's turns it is in, from 1, if the conversation has several.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub turn: Option<u32>,
    pub pass: bool,
    pub score: f64,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub evidence: Option<Citation>,
    pub reason: String,
}

/// The context's own words.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, Tsify)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
pub struct Citation {
    pub quote: String,
    /// An index into the passages.
    pub passage: u32,
    /// Counted from 1.
    pub line: u32,
    pub start: u32,
    pub end: u32,
}
