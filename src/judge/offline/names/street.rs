//! The ways in which a street and its number are written.
//!
//! Most are known by a word such as "Street", "Rue" or "-straße". A street with no such word
//! needs a cue ("ship it to") and the tagger's view that it is a place.

use super::words::Word;

pub const UNITS: &str = "apt apartment suite ste flat unit floor box";

const STREETS: &str = "street st avenue ave road rd boulevard blvd lane ln terrace crescent \
    parkway pkwy highway hwy mews";

/// Also ordinary nouns: "2 TB Hard Drive", "1 Easy Way".
const MAYBE_STREETS: &str = "drive dr way court ct place pl close square sq circle cir trail row \
    walk loop alley plaza gardens grove hill park heights ridge quay parade broadway";

const PREFIXES: &str = "rue avenue boulevard chemin allee impasse via viale piazza corso calle \
    avenida avda paseo plaza carrer rua praca ul ulica jalan";

/// As folded: "straße" reads "strase", and "vägen" reads "vagen".
const ENDINGS: &str = "strase strasse str gasse platz allee damm weg straat laan gracht plein \
    vej gade vagen gatan veien vegen katu utca";

const CUES: &str = "address addresses live lives lived living resides located moved moving \
    deliver delivered delivery ship shipped shipping send sent mail mailed";

/// After a number, these make it a measure or a time.
const MEASURES: &str = "am pm minute minutes min hour hours day days week weeks mile miles km \
    block blocks lane way star tb gb percent of the a an and or to in on at by for from is are";

const MAX_NAME_WORDS: usize = 4;

/// A place in the text where a street might start. Each rule gives the street's length in words.
pub struct Spot<'a> {
    pub before: &'a [Word<'a>],
    pub rest: &'a [Word<'a>],
    /// For each word of `rest`, whether the tagger takes it for a place.
    pub is_place: &'a [bool],
}

impl Spot<'_> {
    pub fn street(&self) -> Option<usize> {
        let after_number = match self.rest {
            [number, after @ ..] if is_house_number(number) => after,
            _ => return self.name_then_number().or_else(|| self.unnumbered()),
        };
        if self
            .before
            .last()
            .is_some_and(|word| word.is("in since by top"))
        {
            return None;
        }
        let name = prefixed_name(after_number)
            .or_else(|| self.name_and_type(after_number))
            .or_else(|| self.bare_name(after_number));
        Some(1 + name?)
    }

    fn is_cued(&self) -> bool {
        self.before.iter().rev().take(6).any(|word| word.is(CUES))
    }

    fn is_place(&self, offset: usize) -> bool {
        self.is_place.get(offset) == Some(&true)
    }

    /// "Larkspur Lane", after a number.
    fn name_and_type(&self, words: &[Word]) -> Option<usize> {
        let cased = words
            .first()
            .is_some_and(|word| word.is_capitalised() || is_ordinal(word));
        let introduced = self.is_cued() || self.before.last().is_some_and(|word| word.is("at to"));
        let is_type = |offset: &usize| {
            let Some([word, later @ ..]) = words.get(*offset..) else {
                return false;
            };
            let has_town = later.first().is_some_and(|next| {
                next.is(UNITS) || next.gap.contains(&b',') && next.looks_like_name()
            });
            let has_noun = later.first().is_some_and(|next| {
                next.is_adjacent() && next.is_unfamiliar() && !next.is_capitalised()
            });
            let is_plain = *offset == 1 && word.is("street st avenue ave rd blvd");
            let is_likely = introduced && !has_noun || has_town || self.is_place(offset + 1);
            follows(word)
                && (word.is(STREETS) && (cased || introduced || is_plain)
                    || word.is(MAYBE_STREETS) && cased && is_likely)
        };
        Some((1..=name_length(words)).find(is_type)? + 1)
    }

    /// "Broadmead", after a number, if a unit follows or a cue and the tagger agree.
    fn bare_name(&self, words: &[Word]) -> Option<usize> {
        let name = Some(name_length(words)).filter(|&length| length > 0)?;
        let numbered = words
            .get(name)
            .is_some_and(|word| word.is_adjacent() && is_house_number(word));
        let length = name + usize::from(numbered);
        let later = words.get(length..)?;
        let has_unit = words.first()?.is_capitalised()
            && matches!(later, [unit, number, ..] if unit.is(UNITS) && number.has_digit());
        (has_unit || self.is_cued() && self.is_place(1) && ends_line(later)).then_some(length)
    }

    /// "Lindenstraße 27", "Calle Mayor 5", "PO Box 12" and, after a cue, "Kaivokuja 3,".
    fn name_then_number(&self) -> Option<usize> {
        let (first, after) = self.rest.split_first()?;
        let joined = |word: &&Word| {
            follows(word) || word.gap == b"." || word.gap == b", " && word.has_digit()
        };
        let length = after
            .iter()
            .take(MAX_NAME_WORDS + 1)
            .take_while(joined)
            .position(Word::has_digit)?;
        let (name, later) = after.split_at_checked(length)?;
        let (number, later) = later
            .split_first()
            .filter(|(word, _)| is_house_number(word))?;
        let is_street = match name {
            [.., last] if last.is("box") => first.is("po psc") || first.is("p") && name.len() == 2,
            [service] if first.is("apo fpo dpo") => service.is("aa ae ap"),
            [] if has_street_ending(first) => true,
            [last] if last.is(ENDINGS) => first.looks_like_name(),
            [.., last] if first.is(PREFIXES) && last.is_capitalised() => {
                !first.is("via") || first.is_capitalised() && ends_line(later)
            }
            _ => {
                let has_town = later.first().is_some_and(|next| {
                    next.is(UNITS) || next.gap == b", " || next.gap.contains(&b'\n')
                });
                let is_named = first.looks_like_name() && name.iter().all(Word::looks_like_name);
                is_named && number.is_adjacent() && has_town && self.is_place(0) && self.is_cued()
            }
        };
        is_street.then_some(length + 2)
    }

    /// "lives on Larkspur Lane" and "the corner of Elm Street and Park Road".
    fn unnumbered(&self) -> Option<usize> {
        let is_corner = match self.before {
            [.., noun, of] if noun.is("corner") && of.is("of") => true,
            [.., verb, on] if verb.is("live lives lived living resides") && on.is("on at in") => {
                false
            }
            _ => return None,
        };
        let is_part = |word: &&Word| {
            let is_link = word.is(PREFIXES) || is_corner && word.is("and");
            follows(word) && (word.is_capitalised() || word.has_digit() || is_link)
        };
        let name: Vec<_> = self
            .rest
            .iter()
            .take(2 * MAX_NAME_WORDS + 1)
            .take_while(is_part)
            .collect();
        let last = name
            .iter()
            .rposition(|word| word.is(STREETS) || is_corner && word.is(MAYBE_STREETS))?;
        (last > 0).then_some(last + 1)
    }
}

