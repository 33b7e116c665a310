//! Finds what a text denies.
//!
//! Entailment models overlook a "not" in otherwise equal sentences often enough
//! that it is checked by rule as well.

use std::collections::HashMap;
use std::ops::Range;

use super::words::{self, Word};

const CUES: &str = include_str!("lists/denials.txt");
/// Phrases that start with a cue and deny nothing that follows.
const IDIOMS: &str = include_str!("lists/false-denials.txt");
const SCOPE_ENDS: &str = include_str!("lists/clause-openers.txt");

/// A denial: the word that makes it, and the rest of its clause.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Negation {
    pub cue: Range<usize>,
    pub scope: Range<usize>,
}

/// Returns the denials in `text`, in order. The "No" of "No, it is" is not one.
pub fn find(text: &str) -> Vec<Negation> {
    let words = words::split(text);
    let mut found: Vec<Negation> = Vec::new();
    let mut open = false;
    for (at, word) in words.iter().enumerate() {
        open &= !ends_scope(text, &words, at);
        if is_cue(text, &words, at) {
            let scope = word.span.end..word.span.end;
            found.push(Negation {
                cue: word.span.clone(),
                scope,
            });
            open = true;
        } else if let Some(negation) = found.last_mut().filter(|_| open) {
            negation.scope.end = word.span.end;
        }
    }
    found
}

/// Returns a word of `a` that both texts use, and that one denies outright
/// while the other only ever affirms it, in a clause that denies nothing.
pub fn flipped(a: &str, b: &str) -> Option<Range<usize>> {
    let (ours, theirs) = (stances(a), stances(b));
    let flips = ours.iter().filter(|(stem, ours)| {
        theirs
            .get(*stem)
            .is_some_and(|theirs| ours.denies(theirs) || theirs.denies(ours))
    });
    flips
        .map(|(_, stance)| stance.span.clone())
        .min_by_key(|span| span.start)
}

/// How a text uses one word, over all the places where it occurs.
#[derive(Default)]
struct Stance {
    span: Range<usize>,
    /// It is the first content word after a cue.
    denied: bool,
    in_negative_clause: bool,
    in_positive_clause: bool,
}

impl Stance {
    fn denies(&self, other: &Stance) -> bool {
        self.denied && !self.in_positive_clause && !other.in_negative_clause
    }
}

fn stances(text: &str) -> HashMap<String, Stance> {
    let words = words::split(text);
    let places: Vec<_> = words.iter().enumerate().collect();
    let mut stances: HashMap<String, Stance> = HashMap::new();
    for clause in places.chunk_by(|_, (at, _)| !ends_scope(text, &words, *at)) {
        let negative = clause.iter().any(|(at, _)| is_cue(text, &words, *at));
        let mut denying = false;
        for (at, word) in clause {
            if is_cue(text, &words, *at) {
                denying = true;
            } else if word.is_content() {
                let stance = stances.entry(word.stem()).or_default();
                stance.span = word.span.clone();
                stance.denied |= std::mem::take(&mut denying);
                stance.in_negative_clause |= negative;
                stance.in_positive_clause |= !negative;
            }
        }
    }
    stances
}

fn is_cue(text: &str, words: &[Word], at: usize) -> bool {
    let rest = words::from(words, at);
    rest.first().is_some_and(|word| {
        let stands_alone =
            word.text == "no" && !words::gap_before(text, words, at + 1).trim().is_empty();
        (word.is_in(CUES) || word.text.ends_with("n't"))
            && !stands_alone
            && words::starts_with(rest, IDIOMS).is_none()
    })
}

fn ends_scope(text: &str, words: &[Word], at: usize) -> bool {
    words::gap_before(text, words, at).contains([',', '.', ';', ':', '!', '?', '(', ')', '—', '|'])
        || words.get(at).is_some_and(|word| word.is_in(SCOPE_ENDS))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn flip<'a>(a: &'a str, b: &str) -> Option<&'a str> {
        flipped(a, b).map(|span| words::slice(a, &span))
    }

    #[test]
    fn a_scope_ends_with_its_clause() {
        let text = "No, we don’t ship abroad, but not only that.";
        let scopes: Vec<_> = find(text)
            .iter()
            .map(|found| words::slice(text, &found.scope))
            .collect();
        assert_eq!(scopes, [" ship abroad"]);
    }

    #[test]
    fn finds_a_flip_in_either_direction() {
        assert_eq!(
            flip("Returns are not accepted.", "We accept returns."),
            Some("accepted")
        );
        assert_eq!(
            flip("There is a restocking fee.", "No restocking fee."),
            Some("restocking")
        );
    }

    #[test]
    fn the_same_denial_in_other_words_is_no_flip() {
        assert_eq!(
            flip("Damage isn't covered.", "We do not cover damage."),
            None
        );
        assert_eq!(flip("A fee is never charged.", "No fee is charged."), None);
        assert_eq!(
            flip(
                "Damage isn't covered.",
                "It covers defects. It doesn't cover damage."
            ),
            None
        );
    }
}
