//! What an eval decides while its test runs: what evaluators said, and whether that is enough.

pub mod assertion;
pub mod feedback;
pub mod min_scores;
pub mod options;
pub mod pass_rate;

/// A gate whose samples are mostly unchecked is itself inconclusive, unless it would fall short
/// even if they all had been perfect.
fn is_mostly_unchecked(checked: f64, unchecked: f64) -> bool {
    unchecked > checked
}

/// With enough digits to tell it from `other`, so that a miss never reads as a tie.
fn beside(value: f64, other: f64) -> String {
    let shown = |digits: usize| format!("{value:.digits$}");
    let differs = |digits: &usize| value == other || shown(*digits) != format!("{other:.digits$}");
    shown((2..17).find(differs).unwrap_or(17))
}