/// "48", "221B" and "1600", but not the end of a price, a time or a decimal.
pub fn is_house_number(word: &Word) -> bool {
    let digits = word
        .text
        .iter()
        .take_while(|byte| byte.is_ascii_digit())
        .count();
    (1..=5).contains(&digits)
        && word.text.len() <= digits + 1
        && !matches!(word.gap, [.., b'$'] | [b':' | b'.' | b','])
}

/// "rue de Rivoli", after a number.
fn prefixed_name(words: &[Word]) -> Option<usize> {
    let (prefix, name) = words.split_first()?;
    if !prefix.is(PREFIXES) || prefix.is("via") || !matches!(prefix.gap, b" " | b", ") {
        return None;
    }
    let links = name
        .iter()
        .take(3)
        .take_while(|word| !word.is_capitalised() && word.text.len() <= 3)
        .count();
    let first = name.get(links)?;
    (first.is_capitalised() && matches!(first.gap, b" " | b"'")).then_some(links + 2)
}

/// How many of the words after a number could be a street's name. They share one case.
fn name_length(words: &[Word]) -> usize {
    let Some(first) = words
        .first()
        .filter(|first| first.is_adjacent() && !first.is(MEASURES))
    else {
        return 0;
    };
    let mut after_initial = false;
    let is_part = |word: &&Word| {
        let joined = word.is_adjacent() || after_initial && follows(word);
        after_initial = word.text.len() <= 2;
        let same_case = word.is_capitalised() == first.is_capitalised() && !word.has_digit();
        let is_measure = !word.is_capitalised() && word.is(MEASURES);
        joined && (same_case || is_ordinal(word)) && !word.is(UNITS) && !is_measure
    };
    words
        .iter()
        .take(MAX_NAME_WORDS)
        .take_while(is_part)
        .count()
}

fn has_street_ending(word: &Word) -> bool {
    let lower = word.text.to_ascii_lowercase();
    !word.is("str brigade renegade")
        && ENDINGS
            .split(' ')
            .any(|ending| lower.ends_with(ending.as_bytes()))
}

fn is_ordinal(word: &Word) -> bool {
    word.has_digit()
        && [b"st", b"nd", b"rd", b"th"]
            .iter()
            .any(|end| word.text.ends_with(*end))
}

/// Whether the word follows on the same line, perhaps after an abbreviation's dot.
fn follows(word: &Word) -> bool {
    word.is_adjacent() || word.gap == b". "
}

/// Whether the text stops before `later`, or goes on with another part of an address.
fn ends_line(later: &[Word]) -> bool {
    later.first().is_none_or(|next| {
        next.is(UNITS)
            || !next.is_adjacent() && !matches!(next.gap, b":" | b"." | b"," | b"-" | b"% ")
    })
}
