//! The confusion table, and shares of it with their 95% intervals.

use serde::Serialize;
use tsify::Tsify;

use super::Trial;
use crate::record::PassRate;

/// What became of the rows with one label.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Tsify)]
pub struct Counts {
    pub right: u32,
    pub wrong: u32,
    pub errors: u32,
    pub inconclusive: u32,
}

impl Counts {
    pub fn of(trials: &[Trial], label: bool) -> Self {
        let mut counts = Self::default();
        for trial in trials.iter().filter(|trial| trial.label == label) {
            *match trial.verdict {
                None => &mut counts.errors,
                _ if trial.is_outage() => &mut counts.inconclusive,
                _ if trial.agrees() => &mut counts.right,
                _ => &mut counts.wrong,
            } += 1;
        }
        counts
    }

    pub fn mistakes(self) -> u32 {
        self.wrong + self.errors
    }
}

/// A share, with its 95% interval.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Tsify)]
pub struct Estimate {
    pub value: f64,
    pub low: f64,
    pub high: f64,
}

impl Estimate {
    pub fn share(passed: u32, failed: u32) -> Option<Self> {
        let counts = PassRate {
            passed,
            failed,
            ..PassRate::default()
        };
        let (value, (low, high)) = counts.rate().zip(counts.interval())?;
        Some(Self { value, low, high })
    }

    /// Of two independent shares. Each side's reaches add in quadrature, as in Newcombe's
    /// interval for a difference, so it stays lopsided near 0 and 1.
    pub fn mean_with(self, other: Self) -> Self {
        let value = self.value.midpoint(other.value);
        Self {
            value,
            low: value - (self.value - self.low).hypot(other.value - other.low) / 2.0,
            high: value + (self.high - self.value).hypot(other.high - other.value) / 2.0,
        }
    }
}
