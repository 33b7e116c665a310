//! Holds a suite's mean scores to their minimums.
//!
//! A key with no scores fails, since a misspelt key or a dead evaluator would otherwise pass for
//! ever. It only warns when a filter left tests out, as those may be the ones that score it.

use std::collections::BTreeMap;

use adjudge_verdict::{options::nearest, printable};
use serde::Serialize;
use tsify::Tsify;

use super::{beside, is_mostly_unchecked};
use crate::analysis::stats::KeyStats;

/// The rounding in a sum must not decide a mean that is exactly at its minimum.
const ROUNDING: f64 = 1e-12;
const KEYS_SHOWN: usize = 10;

#[derive(Debug, Serialize, Tsify)]
pub struct Shortfall {
    #[tsify(type = "string | null")]
    pub failure: Option<String>,
    #[tsify(type = "string | null")]
    pub warning: Option<String>,
    /// A line for each key that is inconclusive, and does not fail for it.
    pub inconclusive: Vec<String>,
}

/// With `outages_fail`, an inconclusive key fails.
pub fn check(
    minimums: &BTreeMap<String, f64>,
    stats: &[KeyStats],
    filtered: bool,
    outages_fail: bool,
) -> Shortfall {
    let (mut failures, mut warnings, mut inconclusive) = (Vec::new(), Vec::new(), Vec::new());
    for (key, &minimum) in minimums {
        let falls_short = |mean: f64| mean < minimum - ROUNDING * minimum.abs();
        let found = stats.iter().find(|each| each.key == *key);
        match (found, found.and_then(merit)) {
            (Some(found), _) if is_undecided(found, falls_short) => {
                let lines = if outages_fail {
                    &mut failures
                } else {
                    &mut inconclusive
                };
                lines.push(printable(&format!(
                    "minScores: `{key}` is inconclusive, since {} of its {} checks had no verdict.",
                    found.inconclusive,
                    found.inconclusive + found.count
                )));
            }
            (Some(found), Some(mean)) if falls_short(mean) => {
                failures.push(too_low(found, mean, minimum));
            }
            (Some(_), Some(_)) => {}
            (Some(_), None) => failures.push(format!(
                "minScores: `{key}` cannot reach {minimum}, since a matcher scores at most 1."
            )),
            (None, _) if filtered => warnings.push(format!(
                "adjudge: minScores did not check `{key}`: no test that the filter chose scores it."
            )),
            (None, _) => failures.push(missing(key, stats)),
        }
    }
    let join = |lines: Vec<String>| (!lines.is_empty()).then(|| printable(&lines.join("\n")));
    Shortfall {
        failure: join(failures),
        warning: join(warnings),
        inconclusive,
    }
}

/// Under `.not` a lower score is better, so a minimum of the score itself would reward a fault.
fn merit(stats: &KeyStats) -> Option<f64> {
    stats
        .mean
        .map(|mean| if stats.negated { 1.0 - mean } else { mean })
}

/// Only a matcher can be inconclusive, so no missing score could have been above 1.
fn is_undecided(stats: &KeyStats, falls_short: impl Fn(f64) -> bool) -> bool {
    let (checked, unchecked) = (stats.count as f64, stats.inconclusive as f64);
    let at_best = (merit(stats).unwrap_or_default() * checked + unchecked) / (checked + unchecked);
    is_mostly_unchecked(checked, unchecked) && !falls_short(at_best)
}

fn too_low(stats: &KeyStats, mean: f64, minimum: f64) -> String {
    let mut figures = format!("n = {}", stats.count);
    if let Some(error) = stats.standard_error {
        figures += &format!(", standard error {error:.2}");
    }
    if stats.inconclusive > 0 {
        figures += &format!(", {} inconclusive", stats.inconclusive);
    }
    let (key, mean) = (&stats.key, beside(mean, minimum));
    let turned = if stats.negated { "1 - " } else { "" };
    format!("minScores: the mean of {turned}`{key}` is {mean} ({figures}), below {minimum}.")
}

fn missing(key: &str, stats: &[KeyStats]) -> String {
    let known: Vec<&str> = stats.iter().map(|each| &*each.key).collect();
    let hint = match nearest(key, &known) {
        Some(near) => format!("Did you mean `{near}`?"),
        None if known.is_empty() => "Add an evaluator, or call logFeedback. `null` and an output with no claims give no score.".to_owned(),
        None => {
            let shown = known.get(..KEYS_SHOWN).unwrap_or(&known);
            format!("Keys with scores: {}.", shown.join(", "))
        }
    };
    format!("minScores: `{key}` has no scores in this suite. {hint}")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::analysis::stats::by_key;
    use crate::testing::case;

    fn failure(scores: &[Option<f64>], key: &str, minimum: f64, filtered: bool) -> Option<String> {
        let stats = by_key([&case("a", scores).samples[..]]);
        check(&[(key.to_owned(), minimum)].into(), &stats, filtered, false).failure
    }

    #[test]
    fn a_mean_at_its_minimum_passes_however_it_was_summed() {
        let mut random = fastrand::Rng::with_seed(4);
        for _ in 0..300 {
            let tenths = [(); 10].map(|()| random.u8(0..=10));
            let scores = tenths.map(|each| Some(f64::from(each) / 10.0));
            let mean = f64::from(tenths.iter().sum::<u8>()) / 100.0;
            assert_eq!(failure(&scores, "toMatchTone", mean, false), None);
            assert!(failure(&scores, "toMatchTone", mean + 1e-6, true).is_some());
        }
    }

    #[test]
    fn a_negated_key_is_held_down() {
        let fails = |score| {
            let mut samples = case("a", &[Some(score)]).samples;
            samples[0].assertions[0].negated = true;
            let minimums = [("not.toMatchTone".to_owned(), 0.8)].into();
            check(&minimums, &by_key([&samples[..]]), false, false)
                .failure
                .is_some()
        };
        assert_eq!([fails(0.1), fails(0.9)], [false, true]);
    }

    #[test]
    fn a_key_without_scores_fails_unless_a_filter_explains_it() {
        let misspelt = failure(&[Some(1.0)], "toMatchTon", 0.0, false).unwrap();
        assert!(misspelt.ends_with("Did you mean `toMatchTone`?"));
        assert_eq!(failure(&[Some(1.0)], "other", 0.0, true), None);
    }

    #[test]
    fn a_key_that_is_mostly_unchecked_is_inconclusive_unless_nothing_could_save_it() {
        let outcome = |score, checked, unchecked, outages_fail| {
            let scores = [vec![Some(score); checked], vec![None; unchecked]].concat();
            let stats = by_key([&case("a", &scores).samples[..]]);
            let minimums = [("toMatchTone".to_owned(), 0.9)].into();
            let shortfall = check(&minimums, &stats, false, outages_fail);
            (shortfall.failure.is_some(), shortfall.inconclusive.len())
        };
        let (passes, fails, inconclusive) = ((false, 0), (true, 0), (false, 1));
        assert_eq!(outcome(1.0, 1, 19, false), inconclusive);
        assert_eq!(outcome(0.1, 1, 19, false), inconclusive);
        assert_eq!(outcome(1.0, 0, 20, false), inconclusive);
        assert_eq!(outcome(1.0, 1, 19, true), fails);
        assert_eq!(outcome(0.1, 9, 11, false), fails);
        assert_eq!(outcome(1.0, 10, 10, true), passes);
    }
}
