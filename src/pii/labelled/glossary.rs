//! Reads a text as terms: the labels and small words of six languages, and all that lies between.
//!
//! In `glossary.txt`, a hyphen stands for a space, dash, underscore, dot or apostrophe, or for
//! nothing, so `date-of-birth` is also `dateOfBirth`. Case and accents don't matter.

use std::ops::Range;
use std::sync::LazyLock;

use super::trie::{ROOT, Trie};
use crate::pii::canonical::lower;
use crate::pii::fold::{self, is_unspaced};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd)]
pub enum Meaning {
    Phone,
    Card,
    Id,
    /// A medical record or a health insurance.
    Health,
    /// Of a vehicle.
    Plate,
    Passport,
    Licence,
    Password,
    Pin,
    Birth,
    Bank,
    /// A bank's only if the text has a [`Meaning::Routing`] code too.
    Account,
    Routing,
    Name,
    Address,
    /// A role, which a name or a phone number may follow.
    Person,
    Product,
    /// An order, an invoice or the like.
    Thing,
    /// A verb or mark that joins a label to its value.
    Is,
    At,
    Of,
    Filler,
    And,
    Month,
    Unit,
    Word,
    /// A word with a digit.
    Value,
    /// The end of a clause.
    Stop,
}

impl Meaning {
    pub fn is_label(self) -> bool {
        self <= Self::Thing
    }

    pub fn is_personal(self) -> bool {
        self <= Self::Address
    }

    pub fn is_harmless(self) -> bool {
        matches!(self, Self::Product | Self::Thing)
    }
}

pub struct Term {
    /// In the folded text.
    pub span: Range<usize>,
    pub meaning: Meaning,
}

/// A German compound means what its end does, if that is no shorter: "Kunden*passwort*".
const COMPOUND_END: Range<usize> = 7..26;

static ENTRIES: LazyLock<Trie<Meaning>> = LazyLock::new(|| {
    use Meaning::*;
    let meanings = [
        Phone, Card, Id, Health, Plate, Passport, Licence, Password, Pin, Birth, Bank, Account,
        Routing, Name, Person, Address, Product, Thing, Is, At, Of, Filler, And, Month, Unit,
    ];
    let (mut entries, mut section) = (Trie::new(), Word);
    for entry in include_str!("glossary.txt").split_whitespace() {
        let opens = |meaning: &Meaning| entry.eq_ignore_ascii_case(&format!("[{meaning:?}]"));
        if entry.starts_with('[') {
            section = meanings.into_iter().find(opens).unwrap_or(Word);
            continue;
        }
        // Folding is slow, and changes none of these.
        let key: String = match entry.bytes().all(|c| matches!(c, b'a'..=b'z' | b'-')) {
            true => entry.into(),
            false => fold::chars(entry).map(|(c, _)| lower(c)).collect(),
        };
        let is_noun = section.is_label() && key.len() > 3;
        let joined = key.contains('-').then(|| key.replace('-', ""));
        for key in joined.iter().chain([&key]) {
            let end = entries.insert(ROOT, key, section);
            for ending in ["s", "n"].into_iter().filter(|_| is_noun) {
                entries.insert(end, ending, section);
            }
        }
    }
    entries
});

/// `chars` are those of the folded text.
pub fn terms(chars: &[char]) -> Vec<Term> {
    let (mut terms, mut at) = (Vec::<Term>::new(), 0);
    while let Some(&c) = chars.get(at) {
        let start = at;
        at += 1;
        if !c.is_alphanumeric() {
            let marks = mark(chars, start, &terms);
            terms.extend(marks.iter().map(|&meaning| Term {
                span: start..at,
                meaning,
            }));
            continue;
        }
        let meaning;
        (at, meaning) = entry_at(chars, start).unwrap_or_else(|| unlisted(chars, start));
        let runs_on = |last: &&mut Term| {
            is_unspaced(c)
                && last.span.end == start
                && [last.meaning, meaning] == [Meaning::Word; 2]
        };
        match terms.last_mut().filter(runs_on) {
            Some(last) => last.span.end = at,
            None => terms.push(Term {
                span: start..at,
                meaning,
            }),
        }
    }
    terms
}

/// The end and meaning of the longest entry that starts at `start`.
fn entry_at(chars: &[char], start: usize) -> Option<(usize, Meaning)> {
    let (mut place, mut longest) = (ROOT, None);
    for (at, &c) in chars.iter().enumerate().skip(start) {
        let c = if " _'./".contains(c) { '-' } else { lower(c) };
        let Some(next) = ENTRIES.after(place, c) else {
            break;
        };
        place = next;
        if let Some(meaning) = ENTRIES.value(place).filter(|_| ends_word(chars, at + 1)) {
            longest = Some((at + 1, meaning));
        }
    }
    longest
}

fn unlisted(chars: &[char], start: usize) -> (usize, Meaning) {
    let end = (start + 1..chars.len()).find(|&at| ends_word(chars, at));
    let end = end.unwrap_or(chars.len());
    if chars
        .get(start..end)
        .unwrap_or_default()
        .iter()
        .any(char::is_ascii_digit)
    {
        return (end, Meaning::Value);
    }
    let lengths = COMPOUND_END.rev().filter(|length| start + length < end);
    let mut ends = lengths.filter_map(|length| entry_at(chars, end - length));
    ends.find(|(_, meaning)| meaning.is_label())
        .unwrap_or((end, Meaning::Word))
}

fn ends_word(chars: &[char], at: usize) -> bool {
    let Some(&[last, next]) = chars.get(at - 1..=at) else {
        return true;
    };
    !next.is_alphanumeric()
        || is_unspaced(last)
        || is_unspaced(next)
        || last.is_lowercase() && next.is_uppercase()
}

fn mark(chars: &[char], at: usize, terms: &[Term]) -> &'static [Meaning] {
    use Meaning::{Filler, Is, Stop};
    let Some((last, earlier)) = terms.split_last() else {
        return &[];
    };
    let ends_line = |term: &Term| chars.get(term.span.start) == Some(&'\n');
    let next = |offset: usize| chars.get(at + offset).copied().unwrap_or(' ');
    let word = chars
        .iter()
        .take(at)
        .rev()
        .take_while(|c| c.is_alphanumeric());
    let is_short = word.take(5).count()
        <= if next(2).is_ascii_digit() {
            4
        } else {
            2 + usize::from(last.meaning.is_label())
        };
    match next(0) {
        ':' | '=' => &[Is],
        // A row may be a label and its value.
        '|' if last.meaning.is_label() || last.meaning == Filler => &[Is],
        // A label alone on its line heads the next.
        '\n' if last.meaning.is_label() && earlier.last().is_none_or(ends_line) => &[Is],
        '\n' if last.meaning == Is && chars.get(last.span.start) != Some(&'|') => &[],
        '.' if is_short || !next(1).is_whitespace() => &[],
        '.' | ',' | ';' | '!' | '?' | '|' | '\n' | '。' | '、' if last.meaning != Stop => &[Stop],
        _ => &[],
    }
}
