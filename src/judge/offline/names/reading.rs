//! Prepares a text for the tagger, and turns its entities into names and addresses.

use std::ops::Range;

use super::words::{self, Word};
use super::{address, cues, people};
use crate::host::Entity;
use crate::pii::{Folded, Kind, OPAQUE};

/// An address is found by rule, and a rule has no measure of doubt.
const ADDRESS_PROBABILITY: f64 = 0.95;

/// A name or an address, by its bytes in the original text.
pub struct Mention {
    pub kind: Kind,
    pub span: Range<usize>,
    pub probability: f64,
}

/// A folded text split into words. Folded text is ASCII, so a change of case moves no offset.
pub struct Reading<'a> {
    folded: &'a Folded,
    words: Vec<Word<'a>>,
    announced: Vec<Range<usize>>,
}

impl<'a> Reading<'a> {
    pub fn new(folded: &'a Folded) -> Self {
        let words = words::split(folded.bytes());
        Self {
            folded,
            announced: cues::announced(&words),
            words,
        }
    }

    /// The text to tag, or `None` if it cannot hold a name.
    pub fn for_tagger(&self) -> Option<String> {
        let uncased = cues::uncased(&self.words);
        let likely = self.announced.iter().chain(&uncased);
        let likely: Vec<_> = likely
            .filter_map(|name| self.words.get(name.clone()))
            .flatten()
            .collect();
        if likely.is_empty() && !self.words.iter().any(Word::looks_like_name) {
            return None;
        }
        let mut text = self.folded.bytes().to_vec();
        for word in likely.into_iter().filter(|word| !word.looks_like_name()) {
            if let Some([first, rest @ ..]) = text.get_mut(word.span.clone()) {
                first.make_ascii_uppercase();
                rest.make_ascii_lowercase();
            }
        }
        Some(
            text.into_iter()
                .map(|byte| {
                    if byte == OPAQUE {
                        ' '
                    } else {
                        char::from(byte)
                    }
                })
                .collect(),
        )
    }

    /// The addresses, then the names outside them. `entities` refer to [`Self::for_tagger`].
    pub fn mentions(&self, entities: &[Entity]) -> Vec<Mention> {
        let addresses = address::find(&self.words, entities);
        let mut people = people::find(&self.words, entities, &self.announced);
        people.retain(|person| {
            let next = addresses.partition_point(|address| address.end <= person.words.start);
            addresses
                .get(next)
                .is_none_or(|address| address.start > person.words.start)
        });
        let names = people
            .into_iter()
            .map(|person| (Kind::Name, person.words, person.probability));
        let addresses = addresses
            .into_iter()
            .map(|words| (Kind::Address, words, ADDRESS_PROBABILITY));
        let mentions = addresses
            .chain(names)
            .filter_map(|(kind, words, probability)| {
                let span = self
                    .folded
                    .original(&words::span_of(self.words.get(words)?)?);
                Some(Mention {
                    kind,
                    span,
                    probability,
                })
            });
        mentions.collect()
    }
}
