//! Puts evidence on the scale of scores.
//!
//! Grounding, tone and meaning are worked out as margins: log-odds, zero where pass and fail are equally
//! likely. "Not" is then a change of sign, and zero maps to the default threshold.

use adjudge_verdict::Score;

/// The odds of the default threshold, 0.7.
const ODDS_AT_ZERO: f64 = 0.7 / 0.3;

pub fn score(margin: f32) -> Score {
    Score::clamped(1.0 / (1.0 + f64::from(-margin).exp() / ODDS_AT_ZERO))
}

/// The log-odds of a probability, finite even at 0 and 1.
pub fn log_odds(probability: f32) -> f32 {
    let probability = probability.clamp(1e-4, 1.0 - 1e-4);
    (probability / (1.0 - probability)).ln()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_even_margin_is_the_default_threshold() {
        assert_eq!(score(0.0).get(), 0.7);
        assert!(score(-0.01).get() < 0.7 && score(0.01).get() > 0.7);
    }

    #[test]
    fn certainty_stays_finite() {
        assert!(log_odds(0.0).is_finite() && log_odds(1.0).is_finite());
        assert_eq!(
            (score(f32::MIN), score(f32::MAX)),
            (Score::ZERO, Score::ONE)
        );
    }
}
