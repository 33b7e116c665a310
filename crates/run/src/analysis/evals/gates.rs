//! Holds a suite's scores to `minScores` and `maxScores`.
//!
//! A key with no scores fails, since a misspelt key or a dead evaluator would otherwise pass for
//! ever. It only warns when a filter left tests out, as those may be the ones that score it.

use adjudge_verdict::{options::nearest, printable};
use serde::Serialize;
use tsify::Tsify;

use super::limits::{Gate, Side, Statistic};
use super::{beside, decimals, is_mostly_unchecked};
use crate::analysis::stats::{self, KeyStats};
use crate::analysis::summary::one_line;
use crate::record::{MissedGate, Outcome, Sample, direction, names_measure};

/// The rounding in a sum must not decide a mean that is exactly at its limit.
const ROUNDING: f64 = 1e-12;
const KEYS_SHOWN: usize = 10;

#[derive(Debug, Serialize, Tsify)]
pub struct Shortfall {
    #[tsify(type = "string | null")]
    pub failure: Option<String>,
    /// The gates that `failure` is about.
    pub missed: Vec<MissedGate>,
    #[tsify(type = "string | null")]
    pub warning: Option<String>,
    /// A line for each key that is inconclusive, and does not fail for it.
    pub inconclusive: Vec<String>,
}

enum Miss {
    Failed(String),
    Inconclusive(String),
}

/// `tests` holds each test's samples. A test that failed early may have none.
pub fn check(
    gates: &[Gate],
    mut tests: Vec<Vec<Sample>>,
    filtered: bool,
    all_failed: bool,
) -> Shortfall {
    tests.iter_mut().flatten().for_each(Sample::measure_calls);
    let conflicts = direction::settle(tests.iter_mut().flatten());
    let stats = stats::by_key(tests.iter().map(Vec::as_slice));
    let mut verdicts = tests.iter().flatten().flat_map(Sample::verdicts);
    let outages_fail = verdicts.any(|it| it.outcome == Outcome::Inconclusive && !it.pass);
    let (mut failures, mut warnings, mut inconclusive) = (Vec::new(), Vec::new(), Vec::new());
    let (mut missed, mut cause) = (Vec::new(), None);
    for gate in gates {
        let (option, key) = (gate.side.option(), &gate.key);
        let unmeasured = || tests.iter().flatten().find_map(|it| it.unmeasured(key));
        let problem = conflicts.get(key).cloned().or_else(unmeasured);
        let misses = match (stats.iter().find(|it| it.key == *key), problem) {
            (_, Some(problem)) => vec![Miss::Failed(problem)],
            (Some(found), _) => misses(gate, found),
            (None, _) if filtered => {
                warnings.push(format!(
                    "adjudge: {option} did not check `{key}`: no test that the filter chose scores it."
                ));
                continue;
            }
            (None, _) if all_failed => {
                cause = cause.or_else(|| first_error(&tests));
                vec![Miss::Failed(unreached(key, &stats))]
            }
            (None, _) => vec![Miss::Failed(missing(key, &stats))],
        };
        let earlier = failures.len();
        for miss in misses {
            let (lines, line) = match miss {
                Miss::Inconclusive(line) if !outages_fail => (&mut inconclusive, line),
                Miss::Inconclusive(line) | Miss::Failed(line) => (&mut failures, line),
            };
            lines.push(printable(&format!("{option}: {line}")));
            lines.dedup();
        }
        if failures.len() > earlier {
            let (option, key) = (option.to_owned(), key.clone());
            missed.push(MissedGate { option, key });
        }
    }
    failures.extend(cause);
    let join = |lines: Vec<String>| (!lines.is_empty()).then(|| printable(&lines.join("\n")));
    Shortfall {
        failure: join(failures),
        missed,
        warning: join(warnings),
        inconclusive,
    }
}

