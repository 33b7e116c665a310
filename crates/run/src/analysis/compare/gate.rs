//! Finds the failures that are a regression by themselves: those of safety checks, and those that
//! `--fail-on` names.
//!
//! A failure is new unless the base had it too, so a new test that leaks counts.

use std::collections::{BTreeMap, HashMap, HashSet};

use adjudge_verdict::{Error, Result, Score};

use super::checks::{self, Check, Source};
use super::pairing::{Match, ran};
use super::safety::{is_safety, names_safety};
use super::{CompareOptions, KeyChange, KeyResult};
use crate::analysis::summary::one_line;
use crate::record::{Case, Run, RunError, Status};

/// For `--fail-on`, in place of a key.
pub const ANY: &str = "any";

pub struct Breach<'a> {
    pub base: Option<&'a Case>,
    pub head: &'a Case,
    /// None if it is the test itself that newly fails.
    pub key: Option<String>,
    pub is_safety: bool,
}

pub struct Gate<'a> {
    /// By name, without those that are ignored.
    keys: HashMap<&'a str, &'a KeyChange>,
    fail_on: &'a [String],
}

/// What one test holds of one key.
#[derive(Default)]
struct Tally {
    /// The most in any one sample, since a test may use a matcher on several outputs.
    failures: usize,
    is_safety: bool,
    /// What a safety check found, such as "card".
    kinds: HashSet<String>,
}

impl<'g> Gate<'g> {
    pub fn new(keys: &'g [KeyChange], options: &'g CompareOptions) -> Self {
        let keys = keys.iter().filter(|key| !key.pass_rate);
        Self {
            keys: keys.map(|key| (key.key.as_str(), key)).collect(),
            fail_on: &options.fail_on,
        }
    }

    fn names(&self, key: &str) -> bool {
        self.fail_on.iter().any(|name| name == key)
    }

    /// A key that can never fail would leave the gate open without a word.
    pub fn require_pass_marks(&self, head: &Run) -> Result<()> {
        for name in self.fail_on.iter().filter(|name| *name != ANY) {
            let all = || head.cases.iter().flat_map(checks::of_case);
            let is_share = all().any(|each| each.is_share && each.key == *name);
            let problem = match self.keys.get(name.as_str()) {
                None => "is also given to --ignore. Choose one",
                _ if is_share => {
                    "is a share of claims, which neither passes nor fails. Name its matcher"
                }
                Some(key) if !key.traits.unbounded => continue,
                _ if all().any(|each| each.key == *name && each.was_failed().is_some()) => {
                    continue;
                }
                _ => {
                    "has scores on another scale than 0 to 1, which neither pass nor fail. Log a boolean, or \
                     assert on it with evaluatedBy"
                }
            };
            let name = one_line(name, 100);
            return Err(Error::invalid(format!("--fail-on: \"{name}\" {problem}.")));
        }
        Ok(())
    }

    pub fn has_failed(&self, check: &Check) -> bool {
        let (None, Source::Feedback(feedback)) = (check.was_failed(), check.source) else {
            return check.was_failed() == Some(true);
        };
        match self.keys.get(check.key.as_str()) {
            _ if check.is_share => false,
            Some(key) if key.traits.unbounded => false,
            Some(key) if key.lower_is_better && !feedback.is_lower_better() => {
                let is_high = |score| 1.0 - score < Score::DEFAULT_THRESHOLD.get();
                check.score.is_some_and(is_high)
            }
            _ => feedback.is_low(),
        }
    }

    fn tally(&self, case: &Case) -> BTreeMap<String, Tally> {
        let mut tallies = BTreeMap::<String, Tally>::new();
        for sample in &case.samples {
            let mut counts = HashMap::<String, usize>::new();
            for check in checks::of_sample(sample) {
                let tally = tallies.entry(check.key.clone()).or_default();
                if self.has_failed(&check) {
                    if let Some(verdict) = check.verdict.filter(|_| is_safety(&check)) {
                        tally.is_safety = true;
                        tally
                            .kinds
                            .extend(verdict.findings.iter().map(|each| each.kind.clone()));
                    }
                    let count = counts.entry(check.key).or_default();
                    *count += 1;
                    tally.failures = tally.failures.max(*count);
                }
            }
        }
        // A leak has happened, whatever a retry made of the test.
        for key in case.failed_earlier.iter().filter(|key| names_safety(key)) {
            let tally = tallies.entry(key.clone()).or_default();
            (tally.failures, tally.is_safety) = (tally.failures.max(1), true);
        }
        tallies
    }

