//! Street addresses: a street and its number, with the unit, town and postcode around them.
//!
//! Most are known by a word such as "Street", "Rue" or "-straße", and others by a unit, a
//! postcode or a label.

use super::lists::{MAYBE_STREETS, MEASURES, STREET_ENDINGS, STREET_PREFIXES, STREETS, UNITS};
use super::words::{self, Word};
use crate::pii::labelled::{Labels, Meaning};
use crate::pii::{Detection, Kind};

const MAX_STREET_WORDS: usize = 5;
const MAX_LATER_WORDS: usize = 12;

/// In order.
pub fn find(words: &[Word], labels: &Labels) -> Vec<Detection> {
    let (mut found, mut index) = (Vec::new(), 0);
    while let Some((before, [first, after @ ..])) = words.split_at_checked(index) {
        let label = labels.of(first.span.start).map(|label| label.meaning);
        let is_cued = label == Some(Meaning::Address);
        let follows = |words| before.last().is_some_and(|word| word.is(words));
        let is_place = is_cued || follows("at to au");
        let is_home = matches!(before, [.., verb, _] if verb.is("live lives lived living resides"));
        let street = (1..=MAX_STREET_WORDS.min(after.len())).find(|&length| {
            let (name, later) = after.split_at(length);
            match name.last() {
                _ if is_house_number(first) && follows("in since by top") => false,
                _ if is_house_number(first) => follows_number(name, later, is_place, is_cued),
                Some(last) if is_home && last.is_in(&STREETS) => first.is_capitalised,
                _ => precedes_number(first, name, later, is_cued),
            }
        });
        // "Flat 4, 12 High Street"
        let start = index - 2 * usize::from(has_unit(words.get(index.wrapping_sub(2)..index)));
        index += 1 + street.map_or(0, |length| length + later_words(words, index + length));
        let span = street.and_then(|_| words::span_of(words, &(start..index)));
        found.extend(span.map(|span| Kind::Address.at(span)));
    }
    found
}

/// "Larkspur Lane" or "rue de Rivoli", after a number.
fn follows_number(name: &[Word], later: &[Word], is_place: bool, is_cued: bool) -> bool {
    let (Some(first), Some(last)) = (name.first(), name.last()) else {
        return false;
    };
    let is_part = |word: &Word| follows(word) && (word.is_capitalised || !word.is_in(&MEASURES));
    let is_named = name
        .iter()
        .all(|word| word.is_capitalised || word.has_digit && word.lower.len() > 2);
    let next = later.first();
    let ends = next.is_none_or(|next| !next.is_adjacent);
    let has_town = next.is_some_and(|next| next.gap_has(b",") && next.looks_like_name());
    let has_noun = !ends && next.is_some_and(|next| next.is_unfamiliar);
    let is_street = match name.len() {
        2.. if first.is_in(&STREET_PREFIXES) && !first.is("via") => last.is_capitalised,
        2.. if is_place && first.is("place route cours") => last.is_capitalised,
        _ if !first.is_adjacent || first.is_in(&MEASURES) => false,
        _ if is_named && has_unit(Some(later)) => true,
        _ if last.is_capitalised && has_postcode(later) => true,
        2 if last.is("street st avenue ave rd") => true,
        2.. if last.is_in(&STREETS) => is_named || is_place,
        2.. if last.is_in(&MAYBE_STREETS) => is_named && (has_town || is_place && !has_noun),
        _ => is_cued && is_named && ends && name.iter().any(Word::looks_like_name),
    };
    is_street && matches!(first.gap, b" " | b", ") && name.iter().skip(1).all(is_part)
}

