//! Finds the runs of words that could be a name, by their capitals or by a cue.

use std::ops::Range;

use super::lists::{GIVEN_NAMES, GREETINGS, PARTICLES, TITLES};
use super::words::Word;
use crate::pii::labelled::{Labels, Meaning};

/// The words that a full name most often follows.
const LEADS: &str = "to for by from with under is was am m as ask tell";

pub struct Candidate {
    pub words: Range<usize>,
    /// It starts with a common given name.
    pub is_given: bool,
    /// A title, a greeting or a label such as "cardholder:" says that a name follows.
    pub is_announced: bool,
    pub has_title: bool,
    /// It follows a word such as "driver".
    pub has_role: bool,
}

pub fn find(words: &[Word], labels: &Labels) -> Vec<Candidate> {
    let is_plain = |word: &Word| !word.is_capitalised || word.is("i");
    let is_uncased = words.iter().skip(1).all(is_plain);
    let is_lower = is_uncased && words.first().is_some_and(is_plain);
    let (mut found, mut start) = (Vec::new(), 0);
    while let Some((before, rest @ [first, ..])) = words.split_at_checked(start) {
        let is_given =
            first.is_in(&GIVEN_NAMES) && !matches!(first.gap, [.., b'/' | b'_' | b'.' | b'-']);
        let length = length(rest, labels, is_given);
        // "Hi Priya, ..." ends there, and "Hi, Berlin has ..." goes on.
        let ends = rest.get(length).is_none_or(|next| !next.is_adjacent) && !first.gap_has(b".!?");
        let is_greeted = ends && before.last().is_some_and(|word| word.is_in(&GREETINGS));
        let has_title = matches!(first.gap, b" " | b"." | b". ") && ends_in_title(before);
        let is_field = labels.field(first.span.start) == Some(Meaning::Name);
        // "The tenant is responsible" names nobody.
        let is_called =
            first.gap_has(b":=|") || before.iter().rev().take(2).any(|word| word.is("name"));
        let is_announced =
            has_title || is_field && is_called || first.is_capitalised && (is_field || is_greeted);
        let is_shouted = first.is_capitalised && first.lower.len() > 3 && length > 1;
        // Where nothing has a capital, the lack of one says nothing.
        let is_led = is_uncased && before.last().is_some_and(|word| word.is(LEADS));
        let is_typed = length == 2 && (is_lower || is_led);
        let is_candidate = length > 0
            && (first.looks_like_name() || is_shouted || is_given || is_announced || is_typed);
        if is_candidate {
            let (words, has_role) = (start..start + length, has_role(first, labels));
            found.push(Candidate {
                words,
                is_given,
                is_announced,
                has_title,
                has_role,
            });
        }
        start += if is_candidate { length } else { 1 };
    }
    found
}

/// How many words the name that starts `words` takes. A German noun has a capital too, so a new
/// name starts after a role.
fn length(words: &[Word], labels: &Labels, is_given: bool) -> usize {
    let is_cased = words.first().is_some_and(|first| first.is_capitalised);
    let mut length = 0;
    for (at, word) in words.iter().enumerate().take(if is_cased { 6 } else { 2 }) {
        let is_part = word.is_unfamiliar && word.is_capitalised == is_cased && !word.is_in(&TITLES);
        let is_particle = at > 0 && word.is_in(&PARTICLES) && (is_given || word.is_capitalised);
        if at > 0 && (has_role(word, labels) || !word.is_adjacent) || !is_part && !is_particle {
            break;
        }
        length = if is_part { at + 1 } else { length };
    }
    length
}

fn has_role(word: &Word, labels: &Labels) -> bool {
    let label = labels.direct(word.span.start);
    matches!(label, Some(Meaning::Person | Meaning::Name))
}

/// "20 ms", "MS Teams" and "size M" end in none.
fn ends_in_title(words: &[Word]) -> bool {
    match words {
        [.., size, word] if word.is("m") && size.is("size taille talla grosse en i") => false,
        [.., word] if word.is("ms dr m") => {
            word.is_capitalised && word.is_all_capitals == word.is("m")
        }
        _ => words.last().is_some_and(|word| word.is_in(&TITLES)),
    }
}
