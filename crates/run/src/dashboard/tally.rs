//! Counts that add up, kept for each run and day as evaluations arrive, and the figures they give.
//!
//! No page has to read the evaluations to draw a trend. An inconclusive or an error is counted,
//! and is in neither the mean nor the pass rate.

use serde::{Deserialize, Serialize};
use tsify::Tsify;

use super::wire::Evaluation;
use crate::record::{Outcome, PassRate};
use crate::upload::ingest::fit;
use adjudge_verdict::{Error, Result};

/// Stored as JSON.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Tally {
    passed: u32,
    failed: u32,
    inconclusive: u32,
    errors: u32,
    scored: u32,
    score_sum: f64,
    usd: f64,
    unpriced: u32,
}

#[derive(Clone, Debug, PartialEq, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
#[tsify(missing_as_null)]
pub struct Figures {
    pub evaluations: f64,
    pub passed: u32,
    pub failed: u32,
    pub inconclusive: u32,
    pub errors: u32,
    pub mean: Option<f64>,
    pub pass_rate: Option<f64>,
    pub usd: f64,
    /// The number of evaluations that used tokens at an unknown price.
    pub unpriced: u32,
}

impl Tally {
    pub(super) fn of(evaluation: &Evaluation) -> Self {
        let is = |outcome| u32::from(!evaluation.is_error() && evaluation.result == outcome);
        let (score, usd) = (evaluation.counted_score(), evaluation.judge_cost_usd);
        Self {
            passed: is(Outcome::Pass),
            failed: is(Outcome::Fail),
            inconclusive: is(Outcome::Inconclusive),
            errors: evaluation.is_error().into(),
            scored: score.is_some().into(),
            score_sum: score.unwrap_or_default(),
            usd: usd.unwrap_or_default(),
            unpriced: (usd.is_none() && evaluation.usage().is_some()).into(),
        }
    }

    pub fn read(json: &str) -> Result<Self> {
        serde_json::from_str(json)
            .map_err(|error| Error::invalid(format!("A stored tally is damaged: {error}")))
    }

    pub fn json(&self) -> String {
        fit::json(self)
    }

    /// Under `.not` a low score is good, so it would cancel the others in a mean of all kinds.
    pub(super) fn without_scores(self) -> Self {
        Self {
            scored: 0,
            score_sum: 0.0,
            ..self
        }
    }

    pub fn add(&mut self, other: &Self) {
        let counts = [
            (&mut self.passed, other.passed),
            (&mut self.failed, other.failed),
            (&mut self.inconclusive, other.inconclusive),
            (&mut self.errors, other.errors),
            (&mut self.scored, other.scored),
            (&mut self.unpriced, other.unpriced),
        ];
        for (count, more) in counts {
            *count = count.saturating_add(more);
        }
        self.score_sum += other.score_sum;
        self.usd += other.usd;
    }

    pub fn figures(&self) -> Figures {
        let Self {
            passed,
            failed,
            inconclusive,
            errors,
            usd,
            unpriced,
            ..
        } = *self;
        let rate = PassRate {
            passed,
            failed,
            ..PassRate::default()
        };
        Figures {
            evaluations: [passed, failed, inconclusive, errors]
                .map(f64::from)
                .iter()
                .sum(),
            passed,
            failed,
            inconclusive,
            errors,
            mean: (self.scored > 0).then(|| self.score_sum / f64::from(self.scored)),
            pass_rate: rate.rate(),
            usd,
            unpriced,
        }
    }
}
