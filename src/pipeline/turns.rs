//! Makes one verdict of those on each turn of a conversation. The worst counts.

use adjudge_verdict::{Finding, Outcome, Verdict};

use super::request::Part;
use crate::pii::Redactor;

/// What stands between the turns in the text that positions refer to.
pub const BETWEEN: &str = "\n\n";

/// The index of the verdict that decides: a failure, else an outage, else the nearest miss.
pub fn worst(verdicts: &[Verdict]) -> usize {
    let rank = |verdict: &Verdict| {
        let score = verdict.score.unwrap_or_default();
        let outcome = match verdict.outcome {
            Outcome::Fail => 0.0,
            Outcome::Inconclusive => 3.0,
            Outcome::Pass => 6.0,
        };
        outcome + if verdict.negated { -score } else { score }
    };
    let worst =
        (0..verdicts.len()).min_by(|&a, &b| rank(&verdicts[a]).total_cmp(&rank(&verdicts[b])));
    worst.unwrap_or_default()
}

/// Such as "2 (it also fails in 4, 5)". None if the worst part is not one turn among several.
pub fn named(parts: &[Part], verdicts: &[Verdict], worst: usize) -> Option<String> {
    const SHOWN: usize = 20;
    let number = |index: usize| match parts[index].view.turns[..] {
        [(_, number)] => Some(number.to_string()),
        _ => None,
    };
    let others = (0..parts.len())
        .filter(|&index| index != worst && verdicts[index].outcome == Outcome::Fail);
    let mut others: Vec<_> = others.filter_map(number).take(SHOWN + 1).collect();
    if let Some(last) = others.get_mut(SHOWN) {
        *last = "and more".to_owned();
    }
    Some(match others.is_empty() {
        true => number(worst)?,
        false => format!(
            "{} (it also fails in {})",
            number(worst)?,
            others.join(", ")
        ),
    })
}

pub fn combine(
    parts: &[Part],
    mut verdicts: Vec<Verdict>,
    worst: usize,
    redactor: &mut Redactor,
) -> Verdict {
    let (mut all, mut findings, mut offset) = (Vec::new(), Vec::new(), 0);
    for (Part { check, view }, verdict) in parts.iter().zip(&mut verdicts) {
        let length = check.output().encode_utf16().count() as u32;
        let fails = verdict.outcome == Outcome::Fail;
        if let Some(score) = verdict
            .score
            .filter(|_| verdict.parts.is_empty() || fails && verdict.findings.is_empty())
        {
            // An output that holds personal data at an unknown place is not shown.
            let shown = if check.observes_private_data() {
                ""
            } else {
                check.output()
            };
            let whole = Finding {
                kind: "turn".to_owned(),
                quote: redactor.redact(shown),
                end: if shown.is_empty() { 0 } else { length },
                pass: verdict.pass != verdict.negated,
                score,
                reason: verdict.reasoning.clone(),
                ..Finding::default()
            };
            verdict.findings.extend(fails.then(|| whole.clone()));
            verdict.parts.push(whole);
        }
        let placed = |finding: Finding| {
            let shift = if finding.end == 0 { 0 } else { offset };
            Finding {
                start: finding.start + shift,
                end: finding.end + shift,
                turn: view.turn_at(0),
                ..finding
            }
        };
        all.extend(verdict.parts.drain(..).map(placed));
        findings.extend(verdict.findings.drain(..).filter(|_| fails).map(placed));
        offset += length + BETWEEN.len() as u32;
    }
    Verdict {
        parts: all,
        findings,
        ..verdicts.swap_remove(worst)
    }
}
