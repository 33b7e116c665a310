//! Turns what is known about a claim into its score and the reason for it.
//!
//! The weights are a logistic regression, fitted so that an output's weakest
//! claim predicts its label. docs/offline-grounding.md names the data.

use std::collections::HashSet;

use super::context::Context;
use super::faults::Fault;
use super::statement::Statement;
use crate::judge::offline::margin;
use crate::judge::offline::models::Labels;
use adjudge_verdict::Score;

const BIAS: f64 = 0.02;
const ENTAILMENT: f64 = 0.24;
const CONTRADICTION: f64 = -0.19;
const UNKNOWN_TERMS: f64 = -0.65;
/// The model seldom finds a long claim entailed, even when it is.
const LENGTH: f64 = 1.7;
const LONG_CLAIM_TERMS: f64 = 10.0;

/// Log-odds beyond these, a thousand to one, carry no further information.
const EXTREME: f32 = 6.9;

/// A fault scales the score down, to well under the default threshold.
const EXACT_FAULT: f64 = 0.2;
const OTHER_FAULT: f64 = 0.5;

/// The entailment model's probabilities for one claim.
#[derive(Clone, Copy, Default)]
pub struct Reading {
    pub entailment: f64,
    contradiction: f64,
}

impl From<&Labels> for Reading {
    fn from(labels: &Labels) -> Self {
        Reading {
            entailment: labels.of("entailment").into(),
            contradiction: labels.of("contradiction").into(),
        }
    }
}

impl Reading {
    pub fn is_entailment(self) -> bool {
        self.entailment > 0.5
    }

    pub fn is_contradiction(self) -> bool {
        self.contradiction > 0.9
    }

    /// Why a claim is unsupported, when only the model says so.
    pub fn objection(self) -> &'static str {
        if self.contradiction > 0.5 {
            "The context appears to contradict this."
        } else {
            "The context doesn't appear to imply this."
        }
    }

    /// Why a supported claim may still miss a strict threshold.
    fn reservation(self) -> &'static str {
        if self.is_entailment() {
            "The context supports this, though not word for word."
        } else {
            "The context has most of this, but doesn't clearly imply all of it."
        }
    }
}

pub fn verbatim() -> (Score, String) {
    (
        Score::ONE,
        "The context says this word for word.".to_owned(),
    )
}

pub fn weigh(
    claim: &Statement,
    context: &Context,
    reading: Reading,
    fault: Option<Fault>,
) -> (Score, String) {
    let stems: HashSet<_> = claim.key_terms().map(|term| term.stem.as_str()).collect();
    let unknown = stems.iter().filter(|stem| !context.knows(stem)).count();
    let length = (stems.len() + claim.figures().count()) as f64 / LONG_CLAIM_TERMS;
    let log_odds = BIAS
        + ENTAILMENT * evidence(reading.entailment)
        + CONTRADICTION * evidence(reading.contradiction)
        + UNKNOWN_TERMS * (unknown as f64).ln_1p()
        + LENGTH * length.min(1.0);
    let score = margin::score(log_odds as f32).get();
    let (factor, reason) = match fault {
        Some(Fault { reason, is_exact }) => {
            (if is_exact { EXACT_FAULT } else { OTHER_FAULT }, reason)
        }
        None if log_odds < 0.0 => (1.0, reading.objection().to_owned()),
        None => (1.0, reading.reservation().to_owned()),
    };
    (Score::clamped(score * factor), reason)
}

fn evidence(probability: f64) -> f64 {
    margin::log_odds(probability as f32)
        .clamp(-EXTREME, EXTREME)
        .into()
}
