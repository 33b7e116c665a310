//! Simulates pairs of runs through `adjudge compare`: how often it raises a false alarm, and the
//! drop that it detects. `cargo test` runs a quick form.
//!
//! Each case has a difficulty of its own for each key, which both runs share. Keys are
//! independent, which is the worst case for false alarms.

use adjudge_run::analysis::compare::{CompareOptions, ComparisonOutcome, compare};
use adjudge_run::record::{Case, Feedback, FeedbackScore, Run, Sample, Status};
use distrs::Normal;
use fastrand::Rng;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Scores {
    /// 85% pass, and 6% of cases differ between two runs.
    PassOrFail,
    /// Every case passes 85% of the time, so pairing is no help.
    Coin,
    /// Around 0.8, with a standard deviation of 0.1 between cases and 0.1 within one.
    Graded,
    /// Log-normal, like a latency.
    Skewed,
    /// The four above, in turn.
    Mixed,
}
use Scores::{Coin, Graded, Mixed, PassOrFail, Skewed};

#[derive(Clone, Copy, Debug)]
struct Suite {
    scores: Scores,
    cases: usize,
    keys: usize,
    /// In the base and in the head.
    repeats: [usize; 2],
}

fn suite(scores: Scores, cases: usize, keys: usize, repeats: [usize; 2]) -> Suite {
    Suite {
        scores,
        cases,
        keys,
        repeats,
    }
}

/// One execution's score, lower by `drop` on average.
fn draw(scores: Scores, key: usize, ease: f64, drop: f64, random: &mut Rng) -> f64 {
    let normal = |share: f64| Normal::ppf(share.max(1e-12), 0.0, 1.0);
    match scores {
        PassOrFail => {
            let chance = match ease {
                ..0.09 => 0.0,
                ..0.21 => 0.5,
                _ => 1.0,
            };
            f64::from(random.f64() < chance * (1.0 - drop / 0.85))
        }
        Coin => f64::from(random.f64() < 0.85 - drop),
        Graded => (0.8 + 0.1 * (normal(ease) + normal(random.f64()))).min(1.0) - drop,
        Skewed => (normal(ease) + normal(random.f64())).exp() - drop,
        Mixed => draw(
            [PassOrFail, Coin, Graded, Skewed][key % 4],
            key,
            ease,
            drop,
            random,
        ),
    }
}

/// Only the first key drops. A test fails if that key's first score is below 0.7.
fn simulate(suite: Suite, eases: &[f64], repeats: usize, drop: f64, random: &mut Rng) -> Run {
    let cases = eases.chunks(suite.keys).enumerate().map(|(id, eases)| {
        let samples = Vec::from_iter((0..repeats).map(|_| {
            let feedback = eases.iter().enumerate().map(|(key, &ease)| {
                let score = draw(suite.scores, key, ease, drop * f64::from(key == 0), random);
                Feedback {
                    key: key.to_string(),
                    score: Some(FeedbackScore::Number(score)),
                    ..Feedback::default()
                }
            });
            Sample {
                feedback: feedback.collect(),
                ..Sample::default()
            }
        }));
        let failed = samples[0].feedback[0].score.is_some_and(|s| s.get() < 0.7);
        Case {
            id: id.to_string(),
            status: if failed {
                Status::Failed
            } else {
                Status::Passed
            },
            samples,
            ..Case::default()
        }
    });
    Run {
        cases: cases.collect(),
        ..Run::default()
    }
}

/// The share of `trials` pairs of runs for which the command exits with 1.
fn alarm_rate(suite: Suite, drop: f64, trials: u32) -> f64 {
    let random = &mut Rng::with_seed(7);
    let alarms = (0..trials).filter(|_| {
        let eases = Vec::from_iter((0..suite.cases * suite.keys).map(|_| random.f64()));
        let base = simulate(suite, &eases, suite.repeats[0], 0.0, random);
        let head = simulate(suite, &eases, suite.repeats[1], drop, random);
        compare(&base, &head, &CompareOptions::default())
            .is_ok_and(|result| result.outcome == ComparisonOutcome::Regression)
    });
    alarms.count() as f64 / f64::from(trials)
}

/// The least drop, in steps of 0.005, that is caught in 80% of trials.
fn detected_drop(suite: Suite) -> f64 {
    let drops = Vec::from_iter((1..=64).map(|step| f64::from(step) * 0.005));
    let missed = drops.partition_point(|&drop| alarm_rate(suite, drop, 500) < 0.8);
    drops.get(missed).copied().unwrap_or(f64::INFINITY)
}

fn main() {
    println!("False alarms in 2,000 pairs of runs of one system");
    for suite in [
        suite(PassOrFail, 100, 1, [1, 1]),
        suite(Coin, 100, 1, [1, 1]),
        suite(Graded, 100, 1, [1, 1]),
        suite(Skewed, 100, 1, [1, 1]),
        suite(Graded, 100, 10, [1, 1]),
        suite(Mixed, 100, 50, [1, 1]),
        suite(Mixed, 20, 200, [1, 1]),
        suite(Mixed, 10, 4, [10, 10]),
        suite(Mixed, 10, 4, [1, 10]),
        suite(Graded, 1500, 1, [1, 1]),
    ] {
        println!("{:5.1}%  {suite:?}", 100.0 * alarm_rate(suite, 0.0, 2000));
    }
    println!("\nThe drop in one key that is caught in 80% of 500 pairs of runs");
    for scores in [PassOrFail, Coin, Graded] {
        for (keys, repeats) in [(1, 1), (10, 1), (1, 5)] {
            let suite = suite(scores, 100, keys, [repeats; 2]);
            println!("{:6.3}  {suite:?}", detected_drop(suite));
        }
    }
}

#[test]
fn one_system_seldom_raises_an_alarm() {
    for suite in [
        suite(Graded, 20, 1, [1, 1]),
        suite(Mixed, 20, 16, [1, 1]),
        suite(Coin, 12, 1, [1, 10]),
    ] {
        assert!(alarm_rate(suite, 0.0, 400) <= 0.05, "{suite:?}");
    }
}

#[test]
fn a_real_drop_is_caught_at_100_cases() {
    assert!(alarm_rate(suite(PassOrFail, 100, 1, [1, 1]), 0.18, 100) >= 0.8);
    assert!(alarm_rate(suite(Graded, 100, 1, [1, 1]), 0.055, 100) >= 0.8);
}
