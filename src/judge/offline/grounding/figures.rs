//! Checks that a claim's numbers and dates are the context's, and used as it uses them.

use super::context::Context;
use super::evidence::Selection;
use super::faults::absent;
use super::statement::Statement;
use super::support::Reading;
use crate::text::negation;
use crate::text::quantities::{Kind, Quantity};

/// Up to here a writer may count things that the context only lists.
const COUNTABLE: f64 = 10.0;

/// Words by which a sentence says what happens beyond a limit.
const TURNS: &str =
    "if unless when once otherwise expire expires end ends lapse lapses close closes only";

/// Says what is wrong with the first faulty figure of `claim`, if there is one.
pub fn mismatch(
    claim: &Statement,
    context: &Context,
    evidence: &Selection,
    reading: Reading,
) -> Option<String> {
    claim
        .quantities
        .iter()
        .find_map(|quantity| wrong_figure(claim, quantity, context, evidence))
        .or_else(|| misplaced(claim, context, evidence))
        .or_else(|| wrong_side(claim, evidence, reading))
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

/// "Luggage up to $900" from "medical costs up to $900 and luggage up to $100".
fn misplaced(claim: &Statement, context: &Context, evidence: &Selection) -> Option<String> {
    // With a word of its own, the claim may be naming the right thing differently.
    let figure = claim
        .sole_figure()
        .filter(|_| claim.key_terms().all(|term| context.knows(&term.stem)))?;
    let is_claimed = |stem: &&str| claim.key_terms().any(|term| term.stem == *stem);
    let mut rival = None;
    for (statement, known) in evidence
        .quantities()
        .filter(|(_, known)| known.comparable_to(figure))
    {
        let beside = statement.stems_beside(known);
        let is_about_claim = beside.iter().any(is_claimed);
        // The "day" of "$900 a day" is no term, but ties the figure to a "daily limit".
        let is_tied = claim
            .words
            .iter()
            .any(|word| beside.contains(&word.stem().as_str()));
        if known.supports(figure) && (is_tied || beside.is_empty()) {
            return None;
        }
        rival = rival.or(is_about_claim.then(|| statement.cite(&known.span)));
    }
    Some(differs(
        claim.cite(&figure.span),
        rival.filter(|_| figure.unit.kind != Kind::Count)?,
    ))
}

/// "After 30 days" for "within 30 days", which the model takes for the same thing.
fn wrong_side(claim: &Statement, evidence: &Selection, reading: Reading) -> Option<String> {
    // A limit is rightly told from its other side when the sentence turns round with it.
    let is_plain = |statement: &Statement| {
        negation::find(&statement.text).is_empty()
            && !statement.words.iter().any(|word| word.is_in(TURNS))
    };
    if !reading.is_entailment() || !is_plain(claim) {
        return None;
    }
    claim.figures().find_map(|figure| {
        let side = claim.side_of(figure)?;
        let mut same = evidence
            .quantities()
            .filter(|(_, known)| known.supports(figure))
            .peekable();
        same.peek()?;
        let opposed = same.all(|(statement, known)| {
            is_plain(statement) && statement.side_of(known) == Some(side.reverse())
        });
        opposed.then(|| {
            format!(
                "The claim and the context are about opposite sides of \"{}\".",
                claim.cite(&figure.span)
            )
        })
    })
}

fn differs(stated: &str, known: &str) -> String {
    format!("The claim says \"{stated}\" where the context says \"{known}\".")
}
