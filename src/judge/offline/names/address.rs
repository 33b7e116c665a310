//! Street addresses: a street, with the unit, town and postcode around it.

use std::ops::Range;

use super::street::{Spot, UNITS, is_house_number};
use super::words::{self, Word};
use crate::host::Entity;

const MAX_LATER_WORDS: usize = 12;

/// The words, by index, of each address, in order and without overlaps.
pub fn find(words: &[Word], entities: &[Entity]) -> Vec<Range<usize>> {
    let mut places = vec![false; words.len()];
    for entity in entities.iter().filter(|entity| entity.label == "LOC") {
        let tagged = words::within(words, &(entity.start..entity.end));
        places.get_mut(tagged).unwrap_or_default().fill(true);
    }
    let mut found: Vec<Range<usize>> = Vec::new();
    let mut index = 0;
    while let Some((before, rest @ [_, ..])) = words.split_at_checked(index) {
        let is_place = places.get(index..).unwrap_or_default();
        let spot = Spot {
            before,
            rest,
            is_place,
        };
        let Some(length) = spot.street() else {
            index += 1;
            continue;
        };
        let taken = found.last().map_or(0, |last| last.end);
        let start = (index - earlier_words(before, rest)).max(taken);
        index += length + later_words(rest.get(length - 1..).unwrap_or_default());
        found.push(start..index);
    }
    found
}

/// How many words before the street belong to it, as in "Flat 4, 12 High Street".
fn earlier_words(before: &[Word], rest: &[Word]) -> usize {
    let joined = rest
        .first()
        .is_some_and(|first| matches!(first.gap, b" " | b", " | b"-" | b"/"));
    match before {
        [.., unit, number] if joined && unit.is(UNITS) && number.has_digit() => 2,
        [.., number] if joined && is_house_number(number) => 1,
        _ => 0,
    }
}

/// How many words after `street_end[0]` give the unit, town, postcode and country.
fn later_words(street_end: &[Word]) -> usize {
    let pairs = street_end
        .iter()
        .zip(street_end.iter().skip(1))
        .take(MAX_LATER_WORDS);
    let belongs = |(previous, word): &(&Word, &Word)| {
        let abbreviated = previous.is(UNITS)
            || previous.is("ul")
            || previous.is("st ave rd blvd") && word.gap.contains(&b',');
        let gap = word
            .gap
            .strip_prefix(b".")
            .filter(|_| abbreviated)
            .unwrap_or(word.gap);
        let joined = gap.iter().all(|mark| b" ,\n#-".contains(mark))
            && gap.iter().filter(|&&mark| mark == b'\n').count() < 2;
        let is_number = word.has_digit()
            && (word.text.len() >= 3
                || previous.is(UNITS)
                || word.gap.contains(&b'#')
                || word.text.iter().any(u8::is_ascii_uppercase));
        let is_town = word.is_capitalised()
            && (word.is_unfamiliar()
                || word.is("new city")
                || word.is_all_capitals() && word.text.len() == 2);
        joined && (is_number || is_town || word.is(UNITS))
    };
    pairs.take_while(belongs).count()
}
