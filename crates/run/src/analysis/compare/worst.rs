//! Chooses the cases that a reviewer should read first, and quotes both runs on each.

use std::collections::HashSet;

use serde::Serialize;
use serde_json::Value;
use tsify::Tsify;

use super::cases::{failure, title};
use super::checks::{self, Check, Source};
use super::gate::{Breach, Gate};
use super::pairing::{Match, ran};
use super::{KeyChange, KeyResult};
use crate::record::{Case, Status};

/// With these, the Markdown fits in a pull request's comment.
const MAX_CASES: usize = 10;
const MAX_TEXT: usize = 500;
const MAX_FINDINGS: usize = 3;
const MAX_FINDING: usize = 120;
/// How much of a long output is shown before the place that matters.
const LEAD: usize = 150;

#[derive(Debug, Serialize, Tsify)]
pub struct WorstCase {
    /// The head's.
    pub id: String,
    pub title: String,
    /// Absent if no check accounts for the test's failure.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub key: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub input: Option<String>,
    /// Absent if the test did not run in the base.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub base: Option<CaseSide>,
    pub head: CaseSide,
}

/// A case in one run. Of its repetitions, the head shows the worst and the base the best.
#[derive(Debug, Serialize, Tsify)]
pub struct CaseSide {
    /// Of the check, or else of the test.
    pub failed: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub score: Option<f64>,
    /// A long one is cut round its first finding, or where it parts from the other run's.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub output: Option<String>,
    /// The judge's reason, the evaluator's comment or the error.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
    /// The first few parts that fell short.
    pub findings: Vec<QuotedFinding>,
}

#[derive(Debug, Serialize, Tsify)]
pub struct QuotedFinding {
    pub quote: String,
    pub reason: String,
}

/// First what the gate stopped, then each regressed key's largest drops, then other new failures.
pub fn choose(
    matches: &[Match],
    breaches: &[Breach],
    keys: &[&KeyChange],
    gate: &Gate,
) -> Vec<WorstCase> {
    let stopped = breaches.iter();
    let stopped = stopped.map(|each| (each.base, each.head, each.key.clone()));
    let regressed = keys
        .iter()
        .filter(|key| key.result == KeyResult::Regression);
    let dropped = regressed.flat_map(|key| {
        key.largest_drops.iter().filter_map(move |drop| {
            let mut pairs = matches.iter().filter_map(Match::both);
            let (base, head) = pairs.find(|(_, head)| head.id == drop.id)?;
            Some((Some(base), head, (!key.pass_rate).then(|| key.key.clone())))
        })
    });
    let failing = matches.iter().filter_map(|each| {
        let (base, head) = (ran(each.base), ran(each.head)?);
        let has_failed = |case: &Case| case.status == Status::Failed;
        (has_failed(head) && !base.is_some_and(has_failed)).then_some((base, head, None))
    });
    let mut seen = HashSet::new();
    let chosen = stopped.chain(dropped).chain(failing);
    let chosen = chosen.filter(|(_, head, _)| seen.insert(&head.id));
    let chosen = chosen.take(MAX_CASES);
    chosen
        .map(|(base, head, key)| describe(base, head, key, keys, gate))
        .collect()
}