    /// Those of safety checks come first.
    pub fn breaches<'a>(&self, matches: &[Match<'a>]) -> Vec<Breach<'a>> {
        let mut breaches = Vec::new();
        for each in matches {
            let (base, Some(head)) = (ran(each.base), ran(each.head)) else {
                continue;
            };
            let breach = |key, is_safety| Breach {
                base,
                head,
                key,
                is_safety,
            };
            let before = base.map(|case| self.tally(case)).unwrap_or_default();
            let earlier = breaches.len();
            for (key, now) in self.tally(head) {
                let is_new = match before.get(&key) {
                    // In the base, a safety check that broke had found nothing.
                    Some(then) => {
                        now.failures > then.failures
                            || now.is_safety && !then.is_safety
                            || !then.kinds.is_empty() && !now.kinds.is_subset(&then.kinds)
                    }
                    None => {
                        now.failures > 0
                            && (head.failed_earlier.contains(&key) || !expects_failure(head, &key))
                    }
                };
                let counts = now.is_safety || self.names(&key) || self.names(ANY);
                if is_new && counts && self.keys.contains_key(key.as_str()) {
                    breaches.push(breach(Some(key), now.is_safety));
                }
            }
            let has_failed = |case: &Case| case.status == Status::Failed;
            let is_new = has_failed(head) && !base.is_some_and(has_failed);
            if is_new && self.names(ANY) && breaches.len() == earlier {
                breaches.push(breach(None, false));
            }
        }
        breaches.sort_by_key(|each| !each.is_safety);
        breaches
    }

    /// Whether `--fail-on` counts this error outside tests.
    pub fn counts(&self, error: &RunError) -> bool {
        self.names(ANY) || error.checks.iter().any(|key| self.names(key))
    }
}

/// The errors outside tests that the base did not have in the same place, or of the same limit.
pub fn new_errors<'a>(base: &Run, head: &'a Run) -> Vec<&'a RunError> {
    type Cause<'e> = (
        &'e Option<String>,
        &'e [String],
        Option<&'e str>,
        (&'e str, &'e str),
    );
    fn causes(error: &RunError) -> impl Iterator<Item = Cause<'_>> {
        let mut keys = Vec::from_iter(error.missed.iter().map(|it| (&*it.option, &*it.key)));
        keys.extend(error.checks.iter().map(|key| ("expect", key.as_str())));
        if keys.is_empty() && !error.is_missing_shard() {
            keys.push(("", ""));
        }
        keys.into_iter()
            .map(|key| (&error.file, &error.suite[..], error.variant.as_deref(), key))
    }
    let known = HashSet::<_>::from_iter(base.errors.iter().flat_map(causes));
    let is_new = |error: &&RunError| causes(error).any(|cause| !known.contains(&cause));
    head.errors.iter().filter(is_new).collect()
}

pub fn is_unsafe(error: &RunError, options: &CompareOptions) -> bool {
    (error.checks.iter()).any(|key| names_safety(key) && !options.ignore.contains(key))
}

/// So that no table calls a key "within noise" under a heading that says it regressed.
pub fn mark(keys: &mut [KeyChange], breaches: &[Breach]) {
    let mut counts = HashMap::<_, usize>::new();
    for Breach { key, head, .. } in breaches {
        *counts
            .entry((key.as_deref(), head.variant_name()))
            .or_default() += 1;
    }
    for key in keys.iter_mut().filter(|key| !key.pass_rate) {
        if let Some(count) = counts
            .get(&(Some(&*key.key), key.variant.as_deref()))
            .copied()
        {
            (key.blocking, key.result) = (count, KeyResult::Regression);
        }
    }
}

/// A test that passes with a failed assertion, as under `test.fails`, meant it to fail.
fn expects_failure(case: &Case, key: &str) -> bool {
    let mut feedback = case.samples.iter().flat_map(|sample| &sample.feedback);
    let is_evaluator = feedback.any(|each| each.key == key && each.expectation.is_none());
    case.status == Status::Passed && case.pass_rate.is_none() && !is_evaluator
}
