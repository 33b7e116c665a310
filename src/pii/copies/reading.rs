//! The letters of a text as it is written, and as each common encoding would decode it.

use std::ops::Range;

use crate::pii::canonical::lower;
use crate::pii::encoded::{self, digit};
use crate::pii::fold;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Encoding {
    Plain,
    Base64,
    Hex,
    Rot13,
    Reversed,
}

/// A text with no case, spacing or punctuation. A letter takes one byte, or three in a script
/// that has about a word in each, so that lengths mean much the same in every language.
#[derive(Default)]
pub struct Letters {
    pub bytes: Vec<u8>,
    places: Vec<Place>,
}

#[derive(Clone, Copy)]
struct Place {
    start: u32,
    end: u32,
    starts_word: bool,
}

impl Letters {
    pub fn of(text: &str) -> Self {
        let (mut letters, mut previous) = (Self::default(), ' ');
        for (c, source) in fold::chars(text) {
            if c.is_alphanumeric() {
                let (mut buffer, c) = ([0; 4], lower(c));
                let bytes = match c {
                    _ if c.is_ascii() || fold::is_unspaced(c) => {
                        c.encode_utf8(&mut buffer).as_bytes()
                    }
                    _ => &[c as u8 | 0x80],
                };
                let mut starts_word = fold::starts_word(previous, c);
                for &byte in bytes {
                    letters.bytes.push(byte);
                    letters.places.push(Place {
                        start: source.start as u32,
                        end: source.end as u32,
                        starts_word: std::mem::take(&mut starts_word),
                    });
                }
            }
            previous = c;
        }
        letters
    }

    /// Whether a word starts at this letter, or the text ends there.
    pub fn is_edge(&self, at: usize) -> bool {
        self.places.get(at).is_none_or(|place| place.starts_word)
    }

    /// The bytes of the text from the first of these letters to the last.
    pub fn source(&self, span: &Range<usize>) -> Range<usize> {
        let places = self.places.get(span.clone()).unwrap_or_default();
        match (places.first(), places.last()) {
            (Some(a), Some(z)) => a.start.min(z.start) as usize..a.end.max(z.end) as usize,
            _ => 0..0,
        }
    }
}

/// Shows `read` each reading in turn. The places of its letters are those in `text`.
pub fn each(text: &str, read: &mut dyn FnMut(Encoding, &Letters)) {
    let mut letters = Letters::of(text);
    read(Encoding::Plain, &letters);
    rotate(&mut letters.bytes);
    read(Encoding::Rot13, &letters);
    rotate(&mut letters.bytes);
    letters.bytes.reverse();
    letters.places.reverse();
    read(Encoding::Reversed, &letters);
    for (encoding, bits, alignments) in [(Encoding::Base64, 6, 4), (Encoding::Hex, 4, 2)] {
        // Whatever else stands among the digits is skipped, such as the ends of wrapped lines.
        let digits = fold::chars(text).filter_map(|(c, at)| Some((digit(encoding, c)?, at)));
        let digits = Vec::from_iter(digits);
        for skipped in 0..alignments {
            let digits = digits.get(skipped..).unwrap_or_default();
            read(encoding, &decoded(digits, bits));
        }
    }
}

fn rotate(bytes: &mut [u8]) {
    for byte in bytes.iter_mut().filter(|byte| byte.is_ascii_lowercase()) {
        *byte = b'a' + (*byte - b'a' + 13) % 26;
    }
}

fn decoded(digits: &[(u32, Range<usize>)], bits: usize) -> Letters {
    let bytes = encoded::bytes(digits.iter().map(|(digit, _)| *digit), bits);
    // Bytes that are no text become spaces, which keeps every position.
    let mut text = String::new();
    for chunk in bytes.utf8_chunks() {
        text.push_str(chunk.valid());
        text.extend(chunk.invalid().iter().map(|_| ' '));
    }
    let mut letters = Letters::of(&text);
    let source = |bit: usize| digits.get(bit / bits).map_or(0..0, |(_, at)| at.clone());
    for place in &mut letters.places {
        place.start = source(place.start as usize * 8).start as u32;
        place.end = source(place.end as usize * 8 - 1).end as u32;
    }
    letters
}
