//! Finds steps that have changed places. Order counts only where the reference gives one, by
//! numbering its items or by a word such as "then".

use super::side::Reading;
use crate::judge::offline::claims::Claim;
use crate::text::words::{self, slice};

/// What opens a sentence that comes after another in time.
const SEQUELS: &str = include_str!("sequels.txt");

/// A step that the output has too early: its claim there, and its claim in the reference.
pub fn reversed<'a>(
    reference: &str,
    steps: &[Reading<'a>],
    output: &[Reading<'a>],
) -> Option<[&'a Claim; 2]> {
    // Only claims that are nearest to each other are surely one step.
    let twin = |at: usize| {
        let step = steps.get(at)?;
        let twin = output.get(step.nearest).filter(|twin| twin.nearest == at)?;
        Some((step.nearest, [twin.claim, step.claim]))
    };
    let twins = Vec::from_iter((0..steps.len()).filter_map(twin));
    twins.windows(2).find_map(|pair| {
        let [(before, _), (place, claims @ [_, step])] = *pair else {
            return None;
        };
        (place < before && is_sequel(reference, step)).then_some(claims)
    })
}

fn is_sequel(text: &str, step: &Claim) -> bool {
    let before = slice(text, &(0..step.span.start));
    let line = slice(
        text,
        &(before.rfind('\n').map_or(0, |at| at + 1)..step.span.end),
    );
    let marker = line.trim_start_matches([' ', '\t', '#', '*', '(']);
    let marker = marker.strip_prefix("Step ").unwrap_or(marker);
    let rest = marker.trim_start_matches(|c: char| c.is_ascii_digit());
    let is_numbered = rest.starts_with(['.', ')', ':', '、'])
        && !rest.chars().nth(1).is_some_and(|c| c.is_ascii_digit())
        && marker[..marker.len() - rest.len()]
            .parse::<u8>()
            .is_ok_and(|number| number > 1);
    let written = slice(text, &step.span);
    let is_unspaced = |sequel: &&str| sequel.starts_with(|c| c >= '\u{3040}');
    is_numbered
        || words::starts_with(&words::split(written), SEQUELS).is_some()
        || SEQUELS
            .split(['|', '\n'])
            .filter(is_unspaced)
            .any(|sequel| written.starts_with(sequel))
}