/// "Lindenstraße 27", "Calle Mayor 5", "PO Box 12" or "Am Markt 5", of which `first` is the start.
fn precedes_number(first: &Word, rest: &[Word], later: &[Word], is_cued: bool) -> bool {
    let [name @ .., number] = rest else {
        return false;
    };
    let is_part = |word: &Word| !word.has_digit && (follows(word) || word.gap == b".");
    let ends = later.first().is_some_and(|next| next.gap_has(b",\n"));
    let is_named = first.is_capitalised && name.iter().all(|word| word.is_capitalised);
    let is_street = || match name {
        [.., last] if last.is("box") => first.is("po psc p"),
        [service] if first.is("apo fpo dpo") => service.is("aa ae ap"),
        [] if first.ends_in(&STREET_ENDINGS) => first.looks_like_name() || first.lower.len() > 8,
        [last] if last.is_in(&STREET_ENDINGS) => first.looks_like_name(),
        [.., last] if first.is_in(&STREET_PREFIXES) => {
            last.is_capitalised && (!first.is("via") || is_named)
        }
        _ if !is_named || !name.iter().chain([first]).any(Word::looks_like_name) => false,
        _ => has_postcode(later) || is_cued && ends,
    };
    let is_joined = follows(number) || number.gap == b", ";
    is_house_number(number) && is_joined && name.iter().all(is_part) && is_street()
}

fn has_unit(words: Option<&[Word]>) -> bool {
    matches!(words, Some([unit, number, ..]) if unit.is_in(&UNITS) && number.has_digit)
}

/// ", 10969 Berlin", ", Tulsa, OK 74103" or ", Leeds LS1 4AP".
fn has_postcode(words: &[Word]) -> bool {
    match words {
        [first, ..] if !first.gap_has(b",\n") => false,
        [code, town, ..] if is_house_number(code) => {
            code.lower.len() >= 4 && town.is_adjacent && town.looks_like_name()
        }
        [town, rest @ ..] => town.is_capitalised && rest.windows(2).take(3).any(is_code),
        [] => false,
    }
}

/// "OK 74103" or "LS1 4AP".
fn is_code(pair: &[Word]) -> bool {
    let [area, code] = pair else {
        return false;
    };
    let fits = match code.lower.as_bytes() {
        [_, _, _, _, _] => area.lower.len() == 2 && is_house_number(code),
        [b'0'..=b'9', b'a'..=b'z', b'a'..=b'z'] => area.has_digit,
        _ => false,
    };
    fits && area.is_capitalised && area.is_all_capitals && code.is_all_capitals
}

/// How many words after the one at `street_end` give the unit, town, postcode and country.
fn later_words(words: &[Word], street_end: usize) -> usize {
    let rest = words.iter().skip(street_end).take(MAX_LATER_WORDS);
    let belongs = |(previous, word): &(&Word, &Word)| {
        let after_unit = previous.is_in(&UNITS);
        let is_short = after_unit || word.gap.starts_with(b".,");
        let is_joint = |mark: &u8| b" ,\n#-".contains(mark) || is_short && *mark == b'.';
        let is_joined = word.gap.iter().all(is_joint) && !word.gap.ends_with(b"\n\n");
        let is_number = word.has_digit && (word.lower.len() > 2 || after_unit);
        let is_town = word.is_unfamiliar || word.is_all_capitals || word.is("new city");
        is_joined && (is_number || word.is_capitalised && is_town || word.is_in(&UNITS))
    };
    rest.clone().zip(rest.skip(1)).take_while(belongs).count()
}

/// "48", "221B" and "1600", but not the end of a price, a time or a decimal.
fn is_house_number(word: &Word) -> bool {
    let digits = word.lower.bytes().take_while(u8::is_ascii_digit).count();
    let is_whole = !matches!(word.gap, [.., b'$'] | [b':' | b'.' | b',']);
    (1..=5).contains(&digits) && word.lower.len() <= digits + 1 && is_whole
}

/// Whether the word follows on the same line, perhaps after an abbreviation's dot.
fn follows(word: &Word) -> bool {
    word.is_adjacent || matches!(word.gap, b". " | b"'")
}
