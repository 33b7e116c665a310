//! Checks that a claim's numbers and dates are the context's.

use super::context::Context;
use super::evidence::Selection;
use super::exact::absent;
use super::statement::{Statement, Term};
use crate::text::quantities::{self, Kind, Quantity};
use crate::text::words::listed;

/// Stems that stand for a minus sign.
const FALLS: &str = include_str!("falls.txt");

/// Says what is wrong with the first faulty figure of `claim`, if there is one.
pub fn mismatch(claim: &Statement, context: &Context, evidence: &Selection) -> Option<String> {
    claim
        .quantities
        .iter()
        .find_map(|quantity| wrong_figure(claim, quantity, context, evidence))
        .or_else(|| spliced_date(claim, context))
}

/// One date's month with another's day or year. Only data is sure to give each date whole.
fn spliced_date(claim: &Statement, context: &Context) -> Option<String> {
    claim.compounds().into_iter().find_map(|parts| {
        let is_month = |part: &&&Quantity| part.unit.kind == Kind::Month && parts.len() > 1;
        let month = parts.iter().find(is_month)?;
        let is_another = |&at: &usize| {
            let unit = &context.units[at];
            let is_whole = || {
                let own = quantities::find(&unit.text).into_iter();
                own.filter(|it| it.unit.kind == Kind::Count).count() > 1
            };
            unit.is_datum && !unit.statement.supports_all(&parts) && is_whole()
        };
        let holders = context.supporting(month);
        let span = parts.first()?.span.start..parts.last()?.span.end;
        (!holders.is_empty() && holders.iter().all(is_another)).then(|| absent(claim.cite(&span)))
    })
}

fn wrong_figure(
    claim: &Statement,
    figure: &Quantity,
    context: &Context,
    evidence: &Selection,
) -> Option<String> {
    if is_size_of_fall(claim, figure, context, evidence) {
        return None;
    }
    if let Some(rival) = rival_in_sole_source(claim, figure, context, evidence) {
        return Some(differs(claim.cite(&figure.span), rival));
    }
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
    let is_alias = claim
        .numbered(figure)
        .is_some_and(|name| context.forms.has_alias(name));
    let is_known = |figure: &Quantity| !context.supporting(figure).is_empty() || is_alias;
    // The evidence for a claim with several figures may not have room for all of them.
    let is_loose = figure.unit.kind == Kind::Count || claim.sole_figure().is_none();
    let is_range_of_known = figure.low < figure.high && figure.ends().iter().all(is_known);
    // The model knows that Monday to Saturday leaves out Sunday.
    let is_models = figure.unit.kind == Kind::Weekday || is_share_in_words(figure, evidence);
    match evidence.rival(claim, figure) {
        _ if is_models || is_range_of_known || (is_loose && is_known(figure)) => None,
        Some(rival) => Some(differs(stated, rival)),
        None if (is_spelt && figure.unit.kind != Kind::Month) || is_known(figure) => None,
        None => Some(absent(stated)),
    }
}

/// "Down 3%" may be a change of -3, as "down to 3%" may not. The model then says whether it is this
/// thing that fell.
fn is_size_of_fall(
    claim: &Statement,
    figure: &Quantity,
    context: &Context,
    evidence: &Selection,
) -> bool {
    let mut fall = figure.clone();
    (fall.low, fall.high) = (-figure.high, -figure.low);
    let is_near = || evidence.quantities().any(|(_, known)| known.same_as(&fall));
    let is_elsewhere =
        || evidence.rival(claim, figure).is_none() && !context.supporting(&fall).is_empty();
    let mut before = (claim.words.iter()).filter(|word| word.span.end <= figure.span.start);
    let verb = before.rfind(|word| !word.is_in("by of"));
    figure.unit.kind == Kind::Percent
        && figure.low > 0.0
        && verb.is_some_and(|word| listed(FALLS, &word.stem()))
        && (is_near() || is_elsewhere())
}

/// Whether `figure` is a percentage that the evidence may give as "seven out of ten" or "entirely".
fn is_share_in_words(figure: &Quantity, evidence: &Selection) -> bool {
    let known = Vec::from_iter(evidence.quantities());
    let is_ratio = |pair: &[(&Statement, &Quantity)]| {
        let [(statement, part), (_, whole)] = pair else {
            return false;
        };
        let link = statement.quote(&(part.span.end..whole.span.start)).trim();
        matches!(link, "out of" | "in") && (100.0 * part.low / whole.low).round() == figure.low
    };
    let has_percent = known.iter().any(|(_, it)| it.unit.kind == Kind::Percent);
    figure.unit.kind == Kind::Percent
        && (known.windows(2).any(is_ratio) || figure.low == 100.0 && !has_percent)
}

/// When one sentence or row has all of a claim's words, an amount from another is the wrong one.
fn rival_in_sole_source<'a>(
    claim: &Statement,
    figure: &Quantity,
    context: &Context,
    evidence: &Selection<'a>,
) -> Option<&'a str> {
    let source = evidence.source()?;
    let is_elsewhere = |term: &Term| context.knows(&term.stem) && !source.has(term);
    let is_measure = matches!(
        figure.unit.kind,
        Kind::Duration | Kind::Money(_) | Kind::Percent
    );
    if figure.is_weak()
        || !is_measure
        || claim.terms.iter().any(is_elsewhere)
        || source.figures().any(|known| known.supports(figure))
    {
        return None;
    }
    source.rival(claim, figure)
}

fn differs(stated: &str, known: &str) -> String {
    format!("The claim says \"{stated}\" where the context says \"{known}\".")
}
