//! Counts that add up, kept for each run and day as evaluations arrive, and the figures they give.
//!
//! No page has to read the evaluations to draw a trend. An inconclusive or an error is counted,
//! and is in neither the mean nor the pass rate. An evaluator's score is in the pass rate only if
//! a test asserted on it, and in the mean of all checks only if it is from 0 to 1 and higher is better.
//! Each variant has kinds of its own, and is in no mean of all checks.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use tsify::Tsify;

use super::cases;
use crate::record::{
    Assertion, Case, Cost, Feedback, Outcome, PassRate, Spent, Verdict, of_variant,
};
use crate::upload::ingest::fit;
use adjudge_verdict::Result;

/// Stored as JSON.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Tally {
    passed: u32,
    failed: u32,
    inconclusive: u32,
    errors: u32,
    /// Scores that no test asserted on, and those of them that are low.
    logged: u32,
    low: u32,
    scored: u32,
    score_sum: f64,
    /// Whether the scores of variants were kept out of that sum.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    omits_variants: bool,
    usd: f64,
    unpriced: u32,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    lower_is_better: bool,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    unbounded: bool,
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
    pub low: u32,
    pub mean: Option<f64>,
    pub omits_variants: bool,
    pub pass_rate: Option<f64>,
    pub usd: f64,
    /// The number of evaluations that used tokens at an unknown price.
    pub unpriced: u32,
    pub lower_is_better: bool,
    /// Whether the mean is on a scale of its own, as a latency is.
    pub unbounded: bool,
}

/// By kind of check. The kind "" is all of them, and is there even for a run with no check.
pub(super) struct Tallies(BTreeMap<String, Tally>);

impl Tallies {
    pub fn new() -> Self {
        Self([(String::new(), Tally::default())].into())
    }

    pub fn add(&mut self, case: &Case) {
        // The case's cost has its earlier attempts too.
        let mut all = Tally::costing(case.cost);
        all.omits_variants = case.variant.is_some();
        for sample in &case.samples {
            let asserted = sample.assertions.iter();
            let asserted = asserted.map(|it| (it.key(), it.negated, Tally::of_assertion(it)));
            let logged = (sample.feedback.iter()).filter_map(|it| {
                Some((
                    it.key.clone(),
                    it.is_lower_better(),
                    Tally::of_feedback(it)?,
                ))
            });
            for (key, lower_is_better, mut tally) in asserted.chain(logged) {
                if !key.is_empty() {
                    let kind = of_variant(&key, case.variant_name());
                    let own = self.0.entry(kind).or_default();
                    own.add(&tally);
                    own.lower_is_better |= lower_is_better;
                }
                // In one mean, such a score would cancel the others, or swamp them.
                if lower_is_better || tally.unbounded || all.omits_variants {
                    (tally.scored, tally.score_sum) = (0, 0.0);
                }
                // A latency that nothing ruled on is no check.
                if tally.unbounded {
                    (tally.logged, tally.unbounded) = (tally.low, false);
                }
                (tally.usd, tally.unpriced) = (0.0, 0);
                all.add(&tally);
            }
        }
        self.0.entry(String::new()).or_default().add(&all);
    }

    pub fn rows(self) -> Vec<(String, String)> {
        let rows = self.0.into_iter();
        rows.map(|(kind, tally)| (kind, tally.json())).collect()
    }
}

impl Tally {
    fn costing(Cost { usd, unpriced, .. }: Cost) -> Self {
        Self {
            usd,
            unpriced,
            ..Self::default()
        }
    }

    fn of(outcome: Option<Outcome>, score: Option<f64>, spent: Option<Spent>) -> Self {
        let is = |wanted| u32::from(outcome == Some(wanted));
        Self {
            passed: is(Outcome::Pass),
            failed: is(Outcome::Fail),
            inconclusive: is(Outcome::Inconclusive),
            scored: score.is_some().into(),
            score_sum: score.unwrap_or_default(),
            ..Self::costing(spent.map(Cost::from).unwrap_or_default())
        }
    }

    fn of_assertion(assertion: &Assertion) -> Self {
        match &assertion.verdict {
            Some(it) => Self::of(Some(it.outcome), it.counted_score(), it.spent()),
            None => Self {
                errors: 1,
                ..Self::of(None, None, assertion.spent)
            },
        }
    }

    /// Nothing for a label.
    fn of_feedback(feedback: &Feedback) -> Option<Self> {
        let verdict = feedback.verdict.as_ref();
        let score = feedback.counted_score();
        let outage = (verdict.map(|it| it.outcome)).filter(|it| *it == Outcome::Inconclusive);
        let asserted = feedback.expectation.map(|it| match it.pass {
            true => Outcome::Pass,
            false => Outcome::Fail,
        });
        let (outcome, is_low) = (outage.or(asserted), feedback.is_low());
        (outcome.is_some() || score.is_some() || verdict.is_some() || is_low).then(|| Self {
            logged: outcome.is_none().into(),
            low: is_low.into(),
            unbounded: score.is_some() && !feedback.is_share(),
            ..Self::of(outcome, score, verdict.and_then(Verdict::spent))
        })
    }

    pub fn read(json: &str) -> Result<Self> {
        cases::read(json)
    }

    pub fn json(&self) -> String {
        fit::json(self)
    }

    pub fn add(&mut self, other: &Self) {
        let counts = [
            (&mut self.passed, other.passed),
            (&mut self.failed, other.failed),
            (&mut self.inconclusive, other.inconclusive),
            (&mut self.errors, other.errors),
            (&mut self.logged, other.logged),
            (&mut self.low, other.low),
            (&mut self.scored, other.scored),
            (&mut self.unpriced, other.unpriced),
        ];
        for (count, more) in counts {
            *count = count.saturating_add(more);
        }
        // JSON has no infinity, so a tally that reached it could not be read again.
        self.score_sum = (self.score_sum + other.score_sum).clamp(f64::MIN, f64::MAX);
        self.omits_variants |= other.omits_variants;
        self.usd += other.usd;
        self.lower_is_better |= other.lower_is_better;
        self.unbounded |= other.unbounded;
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
            evaluations: [passed, failed, inconclusive, errors, self.logged]
                .map(f64::from)
                .iter()
                .sum(),
            passed,
            failed,
            inconclusive,
            errors,
            low: self.low,
            mean: (self.scored > 0).then(|| self.score_sum / f64::from(self.scored)),
            omits_variants: self.omits_variants,
            pass_rate: rate.rate(),
            usd,
            unpriced,
            lower_is_better: self.lower_is_better,
            unbounded: self.unbounded,
        }
    }
}
