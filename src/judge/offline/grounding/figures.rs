//! Checks that a claim's numbers and dates are the context's.

use super::context::Context;
use super::evidence::Selection;
use super::exact::absent;
use super::statement::Statement;
use crate::text::quantities::{Kind, Quantity};

/// Up to here a writer may count things that the context only lists.
const COUNTABLE: f64 = 10.0;

/// Says what is wrong with the first faulty figure of `claim`, if there is one.
pub fn mismatch(claim: &Statement, context: &Context, evidence: &Selection) -> Option<String> {
    claim
        .quantities
        .iter()
        .find_map(|quantity| wrong_figure(claim, quantity, context, evidence))
}

fn wrong_figure(
    claim: &Statement,
    figure: &Quantity,
    context: &Context,
    evidence: &Selection,
) -> Option<String> {
    if evidence
        .quantities()
        .any(|(_, known)| known.supports(figure))
    {
        return None;
    }
    let stated = claim.cite(&figure.span);
    if figure.is_weak() {
        // "One" is surely a number when the evidence has another for the same thing.
        let counted = claim.counted_by(figure)?;
        let (statement, known) = evidence.quantities().find(|(statement, known)| {
            known.comparable_to(figure)
                && !known.is_weak()
                && statement.counted_by(known).as_ref() == Some(&counted)
        })?;
        return Some(differs(stated, statement.cite(&known.span)));
    }
    let is_known = |figure: &Quantity| !context.supporting(figure).is_empty();
    let is_count = figure.unit.kind == Kind::Count;
    // The evidence for a claim with several figures may not have room for all of them.
    let is_loose = is_count || claim.sole_figure().is_none();
    let is_range_of_known = figure.low < figure.high && figure.ends().iter().all(is_known);
    let is_tally = is_count
        && figure.high <= COUNTABLE
        && claim.quote(&figure.span).starts_with(char::is_alphabetic);
    match evidence.rival(claim, figure) {
        _ if is_range_of_known || (is_loose && is_known(figure)) => None,
        Some(rival) => Some(differs(stated, rival)),
        None if is_tally || is_known(figure) => None,
        None => Some(absent(stated)),
    }
}

fn differs(stated: &str, known: &str) -> String {
    format!("The claim says \"{stated}\" where the context says \"{known}\".")
}
