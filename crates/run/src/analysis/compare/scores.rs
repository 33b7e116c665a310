//! Reduces each case to one pair of numbers for each key.
//!
//! Repetitions of a case are averaged, so they sharpen its score and never count as more cases.
//! If one run has more of them, only as many as the other has are used: a mean of ten and a
//! single draw differ lopsidedly even for one system, which would break the test's premise.

use std::collections::{BTreeMap, BTreeSet};

use super::cases::passes;
use super::checks::{self, Source};
use super::pairing::{Match, ran};
use crate::analysis::judges;
use crate::record::{Case, Outcome, Status};

pub struct Pair<'a> {
    pub case: &'a Case,
    pub base: f64,
    pub head: f64,
}

/// What both runs hold of one key.
#[derive(Default)]
pub struct Series<'a> {
    pub pairs: Vec<Pair<'a>>,
    /// Cases with a score in the base, for which the head has an outage, an error or a skip.
    pub unchecked: usize,
    pub in_base: bool,
    pub lower_is_better: bool,
    /// Whether a score is neither 0 nor 1.
    pub graded: bool,
    /// Whether a score lies outside 0 to 1, or is a measure such as a cost.
    pub unbounded: bool,
    pub uneven_repeats: bool,
    pub base_judges: BTreeSet<&'a str>,
    pub head_judges: BTreeSet<&'a str>,
    pub judge_changed: bool,
    pub threshold_changed: bool,
}

/// What one case holds of one key. With no score, the check was tried and gave none.
#[derive(Default)]
struct Reading<'a> {
    /// One for each sample.
    scores: Vec<f64>,
    judges: BTreeSet<&'a str>,
    threshold: Option<f64>,
    is_measure: bool,
    lower_is_better: bool,
}

fn read(case: &Case) -> BTreeMap<String, Reading<'_>> {
    let mut readings = BTreeMap::<String, Reading>::new();
    for sample in &case.samples {
        let mut checks = Vec::from_iter(checks::of_sample(sample));
        checks.sort_by(|a, b| a.key.cmp(&b.key));
        for group in checks.chunk_by(|a, b| a.key == b.key) {
            let reading = readings.entry(group[0].key.clone()).or_default();
            let mut scores = Vec::new();
            for check in group {
                reading.lower_is_better |= check.is_lower_better();
                reading.is_measure |=
                    matches!(check.source, Source::Feedback(it) if it.is_measure());
                let is_outage = check.has_outcome(Outcome::Inconclusive);
                if let Some(score) = check.score.filter(|_| !is_outage) {
                    let verdict = check.verdict;
                    scores.push(score);
                    let matcher = check.matcher();
                    let judge = verdict.map(|each| judges::identity(&each.judge, matcher));
                    reading.judges.extend(judge);
                    reading.threshold = reading.threshold.or(verdict.map(|each| each.threshold));
                }
            }
            reading.scores.extend(mean(&scores));
        }
    }
    readings
}

pub fn mean(values: &[f64]) -> Option<f64> {
    (!values.is_empty()).then(|| values.iter().sum::<f64>() / values.len() as f64)
}

impl<'a> Series<'a> {
    fn add(&mut self, case: &'a Case, base: &Reading<'a>, head: &Reading<'a>) {
        let shared = base.scores.len().min(head.scores.len());
        let (before, after) = (&base.scores[..shared], &head.scores[..shared]);
        let (Some(base_mean), Some(head_mean)) = (mean(before), mean(after)) else {
            self.unchecked += usize::from(!base.scores.is_empty());
            return;
        };
        self.pairs.push(Pair {
            case,
            base: base_mean,
            head: head_mean,
        });
        for score in before.iter().chain(after) {
            self.graded |= *score != 0.0 && *score != 1.0;
            self.unbounded |= !(0.0..=1.0).contains(score);
        }
        self.graded |= head.is_measure;
        self.unbounded |= head.is_measure;
        self.uneven_repeats |= base.scores.len() != head.scores.len();
        self.judge_changed |= base.judges != head.judges;
        self.threshold_changed |= base.threshold != head.threshold;
        self.base_judges.extend(&base.judges);
        self.head_judges.extend(&head.judges);
    }
}

pub fn by_key<'a>(matches: &[Match<'a>]) -> BTreeMap<String, Series<'a>> {
    let mut keys = BTreeMap::<String, Series>::new();
    for each in matches {
        let [base, mut head] = [each.base, each.head].map(|c| ran(c).map(read).unwrap_or_default());
        for (key, before) in base {
            let after = head.remove(&key);
            let series = keys.entry(key).or_default();
            series.in_base = true;
            series.lower_is_better |= before.lower_is_better;
            match (each.head, after) {
                (Some(case), Some(after)) => series.add(case, &before, &after),
                // The test never reached the check. Had it passed, the check was removed.
                (Some(case), None) if case.status != Status::Passed => {
                    series.add(case, &before, &Reading::default());
                }
                _ => {}
            }
        }
        for (key, after) in head {
            keys.entry(key).or_default().lower_is_better |= after.lower_is_better;
        }
    }
    keys
}

/// What one test adds to a pass rate.
pub fn pass_share(case: &Case) -> Option<f64> {
    mean(&Vec::from_iter(passes(case).into_iter().map(f64::from)))
}

pub fn pass_rate<'a>(matches: &[Match<'a>]) -> Series<'a> {
    let reading = |case| Reading {
        scores: passes(case).into_iter().map(f64::from).collect(),
        ..Reading::default()
    };
    let mut series = Series::default();
    for (base, head) in matches.iter().filter_map(Match::both) {
        series.add(head, &reading(base), &reading(head));
    }
    series
}
