//! Finds the wrong one among several citations that support their sentences together.
//!
//! Shared words pick the suspects, which saves most judgments. The judge has the last word.

use std::collections::{BTreeSet, HashMap, HashSet};

use super::support::{Support, stems};
use super::wrong;
use crate::judge::Halt;
use crate::pipeline::assessment::Observation;
use crate::text::marks::{Mark, Place};
use crate::text::words::slice;

/// One label of a mark, followed.
pub struct Cited<'a> {
    pub mark: &'a Mark,
    pub label: &'a str,
    pub passages: Vec<usize>,
}

pub fn all_of<'a>(cited: impl IntoIterator<Item = &'a Cited<'a>>) -> Vec<usize> {
    let passages = cited.into_iter().flat_map(|it| it.passages.iter().copied());
    Vec::from_iter(BTreeSet::from_iter(passages))
}

/// Those of `stated` that one of the passages has.
fn shared<'a>(
    support: &Support,
    passages: &[usize],
    stated: &'a HashSet<String>,
) -> Vec<&'a String> {
    let is_known = |stem: &&String| passages.iter().any(|&at| support.stems(at).contains(*stem));
    stated.iter().filter(is_known).collect()
}

/// In "A [1], and B [2]", the marks whose clause rests on another mark's passage.
pub async fn misplaced(
    support: &Support<'_>,
    unit: usize,
    cited: &[Cited<'_>],
) -> Result<Vec<Observation>, Halt> {
    let marks = Vec::from_iter(cited.chunk_by(|a, b| a.mark.span == b.mark.span));
    if marks.len() < 2 || cited.iter().any(|it| it.mark.place != Place::After) {
        return Ok(Vec::new());
    }
    let known = Vec::from_iter(marks.iter().map(|&mark| all_of(mark)));
    let (mut start, mut faults) = (support.units[unit].span.start, Vec::new());
    for (labels, own) in marks.into_iter().zip(&known) {
        let (mark, end) = (labels[0].mark, labels[0].mark.at + 1);
        let clause = slice(support.text, &(start..end));
        let clause = clause.trim_start_matches([',', ';', ' ']);
        let stated = stems([clause]);
        let count = |passages| shared(support, passages, &stated).len();
        if known.iter().any(|other| count(other) > count(own)) {
            let judged = support.of_claim(end - clause.len()..end, own).await?;
            if !judged.iter().all(|claim| support.holds(claim)) {
                let reason = "The words before it rest on a passage that is cited elsewhere in the sentence.";
                faults.push(wrong(&mark.span, reason.to_owned()));
            }
        }
        start = end;
    }
    Ok(faults)
}

/// Those that add nothing: they support no sentence alone, and the rest do without them.
pub async fn needless(
    support: &Support<'_>,
    units: &[usize],
    cited: &[Cited<'_>],
) -> Result<Vec<Observation>, Halt> {
    let mut seen = HashSet::new();
    let cited = Vec::from_iter(cited.iter().filter(|it| seen.insert(&it.passages)));
    if cited.len() < 2 {
        return Ok(Vec::new());
    }
    let stated = stems(units.iter().map(|&at| support.units[at].text.as_str()));
    let shared = Vec::from_iter(
        cited
            .iter()
            .map(|it| shared(support, &it.passages, &stated)),
    );
    let mut holders = HashMap::<&String, usize>::new();
    for &stem in shared.iter().flatten() {
        *holders.entry(stem).or_default() += 1;
    }
    let holds = |claim: &Observation| support.holds(claim);
    let mut faults = Vec::new();
    for (one, words) in cited.iter().zip(&shared) {
        // One word of the sentence that only it has may be chance. Two are a part of the claim.
        if words.iter().filter(|stem| holders[*stem] == 1).count() > 1 {
            continue;
        }
        let rest = all_of(
            cited
                .iter()
                .copied()
                .filter(|it| it.passages != one.passages),
        );
        if !support.of(units, &one.passages).await?.iter().any(holds)
            && support.of(units, &rest).await?.iter().all(holds)
        {
            let label = one.label;
            let reason = format!("\"{label}\" points at a passage that supports nothing here.");
            faults.push(wrong(&one.mark.span, reason));
        }
    }
    Ok(faults)
}