fn describe(
    base: Option<&Case>,
    head: &Case,
    key: Option<String>,
    keys: &[&KeyChange],
    gate: &Gate,
) -> WorstCase {
    let is_to_blame = |check: &Check| {
        let is_asserted = !matches!(check.source, Source::Feedback(it) if it.expectation.is_none());
        is_asserted && check.was_failed() == Some(true)
    };
    let key = key.or_else(|| Some(checks::of_case(head).find(is_to_blame)?.key));
    let is_key = |name: &String| key.as_ref() == Some(name);
    let is_reversed = keys.iter().any(|it| it.lower_is_better && is_key(&it.key));
    let ranked = |case| {
        let mut checks = Vec::from_iter(checks::of_case(case).filter(|it| is_key(&it.key)));
        let merit = |it: &Check| {
            it.score
                .map(|score| if is_reversed { -score } else { score })
        };
        checks.sort_by(|a, b| {
            let by_score = merit(a)
                .unwrap_or(f64::MAX)
                .total_cmp(&merit(b).unwrap_or(f64::MAX));
            gate.has_failed(b).cmp(&gate.has_failed(a)).then(by_score)
        });
        checks
    };
    let worst = ranked(head).into_iter().next();
    let counterpart = |case| {
        // A test may use one matcher on several outputs, and this is about one of them.
        let mut checks = ranked(case);
        checks.sort_by_key(|it| worst.as_ref().is_some_and(|worst| turn(it) == turn(worst)));
        checks.pop()
    };
    let mut before = base.map(|case| side(case, counterpart(case).as_ref(), gate));
    let mut after = side(head, worst.as_ref(), gate);
    let outputs = before.as_ref().and_then(|it| it.output.as_ref());
    let parting = outputs.zip(after.output.as_ref()).map_or(0, |(a, b)| {
        let shared = a.chars().zip(b.chars()).take_while(|(a, b)| a == b);
        if a == b { 0 } else { shared.count() }
    });
    for each in before.iter_mut().chain([&mut after]) {
        each.shorten(parting);
    }
    WorstCase {
        id: head.id.clone(),
        title: title(head),
        input: head
            .input
            .as_ref()
            .map(|it| excerpt(&text(it), 0, MAX_TEXT)),
        key,
        base: before,
        head: after,
    }
}

/// Which use of its matcher in its sample an assertion is.
fn turn(check: &Check) -> Option<usize> {
    let Source::Assertion(own) = check.source else {
        return None;
    };
    let all = check.sample.assertions.iter();
    let mut alike = all.filter(|each| each.matcher == own.matcher);
    alike.position(|each| std::ptr::eq(each, own))
}

fn side(case: &Case, check: Option<&Check>, gate: &Gate) -> CaseSide {
    let Some(check) = check else {
        let broken = case.samples.iter().find(|sample| sample.error.is_some());
        let sample = broken.or(case.samples.first());
        let checked = || sample?.assertions.last()?.output.clone();
        let compared = || case.errors.first()?.actual.clone();
        let output = sample.and_then(|sample| sample.output.as_ref()).map(text);
        return CaseSide {
            failed: case.status == Status::Failed,
            score: None,
            output: output.or_else(compared).or_else(checked),
            reason: failure(case).or_else(|| Some(broken?.error.as_ref()?.message.clone())),
            findings: Vec::new(),
        };
    };
    let (output, remark) = match check.source {
        Source::Assertion(it) => (it.output.clone(), it.error.as_ref().map(|it| &it.message)),
        Source::Feedback(it) => (it.output.as_ref().map(text), it.comment.as_ref()),
    };
    let findings = check.verdict.iter().flat_map(|verdict| &verdict.findings);
    let findings = findings.take(MAX_FINDINGS).map(|each| QuotedFinding {
        quote: each.quote.clone(),
        reason: each.reason.clone(),
    });
    let reason = check.verdict.map(|it| &it.reasoning).or(remark);
    CaseSide {
        failed: gate.has_failed(check),
        score: check.score,
        output: output.or_else(|| check.sample.output.as_ref().map(text)),
        reason: reason.filter(|it| !it.trim().is_empty()).cloned(),
        findings: findings.collect(),
    }
}

impl CaseSide {
    fn shorten(&mut self, parting: usize) {
        if let Some(output) = &mut self.output {
            let found = self.findings.first().and_then(|it| output.find(&it.quote));
            let place = found.map_or(parting, |at| output[..at].chars().count());
            *output = excerpt(output, place.saturating_sub(LEAD), MAX_TEXT);
        }
        self.reason = self.reason.as_ref().map(|it| excerpt(it, 0, MAX_TEXT));
        for QuotedFinding { quote, reason } in &mut self.findings {
            (*quote, *reason) = (
                excerpt(quote, 0, MAX_FINDING),
                excerpt(reason, 0, MAX_FINDING),
            );
        }
    }
}

pub fn text(value: &Value) -> String {
    value
        .as_str()
        .map_or_else(|| value.to_string(), str::to_owned)
}

/// At most `width` characters from about `start`, with a mark at each end that is cut.
pub fn excerpt(text: &str, start: usize, width: usize) -> String {
    let length = text.chars().count();
    let start = start.min(length.saturating_sub(width));
    let mark = |is_cut: bool| if is_cut { "…" } else { "" };
    let kept = String::from_iter(text.chars().skip(start).take(width));
    format!("{}{kept}{}", mark(start > 0), mark(start + width < length))
}
