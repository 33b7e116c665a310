//! What an eval decides while its test runs: what evaluators said, and whether that is enough.

pub mod assertion;
pub mod feedback;
pub mod min_scores;
pub mod options;
pub mod pass_rate;

/// With enough digits to tell it from `other`, so that a miss never reads as a tie.
fn beside(value: f64, other: f64) -> String {
    let shown = |digits: usize| format!("{value:.digits$}");
    let differs = |digits: &usize| value == other || shown(*digits) != format!("{other:.digits$}");
    shown((2..17).find(differs).unwrap_or(17))
}
