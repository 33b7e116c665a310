//! Checks that a claim's numbers and dates are the context's.

use super::context::Context;
use super::evidence::Selection;
use super::exact::absent;
use super::statement::Statement;
use crate::text::quantities::{Kind, Quantity};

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
    let is_spelt = claim.quote(&figure.span).starts_with(char::is_alphabetic);
    if figure.is_weak() || (is_spelt && figure.unit.kind == Kind::Count) {
        // "One" may be no number, and a writer may count what the context only lists.
        let counted = claim.counted_by(figure)?;
        let (statement, known) = evidence.quantities().find(|(statement, known)| {
            known.comparable_to(figure)
                && !known.is_weak()
                && statement.counted_by(known).as_ref() == Some(&counted)
        })?;
        return Some(differs(stated, statement.cite(&known.span)));
    }
    let is_known = |figure: &Quantity| !context.supporting(figure).is_empty();
    // The evidence for a claim with several figures may not have room for all of them.
    let is_loose = figure.unit.kind == Kind::Count || claim.sole_figure().is_none();
    let is_range_of_known = figure.low < figure.high && figure.ends().iter().all(is_known);
    // The model knows that Monday to Saturday leaves out Sunday.
    let is_models = figure.unit.kind == Kind::Weekday;
    match evidence.rival(claim, figure) {
        _ if is_models || is_range_of_known || (is_loose && is_known(figure)) => None,
        _ if is_worked_out(claim, figure, evidence) => None,
        Some(rival) => Some(differs(stated, rival)),
        None if (is_spelt && figure.unit.kind != Kind::Month) || is_known(figure) => None,
        None => Some(absent(stated)),
    }
}

/// Whether `figure` is the gap between another of the claim's and one of the evidence's:
/// "You have 340 points, and need 60 more."
fn is_worked_out(claim: &Statement, figure: &Quantity, evidence: &Selection) -> bool {
    let like = |other: &&Quantity| other.unit == figure.unit && *other != figure;
    claim.figures().filter(like).any(|stated| {
        let mut known = evidence.quantities().map(|(_, known)| known).filter(like);
        known.any(|known| ((known.low - stated.low).abs() - figure.low).abs() < 0.005)
    })
}

fn differs(stated: &str, known: &str) -> String {
    format!("The claim says \"{stated}\" where the context says \"{known}\".")
}
