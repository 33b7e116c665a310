//! Pairs the two runs' tests by id, and lists those whose result changed.
//!
//! A test that passed during an outage was not checked, so it has not newly passed.

use std::collections::HashMap;

use serde::Serialize;
use tsify::Tsify;

use crate::record::{Case, Outcome, Run, Sample, SampleStatus, Status};

/// One test, where each run has it.
pub struct Match<'a> {
    pub base: Option<&'a Case>,
    pub head: Option<&'a Case>,
}

impl<'a> Match<'a> {
    /// Only if it ran in both.
    pub fn both(&self) -> Option<(&'a Case, &'a Case)> {
        ran(self.base).zip(ran(self.head))
    }
}

pub fn ran(case: Option<&Case>) -> Option<&Case> {
    case.filter(|case| case.status != Status::Skipped)
}

pub fn match_up<'a>(base: &'a Run, head: &'a Run) -> Vec<Match<'a>> {
    let mut heads: HashMap<_, _> = head.cases.iter().map(|case| (&case.id, case)).collect();
    let mut matches = Vec::from_iter(base.cases.iter().map(|case| Match {
        base: Some(case),
        head: heads.remove(&case.id),
    }));
    let added = head
        .cases
        .iter()
        .filter(|case| heads.contains_key(&case.id));
    matches.extend(added.map(|case| Match {
        base: None,
        head: Some(case),
    }));
    matches
}

fn had_outage(sample: &Sample) -> bool {
    sample.status == SampleStatus::Inconclusive
        || (sample.verdicts()).any(|verdict| verdict.outcome == Outcome::Inconclusive)
}

/// Whether the test passed, or each of its samples if it has a pass rate. An outage is left out.
pub fn passes(case: &Case) -> Vec<bool> {
    let failed = case.status == Status::Failed;
    let sample_failed = |sample: &Sample| sample.status == SampleStatus::Failed;
    // A hook can fail a test whose samples all passed.
    if case.pass_rate.is_some() && (!failed || case.samples.iter().any(sample_failed)) {
        let counted = (case.samples.iter()).filter(|each| sample_failed(each) || !had_outage(each));
        counted.map(|sample| !sample_failed(sample)).collect()
    } else if !failed && !case.samples.is_empty() && case.samples.iter().all(had_outage) {
        Vec::new()
    } else {
        vec![!failed]
    }
}

#[derive(Debug, Serialize, Tsify)]
pub struct CaseChange {
    pub id: String,
    pub title: String,
    /// Such as the head's error.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub detail: Option<String>,
}

#[derive(Debug, Default, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct CaseChanges {
    pub newly_failing: Vec<CaseChange>,
    pub newly_passing: Vec<CaseChange>,
    /// They passed in the head only because no judge answered.
    pub unchecked: Vec<CaseChange>,
    /// They ran in the base alone.
    pub missing: Vec<CaseChange>,
    /// They ran in the head alone.
    pub added: Vec<CaseChange>,
}

pub fn title(case: &Case) -> String {
    match &case.project {
        Some(project) => format!("[{project}] {}", case.title()),
        None => case.title(),
    }
}

/// The start of the error, which says what went wrong.
fn failure(case: &Case) -> Option<String> {
    let message = case.errors.first().map_or("failed", |each| &each.message);
    let lines = message.lines().map(str::trim).filter(|l| !l.is_empty());
    (case.status == Status::Failed).then(|| Vec::from_iter(lines.take(2)).join(" "))
}

pub fn changes(matches: &[Match]) -> CaseChanges {
    let mut changes = CaseChanges::default();
    for each in matches {
        let (list, case, detail) = match (ran(each.base), ran(each.head)) {
            (None, None) => continue,
            (Some(base), None) => {
                let detail = each.head.map(|_| "skipped".into());
                (&mut changes.missing, base, detail)
            }
            (None, Some(head)) => (&mut changes.added, head, failure(head)),
            (Some(base), Some(head)) => match (base.status, head.status) {
                (Status::Passed, Status::Failed) => {
                    (&mut changes.newly_failing, head, failure(head))
                }
                _ if passes(head).is_empty() => (&mut changes.unchecked, head, None),
                (Status::Failed, Status::Passed) => (&mut changes.newly_passing, head, None),
                _ => continue,
            },
        };
        let (id, title) = (case.id.clone(), title(case));
        list.push(CaseChange { id, title, detail });
    }
    changes
}
