//! Finds the places where a text announces a name: "my name is", "Dear", "Mrs.", a signature.
//!
//! The tagger was trained on news and leans on capitals. A name at such a place is given its
//! capitals before tagging, and counts even if the tagger calls it a company or a town.

use std::ops::Range;

use super::vocabulary::GIVEN_NAMES;
use super::words::Word;

const TITLES: &str = "mr mrs ms mx dr prof";
const GREETINGS: &str = "hi hello hey dear thanks regards sincerely cheers";
const ROLES: &str = "customer client patient cardholder holder recipient sender passenger guest \
    employee tenant author owner user";
const OWNERS: &str = "my his her your their s full first last given family middle maiden";

/// The small words inside a surname.
pub const PARTICLES: &str = "van von de der den del della da di du la le bin al el";

const MAX_WORDS: usize = 3;

/// The words, by index, that the text presents as someone's name.
pub fn announced(words: &[Word]) -> Vec<Range<usize>> {
    let names = (0..words.len()).filter_map(|index| {
        let (before, rest) = words.split_at_checked(index)?;
        is_announced(before, rest).then(|| index..index + length(rest))
    });
    names.filter(|name| !name.is_empty()).collect()
}

/// The words, by index, of names that have lost their capitals or are all in capitals.
pub fn uncased(words: &[Word]) -> Vec<Range<usize>> {
    let names = words.iter().enumerate().filter_map(|(index, word)| {
        let rest = words.get(index..)?;
        let shouted = |word: &Word| word.is_all_capitals() && word.text.len() > 3;
        let is_pair = matches!(rest, [a, b, ..] if shouted(a) && shouted(b) && length(rest) > 1);
        let is_given = (!word.is_capitalised() || word.is_all_capitals()) && word.is(GIVEN_NAMES);
        // In "/users/john" or "john_doe" the word is part of an identifier.
        let in_prose = !matches!(word.gap, [.., b'/' | b'_' | b'.' | b'-']);
        (is_pair || is_given && in_prose).then(|| index..index + length(rest).min(2))
    });
    names.collect()
}

fn is_announced(before: &[Word], rest: &[Word]) -> bool {
    let Some(word) = rest.first() else {
        return false;
    };
    let is_field = word.gap.contains(&b':') || word.gap.contains(&b'=');
    let is_owner = |owner: &Word| owner.is(OWNERS) || owner.is(ROLES);
    let same_sentence = !word.gap.iter().any(|mark| b".!?".contains(mark));
    match before {
        [.., title] if title.is(TITLES) => {
            // "20 ms" and "MS Teams" hold no title.
            (title.is_capitalised() && !title.is_all_capitals() || !title.is("ms dr"))
                && matches!(word.gap, b" " | b"." | b". ")
        }
        [.., owner, name, verb] if name.is("name surname") && verb.is("is was s") => {
            is_owner(owner)
        }
        [.., owner, name] if name.is("name surname") && is_owner(owner) => is_field,
        [.., role] if role.is(ROLES) && is_field => {
            !role.is("user customer client") || is_quoted(word)
        }
        [.., greeting] if greeting.is(GREETINGS) && same_sentence => {
            // "Hi Priya, ..." and "Thanks, Tobias!" end there; "Hi, Berlin has ..." goes on.
            word.is_capitalised()
                && rest
                    .get(length(rest))
                    .is_none_or(|next| !next.is_adjacent())
        }
        _ => false,
    }
}

/// A JSON value, where "User: ..." would be a turn in a dialogue.
fn is_quoted(word: &Word) -> bool {
    word.gap.starts_with(b"\"")
}

/// How many words the name at the start of `rest` takes. They all share the first one's case.
fn length(rest: &[Word]) -> usize {
    let Some(first) = rest.first().filter(|first| first.is_unfamiliar()) else {
        return 0;
    };
    let later = rest.iter().skip(1).take(MAX_WORDS - 1).take_while(|word| {
        word.is_adjacent()
            && word.is_unfamiliar()
            && word.is_capitalised() == first.is_capitalised()
    });
    1 + later.count()
}