fn misses(gate: &Gate, stats: &KeyStats) -> Vec<Miss> {
    if gate.side == Side::Min && stats.lower_is_better && !stats.negated {
        return vec![Miss::Failed(format!(
            "lower is better for `{}`, so a minimum would reward the worse result. Use maxScores, \
             or give its feedback `lowerIsBetter: false`.",
            stats.key
        ))];
    }
    let miss = |&(statistic, limit)| miss(gate.side, statistic, limit, stats);
    gate.limits.iter().filter_map(miss).collect()
}

fn miss(side: Side, statistic: Statistic, limit: f64, stats: &KeyStats) -> Option<Miss> {
    // Only a matcher can be inconclusive, so each missing score lies from 0 to 1.
    let (sign, best, beyond) = match side {
        Side::Min => (-1.0, 1.0, "below"),
        Side::Max => (1.0, 0.0, "above"),
    };
    let is_miss = |value: f64| sign * (value - limit) > ROUNDING * limit.abs();
    // Under `.not` a lower score is better, so a minimum of the score itself would reward a fault.
    let is_turned = side == Side::Min && stats.negated;
    let scores = || (stats.scores.iter()).map(|&score| if is_turned { 1.0 - score } else { score });
    let KeyStats {
        key,
        count,
        inconclusive,
        ..
    } = stats;
    if is_mostly_unchecked(*count as f64, *inconclusive as f64) {
        let at_best = scores().chain(std::iter::repeat_n(best, *inconclusive));
        if !statistic.of(at_best.collect()).is_some_and(is_miss) {
            return Some(Miss::Inconclusive(format!(
                "`{key}` is inconclusive, since {inconclusive} of its {} checks had no verdict.",
                inconclusive + count
            )));
        }
    }
    let Some(value) = statistic.of(scores().collect()) else {
        return Some(Miss::Failed(format!(
            "`{key}` cannot reach {limit}, since a matcher scores from 0 to 1."
        )));
    };
    is_miss(value).then(|| {
        let (name, turned) = (statistic.name(), if is_turned { "1 - " } else { "" });
        let (value, figures) = (beside(value, limit), figures(statistic, stats));
        Miss::Failed(format!(
            "the {name} of {turned}`{key}` is {value} ({figures}), {beyond} {limit}."
        ))
    })
}

fn figures(statistic: Statistic, stats: &KeyStats) -> String {
    let mut figures = format!("n = {}", stats.count);
    if let (Statistic::Mean, Some(error)) = (statistic, stats.standard_error) {
        figures += &format!(", standard error {error:.0$}", decimals(error));
    }
    if stats.inconclusive > 0 {
        figures += &format!(", {} inconclusive", stats.inconclusive);
    }
    figures
}

fn first_error(tests: &[Vec<Sample>]) -> Option<String> {
    let error = tests.iter().flatten().find_map(|it| it.error.as_ref())?;
    let line = one_line(error.message.trim().lines().next()?, 200);
    Some(format!("The first error: {line}"))
}

fn unreached(key: &str, stats: &[KeyStats]) -> String {
    let known = Vec::from_iter(stats.iter().map(|each| &*each.key));
    let hint = nearest(key, &known).map(|near| format!(" Did you mean `{near}`?"));
    let hint = hint.unwrap_or_default();
    format!("`{key}` has no scores. Every test ended in an error.{hint}")
}

