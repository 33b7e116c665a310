//! Decides what a comparison amounts to, and says it in a line that holds none of the user's text.

use std::collections::HashSet;

use super::gate::Breach;
use super::{CaseChanges, ComparisonOutcome, KeyChange, KeyResult};
use crate::analysis::summary::counted;

pub struct Findings<'a> {
    pub keys: &'a [KeyChange],
    pub regressed_slices: usize,
    pub breaches: &'a [Breach<'a>],
    /// Those outside tests.
    pub new_errors: usize,
    /// How many of them `--fail-on` counts.
    pub named_errors: usize,
    /// Whether one of them is a safety check's.
    pub has_unsafe_error: bool,
    pub has_gaps: bool,
    pub paired_cases: usize,
}

pub fn conclude(findings: &Findings, cases: &CaseChanges) -> (ComparisonOutcome, String) {
    let (outcome, verdict) = decide(findings);
    let fail = |count| if count == 1 { "fails" } else { "fail" };
    let (old, new) = (cases.newly_failing.len(), cases.added_failing);
    let mut failing = format!("{} newly {}", counted(old, "test"), fail(old));
    if new > 0 {
        failing += &format!(", and {} {}", counted(new, "new test"), fail(new));
    }
    if findings.new_errors > 0 {
        failing += &format!(
            ", with {} outside tests",
            counted(findings.new_errors, "new error")
        );
    }
    (outcome, format!("{verdict} {failing}."))
}

fn decide(findings: &Findings) -> (ComparisonOutcome, String) {
    use ComparisonOutcome::*;
    let count = |result| {
        findings
            .keys
            .iter()
            .filter(|key| key.result == result)
            .count()
    };
    let tests = |is_safety| {
        let breaches = findings
            .breaches
            .iter()
            .filter(|it| it.is_safety == is_safety);
        HashSet::<_>::from_iter(breaches.map(|it| &it.head.id)).len()
    };
    let (unsafe_tests, named) = (tests(true), tests(false) + findings.named_errors);
    let (worse, better) = (count(KeyResult::Regression), count(KeyResult::Improvement));
    let slices = findings.regressed_slices;
    let causes = [
        (unsafe_tests > 0).then(|| {
            format!(
                "a safety check newly fails in {}",
                counted(unsafe_tests, "test")
            )
        }),
        (findings.has_unsafe_error).then(|| "a safety check newly fails outside tests".to_owned()),
        (worse > 0).then(|| format!("{} got worse beyond noise", counted(worse, "key"))),
        (slices > 0).then(|| format!("{} got worse beyond noise", counted(slices, "slice"))),
        (named > 0).then(|| format!("{} under --fail-on", counted(named, "new failure"))),
    ];
    let causes = Vec::from_iter(causes.into_iter().flatten()).join(", and ");
    let paired = counted(findings.paired_cases, "paired case");
    if !causes.is_empty() {
        (Regression, format!("Regression: {causes}, over {paired}."))
    } else if findings.has_gaps {
        let words = "Incomplete: too little was checked to rule out a regression.";
        (Incomplete, words.into())
    } else if better > 0 {
        let keys = counted(better, "key");
        let words = format!("No regression, and {keys} improved beyond noise, over {paired}.");
        (Improvement, words)
    } else if count(KeyResult::NoChange) == 0 {
        (TooFew, format!("Too few cases to tell: {paired}."))
    } else {
        (
            NoChange,
            format!("No regression beyond noise, over {paired}."),
        )
    }
}
