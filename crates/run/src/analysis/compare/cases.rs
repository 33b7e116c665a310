//! Lists the tests whose result changed.
//!
//! A test that passed during an outage was not checked, so it has not newly passed.

use serde::Serialize;
use tsify::Tsify;

use super::gate::Breach;
use super::pairing::{Match, ran};
use super::worst::{excerpt, text};
use crate::record::{Case, Outcome, Sample, SampleStatus, Status};

const MAX_INPUT: usize = 200;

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
    /// The start of its input, where the title may not tell it from others.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub input: Option<String>,
    /// Such as the head's error.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub detail: Option<String>,
}

impl CaseChange {
    fn new(case: &Case, detail: Option<String>) -> Self {
        let is_known_otherwise = case.identity.as_ref().is_some_and(|it| it.title != case.id);
        let input = case.input.as_ref();
        let input = input.filter(|_| is_known_otherwise || case.name.contains('…'));
        Self {
            id: case.id.clone(),
            title: title(case),
            input: input.map(|input| excerpt(&text(input), 0, MAX_INPUT)),
            detail,
        }
    }
}

#[derive(Debug, Default, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct CaseChanges {
    /// The failures that are a regression by themselves, each with its key or its error.
    pub blocking: Vec<CaseChange>,
    pub newly_failing: Vec<CaseChange>,
    pub newly_passing: Vec<CaseChange>,
    /// They passed in the head only because no judge answered.
    pub unchecked: Vec<CaseChange>,
    /// They ran in the base alone.
    pub missing: Vec<CaseChange>,
    /// They ran in the head alone.
    pub added: Vec<CaseChange>,
    /// How many of the added fail. They come first.
    pub added_failing: usize,
}

pub fn title(case: &Case) -> String {
    match &case.project {
        Some(project) => format!("[{project}] {}", case.title()),
        None => case.title(),
    }
}

/// The start of the error, which says what went wrong.
pub fn failure(case: &Case) -> Option<String> {
    let message = case.errors.first().map_or("failed", |each| &each.message);
    let lines = message.lines().map(str::trim).filter(|l| !l.is_empty());
    (case.status == Status::Failed).then(|| Vec::from_iter(lines.take(2)).join(" "))
}

pub fn changes(matches: &[Match], breaches: &[Breach]) -> CaseChanges {
    let blocking = |it: &Breach| CaseChange::new(it.head, it.key.clone().or(failure(it.head)));
    let mut changes = CaseChanges {
        blocking: breaches.iter().map(blocking).collect(),
        ..CaseChanges::default()
    };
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
        list.push(CaseChange::new(case, detail));
    }
    changes.added.sort_by_key(|each| each.detail.is_none());
    changes.added_failing = changes.added.partition_point(|each| each.detail.is_some());
    changes
}