fn missing(key: &str, stats: &[KeyStats]) -> String {
    let known: Vec<&str> = stats.iter().map(|each| &*each.key).collect();
    let hint = match nearest(key, &known) {
        Some(near) => format!("Did you mean `{near}`?"),
        _ if known.is_empty() => "Add an evaluator, or call logFeedback. `null` and an output with no claims give no score.".to_owned(),
        _ => {
            let shown = known.get(..KEYS_SHOWN).unwrap_or(&known);
            format!("Keys with scores: {}.", shown.join(", "))
        }
    };
    let usage = match names_measure(key) {
        true => " The app's latency, tokens and cost come from recordedFetch or logUsage.",
        false => "",
    };
    format!("`{key}` has no scores in this suite.{usage} {hint}")
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;
    use crate::analysis::evals::limits::read_gates;
    use crate::testing::case;

    fn gated(options: Value, samples: Vec<Sample>, filtered: bool) -> Shortfall {
        check(
            &read_gates(&options).unwrap(),
            vec![samples],
            filtered,
            false,
        )
    }

    fn failure(scores: &[Option<f64>], key: &str, minimum: f64, filtered: bool) -> Option<String> {
        let options = json!({ "minScores": { key: minimum } });
        gated(options, case("a", scores).samples, filtered).failure
    }

    #[test]
    fn a_mean_at_its_limit_passes_however_it_was_summed() {
        let mut random = fastrand::Rng::with_seed(4);
        for _ in 0..300 {
            let tenths = [(); 10].map(|()| random.u8(0..=10));
            let scores = tenths.map(|each| Some(f64::from(each) / 10.0));
            let mean = f64::from(tenths.iter().sum::<u8>()) / 100.0;
            assert_eq!(failure(&scores, "toMatchTone", mean, false), None);
            assert!(failure(&scores, "toMatchTone", mean + 1e-6, true).is_some());
            let exceeds = |limit: f64| {
                let options = json!({ "maxScores": { "toMatchTone": limit } });
                gated(options, case("a", &scores).samples, false)
                    .failure
                    .is_some()
            };
            assert!(!exceeds(mean) && exceeds(mean - 1e-6));
        }
    }

    #[test]
    fn a_negated_key_is_held_down() {
        let fails = |options: &Value, score| {
            let mut samples = case("a", &[Some(score)]).samples;
            samples[0].assertions[0].negated = true;
            samples[0].assertions[0].verdict.as_mut().unwrap().negated = true;
            gated(options.clone(), samples, false).failure.is_some()
        };
        for options in [
            json!({ "minScores": { "not.toMatchTone": 0.8 } }),
            json!({ "maxScores": { "not.toMatchTone": 0.2 } }),
        ] {
            assert_eq!([fails(&options, 0.1), fails(&options, 0.9)], [false, true]);
        }
    }

    #[test]
    fn a_key_without_scores_fails_unless_a_filter_explains_it() {
        let misspelt = failure(&[Some(1.0)], "toMatchTon", 0.0, false).unwrap();
        assert!(misspelt.ends_with("Did you mean `toMatchTone`?"));
        assert_eq!(failure(&[Some(1.0)], "other", 0.0, true), None);
    }

    #[test]
    fn a_key_that_is_mostly_unchecked_is_inconclusive_unless_nothing_could_save_it() {
        let (passes, fails, inconclusive) = ((false, 0), (true, 0), (false, 1));
        for (options, good, bad) in [
            (json!({ "minScores": { "toMatchTone": 0.9 } }), 1.0, 0.1),
            (json!({ "maxScores": { "toMatchTone": 0.1 } }), 0.0, 0.9),
            (
                json!({ "maxScores": { "toMatchTone": { "p80": 0.1, "p90": 0.1 } } }),
                0.0,
                0.9,
            ),
        ] {
            let outcome = |score, checked, unchecked, outages_fail: bool| {
                let scores = [vec![Some(score); checked], vec![None; unchecked]].concat();
                let mut samples = case("a", &scores).samples;
                for each in &mut samples[0].assertions[checked..] {
                    each.verdict.as_mut().unwrap().pass = !outages_fail;
                }
                let shortfall = gated(options.clone(), samples, false);
                (shortfall.failure.is_some(), shortfall.inconclusive.len())
            };
            assert_eq!(outcome(good, 1, 19, false), inconclusive);
            assert_eq!(outcome(bad, 1, 19, false), inconclusive);
            assert_eq!(outcome(good, 0, 20, false), inconclusive);
            assert_eq!(outcome(good, 1, 19, true), fails);
            assert_eq!(outcome(bad, 9, 11, false), fails);
            assert_eq!(outcome(good, 10, 10, true), passes);
        }
    }
}
