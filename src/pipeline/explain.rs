//! Turns what a check observed into a verdict's redacted findings.

use adjudge_verdict::{Citation, Finding, Verdict};

use super::assessment::{Assessment, Observation};
use super::request::Part;
use super::threshold::Threshold;
use crate::checks::Check;
use crate::pii::{Redactor, copies};
use crate::text::position::Positions;

pub fn explain(
    verdict: &mut Verdict,
    assessment: &Assessment,
    Part { check, view }: &Part,
    threshold: Threshold,
    redactor: &mut Redactor,
) {
    verdict.parts = quote(assessment, check.as_ref(), threshold, redactor);
    if assessment.items.is_empty() {
        for (part, observed) in verdict.parts.iter_mut().zip(&assessment.observations) {
            part.turn = view.turn_at(observed.span.start);
        }
    }
    let is_forbidden = verdict.negated && check.forbids_each();
    verdict.findings = verdict
        .parts
        .iter()
        .filter(|part| part.pass == is_forbidden)
        .cloned()
        .collect();
    verdict.reasoning = redactor.redact(&assessment.reasoning);
}

/// Teaches `redactor` what the check found, and numbers its placeholders in the texts' order,
/// so that those in a stored answer mean the same values when it is replayed.
pub fn prime(redactor: &mut Redactor, assessment: &Assessment, check: &dyn Check) {
    learn_secrets(redactor, check);
    if check.observes_private_data() {
        for part in &assessment.observations {
            let value = check.output().get(part.span.clone());
            redactor.learn(part.kind, value.unwrap_or_default());
        }
    }
    redactor.redact_span(check.output(), 0..0);
    for passage in check.passages() {
        redactor.redact_span(passage, 0..0);
    }
}

pub fn learn_secrets(redactor: &mut Redactor, check: &dyn Check) {
    for secret in check.secrets() {
        redactor.learn(copies::KIND, secret);
    }
}

pub fn storable(
    mut assessment: Assessment,
    check: &dyn Check,
    redactor: &mut Redactor,
) -> Assessment {
    prime(redactor, &assessment, check);
    assessment.reasoning =
        redactor.redact(&check.conceal(&assessment.reasoning, &assessment.observations));
    for part in &mut assessment.observations {
        part.reason = redactor.redact(&part.reason);
    }
    assessment
}

/// Turns byte ranges into redacted quotes, with positions as JavaScript counts them.
fn quote(
    Assessment {
        observations,
        items,
        ..
    }: &Assessment,
    check: &dyn Check,
    threshold: Threshold,
    redactor: &mut Redactor,
) -> Vec<Finding> {
    if observations.is_empty() {
        return Vec::new();
    }
    let output = Positions::new(check.output());
    let passages: Vec<_> = check
        .passages()
        .iter()
        .map(|text| Positions::new(text))
        .collect();
    let finding = |(index, part): (usize, &Observation)| Finding {
        kind: part.kind.to_owned(),
        quote: match items.get(index) {
            Some(item) => redactor.redact(item),
            None => redactor.redact_span(output.text, part.span.clone()),
        },
        start: output.at(part.span.start).utf16 as u32,
        end: output.at(part.span.end).utf16 as u32,
        turn: None,
        pass: threshold.admits(part.score),
        score: part.score.get(),
        evidence: part.evidence.as_ref().and_then(|evidence| {
            let passage = passages.get(evidence.passage)?;
            let start = passage.at(evidence.span.start);
            Some(Citation {
                quote: redactor.redact_span(passage.text, evidence.span.clone()),
                passage: evidence.passage as u32,
                line: start.line as u32,
                start: start.utf16 as u32,
                end: passage.at(evidence.span.end).utf16 as u32,
            })
        }),
        reason: redactor.redact(&part.reason),
    };
    observations.iter().enumerate().map(finding).collect()
}
