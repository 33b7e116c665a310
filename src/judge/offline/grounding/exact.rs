//! The exact checks, any one of which fails a claim whatever the model thinks.

use super::context::Context;
use super::evidence::Selection;
use super::figures;
use super::statement::{Statement, Term};
use crate::text::{negation, words};

/// What is wrong with a number, a name or a denial of `claim`, if anything is.
pub fn fault(claim: &Statement, context: &Context, evidence: &Selection) -> Option<String> {
    figures::mismatch(claim, context, evidence)
        .or_else(|| unknown_name(claim, context))
        .or_else(|| reversal(claim, evidence))
}

/// A link or an email address is right only to the letter.
pub fn unknown_address(claim: &Statement, links: &[String], context: &Context) -> Option<String> {
    let written = links.iter().map(|link| link.trim_start_matches("mailto:"));
    let mut addresses = words::addresses(&claim.text).chain(written.flat_map(words::addresses));
    let is_known = |address: &str| {
        let address = address
            .rsplit("://")
            .next()
            .unwrap_or(address)
            .trim_start_matches("www.")
            .to_lowercase();
        context.passages.iter().any(|passage| {
            passage
                .to_lowercase()
                .replace("\\/", "/")
                .contains(&address)
        })
    };
    addresses.find(|address| !is_known(address)).map(absent)
}

/// A proper noun, or a code such as "X200", that the context doesn't have.
fn unknown_name(claim: &Statement, context: &Context) -> Option<String> {
    let has_alias = |name: &[&Term]| context.forms.has_alias(claim.quote_name(name));
    let is_unknown = |term: &Term| !context.knows(&term.stem) && !has_alias(&[term]);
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
    let after = |at: usize, marks: &[char]| {
        at == 0 || words::gap_before(&claim.text, &claim.words, at).contains(marks)
    };
    let labels_end = (1..claim.words.len())
        .rfind(|&at| after(at, &[':']))
        .unwrap_or(0);
    // Nor do they in "OK" or "Wi-Fi".
    let is_meant = |term: &Term| {
        term.stem.len() > 2 && term.at > labels_end && !after(term.at, &['.', '?', '!', '"', '“'])
    };
    let is_new = |name: &&Vec<&Term>| {
        !is_title && name.iter().any(|term| is_meant(term) && is_unknown(term)) && !has_alias(name)
    };
    names
        .iter()
        .find(is_new)
        .map(|name| absent(claim.quote_terms(name)))
}

/// One side denies what the other affirms, in much the same words.
fn reversal(claim: &Statement, evidence: &Selection) -> Option<String> {
    let nearest = evidence.source()?;
    let word = claim.cite(&negation::flipped(&claim.text, &evidence.premise())?);
    let denies = |statement: &Statement| !negation::find(&statement.text).is_empty();
    let same_words = |a: &Statement, b: &Statement| a.terms.iter().all(|term| b.has(term));
    let is_mirror = claim.terms.len() > 1
        && denies(claim) != denies(nearest)
        && same_words(claim, nearest)
        && same_words(nearest, claim);
    is_mirror.then(|| {
        format!("The claim and the context disagree about \"{word}\": one of them denies it.")
    })
}

pub fn absent(words: &str) -> String {
    format!("The context doesn't mention \"{words}\".")
}
