//! Finds a promise that is passed on without its condition, which the model takes to be implied.

use super::statement::Statement;
use crate::text::quantities::{Bound, Kind};
use crate::text::words;

const OPENERS: &str = include_str!("conditions.txt");

/// The condition that `source` puts on `claim`, if no sentence of the `reply` has a word of it.
pub fn dropped(claim: &Statement, source: &Statement, reply: &[Statement]) -> Option<String> {
    let at = condition_at(source).filter(|_| condition_at(claim).is_none())?;
    let (promise, condition): (Vec<_>, Vec<_>) = source.terms.iter().partition(|term| term.at < at);
    let repeated = promise.iter().filter(|term| claim.has(term)).count();
    let start = source.words.get(at)?.span.start;
    let limits = Vec::from_iter(source.figures().filter(|figure| figure.span.start > start));
    let is_told = |statement: &Statement| {
        condition.iter().any(|term| statement.has(term))
            || limits
                .iter()
                .any(|limit| statement.figures().any(|figure| limit.supports(figure)))
    };
    let is_real = !condition.is_empty() || !limits.is_empty();
    (is_real
        && !reply.is_empty()
        && repeated >= 2
        && repeated * 2 >= promise.len()
        && !reply.iter().any(is_told))
    .then(|| {
        let condition = source.cite(&(start..source.text.trim_end_matches('.').len()));
        format!("The context says this only with a condition: \"{condition}\".")
    })
}

/// The word that opens a condition, or a least amount to spend.
fn condition_at(statement: &Statement) -> Option<usize> {
    let all = &statement.words;
    let opener =
        (0..all.len()).find(|&at| words::starts_with(words::from(all, at), OPENERS).is_some());
    opener.or_else(|| {
        let least = statement.figures().find(|figure| {
            figure.bound == Bound::AtLeast && matches!(figure.unit.kind, Kind::Money(_))
        })?;
        all.iter()
            .rposition(|word| word.span.end <= least.span.start)
    })
}
