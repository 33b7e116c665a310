//! A score from 0 to 1.
//!
//! Scores and thresholds are rounded alike when they are built, so that floating-point noise
//! (`1 - 3/10` against `0.7`, a cosine of `0.9999999999`) never decides an outcome.

use serde::{Deserialize, Serialize};
use tsify::Tsify;

/// A number from 0 (worst) to 1 (best).
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd, Serialize, Deserialize, Tsify)]
#[serde(try_from = "f64")]
pub struct Score(f64);

impl Score {
    pub const ZERO: Self = Self(0.0);
    pub const ONE: Self = Self(1.0);
    /// What a judged check or an evaluator must reach, unless a threshold is given.
    pub const DEFAULT_THRESHOLD: Self = Self::clamped(0.7);

    /// For numbers from outside, which are never clamped.
    pub fn new(value: f64) -> Option<Self> {
        (0.0..=1.0).contains(&value).then(|| Self::clamped(value))
    }

    /// For the results of our own arithmetic. NaN becomes 0.
    pub const fn clamped(value: f64) -> Self {
        const STEPS: f64 = 1e9;
        let value = if value > 0.0 { value.min(1.0) } else { 0.0 };
        Self((value * STEPS + 0.5) as u64 as f64 / STEPS)
    }

    pub const fn get(self) -> f64 {
        self.0
    }

    /// The lowest of `scores`, or 1 if there are none.
    pub fn weakest(scores: impl IntoIterator<Item = Self>) -> Self {
        Self(scores.into_iter().map(Self::get).fold(1.0, f64::min))
    }
}

impl TryFrom<f64> for Score {
    type Error = String;

    fn try_from(value: f64) -> Result<Self, String> {
        Self::new(value).ok_or_else(|| format!("expected a number from 0 to 1, got {value}"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn arithmetic_noise_is_rounded_away() {
        assert_eq!(Score::clamped(0.999_999_999_9), Score::ONE);
        assert_eq!(Score::clamped(1.000_000_000_2), Score::ONE);
        for length in 1..200_u32 {
            for edits in 0..=length {
                let computed = 1.0 - f64::from(edits) / f64::from(length);
                let written = f64::from(length - edits) / f64::from(length);
                assert_eq!(Some(Score::clamped(computed)), Score::new(written));
            }
        }
    }

    #[test]
    fn outside_numbers_are_refused_not_clamped() {
        for value in [-0.1, 1.2, 90.0, f64::NAN, f64::INFINITY] {
            assert_eq!(Score::new(value), None);
        }
    }
}
