//! The exact checks, any one of which fails a claim whatever the model thinks.

use super::context::Context;
use super::evidence::Selection;
use super::figures;
use super::statement::{Statement, Term, initials};
use super::support::Reading;
use crate::text::{chatter, negation, words};

/// From this cosine up, a claim with no word in common may still be a paraphrase.
const PARAPHRASE: f64 = 0.6;
/// Under this probability of entailment, unknown words are taken as new facts.
const NOT_ENTAILED: f64 = 0.03;
const RULED_OUT: f64 = 0.007;
const SHORT_CLAIM_TERMS: usize = 6;
pub struct Fault {
    pub reason: String,
    /// Whether it is a plain mismatch, rather than a lack of support.
    pub is_exact: bool,
}

/// Returns the most telling fault of `claim`, if it has any.
pub fn find(
    claim: &Statement,
    context: &Context,
    evidence: &Selection,
    reading: Reading,
) -> Option<Fault> {
    let exact = figures::mismatch(claim, context, evidence, reading)
        .or_else(|| unknown_address(claim, context))
        .or_else(|| unknown_name(claim, context))
        .or_else(|| reversal(claim, evidence, reading));
    let is_exact = exact.is_some();
    let reason = exact
        .or_else(|| other_subject(claim, context, evidence))
        .or_else(|| promise(claim, context, reading))
        .or_else(|| addition(claim, context, reading))
        .or_else(|| added_item(claim, context, reading))
        .or_else(|| not_implied(claim, reading))?;
    Some(Fault { reason, is_exact })
}

/// A link or an email address is right only to the letter.
fn unknown_address(claim: &Statement, context: &Context) -> Option<String> {
    let tokens = claim
        .text
        .split([' ', '(', ')', '<', '>', '[', ']', '"'])
        .map(|token| token.trim_matches(|c: char| !c.is_alphanumeric()));
    let mut addresses = tokens.filter(|token| {
        token.contains('.')
            && (token.contains('@') || token.contains("://") || token.starts_with("www."))
    });
    let is_known = |address: &str| {
        let address = address
            .rsplit("://")
            .next()
            .unwrap_or(address)
            .trim_start_matches("www.")
            .to_lowercase();
        context
            .units
            .iter()
            .any(|unit| unit.statement.text.to_lowercase().contains(&address))
    };
    addresses.find(|address| !is_known(address)).map(absent)
}

/// A proper noun, or a code such as "X200", that the context doesn't have.
fn unknown_name(claim: &Statement, context: &Context) -> Option<String> {
    let is_officer =
        |term: &Term| words::listed("ceo cfo cto coo", &term.stem) && context.knows("chief");
    let is_unknown = |term: &Term| term.is_key && !context.knows(&term.stem) && !is_officer(term);
    if let Some(code) = claim
        .terms
        .iter()
        .find(|term| term.stem.contains(|c: char| c.is_ascii_digit()) && is_unknown(term))
    {
        return Some(absent(claim.quote_terms(&[code])));
    }
    let names = claim.proper_nouns();
    // Capitals mean nothing in a title, nor in a label or the first word after it.
    let is_title = names.iter().map(Vec::len).sum::<usize>() * 10 > claim.words.len() * 7;
    let label = (1..claim.words.len().min(7))
        .find(|at| words::gap_before(&claim.text, &claim.words, *at).contains(':'));
    let is_new = |name: &&Vec<&Term>| {
        let is_spelled_out = name.len() > 1 && !context.holding(&initials(name)).is_empty();
        !is_title
            && !is_spelled_out
            && name
                .iter()
                .any(|term| term.at > label.unwrap_or(0) && is_unknown(term))
    };
    names
        .iter()
        .find(is_new)
        .map(|name| absent(claim.quote_terms(name)))
}

/// One side denies what the other affirms, in much the same words.
fn reversal(claim: &Statement, evidence: &Selection, reading: Reading) -> Option<String> {
    let nearest = &evidence.units().next()?.statement;
    let word = claim.cite(&negation::flipped(&claim.text, &evidence.premise())?);
    let denies = |statement: &Statement| !negation::find(&statement.text).is_empty();
    let same_words = |a: &Statement, b: &Statement| {
        a.key_terms()
            .all(|term| b.terms.iter().any(|other| other.stem == term.stem))
    };
    let is_mirror = denies(claim) != denies(nearest)
        && same_words(claim, nearest)
        && same_words(nearest, claim);
    (is_mirror || reading.is_contradiction()).then(|| {
        format!("The claim and the context disagree about \"{word}\": one of them denies it.")
    })
}

/// A made-up "free" or "unlimited" is the costliest kind of error.
fn promise(claim: &Statement, context: &Context, reading: Reading) -> Option<String> {
    let word = chatter::promises(&claim.words).find(|word| !context.knows(&word.stem()))?;
    (!reading.is_entailment()).then(|| absent(claim.cite(&word.span)))
}

/// The model finds that a returns policy entails free shipping. Shared words rule that out.
fn other_subject(claim: &Statement, context: &Context, evidence: &Selection) -> Option<String> {
    let terms: Vec<_> = claim.key_terms().collect();
    let is_anchored =
        claim.figures().next().is_some() || terms.iter().any(|term| context.knows(&term.stem));
    (!terms.is_empty() && !is_anchored && evidence.similarity < PARAPHRASE)
        .then(|| absent(claim.quote_terms(&terms)))
}

/// An invented detail is usually tacked on at the end of something true.
fn addition(claim: &Statement, context: &Context, reading: Reading) -> Option<String> {
    let is_adverb = |term: &&Term| claim.quote_terms(&[term]).ends_with("ly");
    let mut tail: Vec<_> = claim
        .key_terms()
        .rev()
        .skip_while(is_adverb)
        .take_while(|term| !context.knows(&term.stem))
        .collect();
    tail.reverse();
    (!tail.is_empty() && reading.entailment < NOT_ENTAILED && !reading.is_contradiction())
        .then(|| absent(claim.quote_terms(&tail)))
}

/// Or it is slipped into a list whose other items are right.
fn added_item(claim: &Statement, context: &Context, reading: Reading) -> Option<String> {
    let unknown: Vec<_> = claim
        .key_terms()
        .filter(|term| !context.knows(&term.stem))
        .collect();
    let after_comma = |at| words::gap_before(&claim.text, &claim.words, at).contains(',');
    let ends_item = |at| {
        after_comma(at)
            || claim
                .words
                .get(at)
                .is_some_and(|word: &words::Word| word.is_in("and or"))
    };
    let is_item = unknown.len() <= 2
        && unknown
            .first()
            .zip(unknown.last())
            .is_some_and(|(first, last)| {
                last.at - first.at < unknown.len()
                    && after_comma(first.at)
                    && ends_item(last.at + 1)
            });
    (is_item && reading.entailment < NOT_ENTAILED).then(|| absent(claim.quote_terms(&unknown)))
}

/// Familiar words can make a new claim. On a short one the model's flat no is reliable.
fn not_implied(claim: &Statement, reading: Reading) -> Option<String> {
    let is_short = claim.key_terms().count() + claim.figures().count() <= SHORT_CLAIM_TERMS;
    (is_short && reading.entailment < RULED_OUT).then(|| reading.objection().to_owned())
}

pub fn absent(words: &str) -> String {
    format!("The context doesn't mention \"{words}\".")
}
