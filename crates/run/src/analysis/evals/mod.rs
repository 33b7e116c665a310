//! What an eval decides while its test runs: what evaluators said, and whether that is enough.

pub mod assertion;
pub mod feedback;
pub mod gates;
pub mod limits;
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
    let least = decimals(value);
    shown((least..17).find(differs).unwrap_or(least.max(17)))
}

/// Two, but none for a whole number of milliseconds, and enough for two digits of a small price.
fn decimals(value: f64) -> usize {
    match value.abs() {
        size if size > 1.0 && size.fract() == 0.0 => 0,
        size if size > 0.0 && size < 0.01 => (1.0 - size.log10().floor()).min(17.0) as usize,
        _ => 2,
    }
}
