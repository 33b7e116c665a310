//! Whether enough of a test's samples passed, and how sure their rate is.
//!
//! The observed rate decides. The interval is Wilson's, which stays honest for few samples and
//! for rates of 0 and 1, where the usual one has no width.

use serde::Serialize;
use tsify::Tsify;

use super::is_mostly_unchecked;
use crate::record::PassRate;

/// The normal quantile of a 95% interval.
pub(crate) const Z: f64 = 1.959_963_984_540_054;

#[derive(Debug, Serialize, Tsify)]
pub struct RateDecision {
    pub pass: bool,
    /// Whether too few samples were checked to tell. It then passes.
    pub inconclusive: bool,
    pub message: String,
}

impl PassRate {
    fn counted(&self) -> f64 {
        f64::from(self.passed) + f64::from(self.failed)
    }

    /// `None` if every sample was inconclusive.
    pub fn rate(&self) -> Option<f64> {
        (self.counted() > 0.0).then(|| f64::from(self.passed) / self.counted())
    }

    /// The 95% confidence interval of the rate.
    pub fn interval(&self) -> Option<(f64, f64)> {
        let (rate, n) = (self.rate()?, self.counted());
        let centre = rate + Z * Z / (2.0 * n);
        let reach = Z * (rate * (1.0 - rate) / n + Z * Z / (4.0 * n * n)).sqrt();
        let scale = 1.0 + Z * Z / n;
        Some((
            ((centre - reach) / scale).max(0.0).min(rate),
            ((centre + reach) / scale).min(1.0).max(rate),
        ))
    }

    pub fn decide(&self) -> RateDecision {
        let (passed, counted, unsure) = (self.passed, self.counted(), self.inconclusive);
        let (Some(rate), Some((low, high))) = (self.rate(), self.interval()) else {
            let message = format!("Nothing was checked: all {unsure} samples were inconclusive.");
            return RateDecision {
                pass: true,
                inconclusive: true,
                message,
            };
        };
        let (unchecked, all) = (f64::from(unsure), counted + f64::from(unsure));
        if is_mostly_unchecked(counted, unchecked)
            && (f64::from(passed) + unchecked) / all >= self.minimum
        {
            let message = format!(
                "minPassRate is inconclusive, since {unsure} of {all} samples had no verdict. \
                 Of the other {counted}, {passed} passed."
            );
            return RateDecision {
                pass: true,
                inconclusive: true,
                message,
            };
        }
        let pass = rate >= self.minimum;
        let [rate, low, high] = [rate, low, high].map(|share| (share * 1000.0).round() / 10.0);
        let (verb, minimum) = (if pass { "meets" } else { "is below" }, self.minimum);
        let mut message = format!(
            "{passed} of {counted} samples passed: {rate}% (95% confidence interval {low}% to \
             {high}%), which {verb} minPassRate {minimum}."
        );
        if unsure > 0 {
            message += &format!(" Inconclusive and not counted: {unsure}.");
        }
        RateDecision {
            pass,
            inconclusive: false,
            message,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn of(passed: u32, failed: u32, inconclusive: u32, minimum: f64) -> PassRate {
        PassRate {
            passed,
            failed,
            inconclusive,
            minimum,
        }
    }

    #[test]
    fn the_boundary_passes_and_outages_count_on_neither_side() {
        for passed in 0..100 {
            let minimum = format!("0.{passed:02}").parse().unwrap();
            assert!(of(passed, 100 - passed, 7, minimum).decide().pass);
            assert!(!of(passed, 100 - passed, 7, minimum + 0.001).decide().pass);
        }
        assert!(of(0, 0, 3, 1.0).decide().message.starts_with("Nothing"));
    }

    #[test]
    fn mostly_unchecked_is_inconclusive_unless_nothing_could_save_it() {
        let outcome = |counts: PassRate| (counts.decide().pass, counts.decide().inconclusive);
        assert_eq!(outcome(of(1, 0, 9, 0.8)), (true, true));
        assert_eq!(outcome(of(0, 2, 8, 0.8)), (true, true));
        assert_eq!(outcome(of(0, 3, 7, 0.8)), (false, false));
        assert_eq!(outcome(of(5, 0, 5, 0.8)), (true, false));
    }

    #[test]
    fn each_end_of_the_interval_is_z_errors_from_the_rate() {
        let mut random = fastrand::Rng::with_seed(2);
        for _ in 0..300 {
            let counts = of(random.u32(0..50), random.u32(1..50), 0, 1.0);
            let (rate, (low, high)) = (counts.rate().unwrap(), counts.interval().unwrap());
            assert!(0.0 <= low && low <= rate && rate < high && high <= 1.0);
            for end in [low, high] {
                let variance = end * (1.0 - end) / counts.counted();
                assert!(((rate - end).powi(2) - Z * Z * variance).abs() < 1e-12);
            }
        }
    }
}
