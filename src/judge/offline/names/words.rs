//! The words of a text, and what their spelling alone says about being a name.

use std::ops::Range;

use super::vocabulary;
use crate::pii::cue::{self, is_in, slice};

/// A word of the folded text. Apostrophes and hyphens inside a name belong to it.
#[derive(Clone)]
pub struct Word<'a> {
    pub span: Range<usize>,
    pub text: &'a [u8],
    /// What stands between the previous word and this one.
    pub gap: &'a [u8],
}

pub fn split(text: &[u8]) -> Vec<Word<'_>> {
    let mut spans: Vec<Range<usize>> = Vec::new();
    for token in cue::tokens(text, cue::is_word_byte) {
        let letter_at = |index| cue::byte(text, index).is_ascii_alphabetic();
        let joined = spans.last_mut().filter(|last| {
            letter_at(last.start)
                && letter_at(token.start)
                && match slice(text, last.end..token.start) {
                    b"-" => true,
                    b"'" => token.len() > 2,
                    _ => false,
                }
        });
        match joined {
            Some(last) => last.end = token.end,
            None => spans.push(token),
        }
    }
    let mut end = 0;
    let words = spans.into_iter().map(|span| {
        let gap = slice(text, std::mem::replace(&mut end, span.end)..span.start);
        Word {
            text: slice(text, span.clone()),
            span,
            gap,
        }
    });
    words.collect()
}

/// From the first word's start to the last word's end.
pub fn span_of(words: &[Word]) -> Option<Range<usize>> {
    Some(words.first()?.span.start..words.last()?.span.end)
}

/// The indices of the words that `span` touches.
pub fn within(words: &[Word], span: &Range<usize>) -> Range<usize> {
    words.partition_point(|word| word.span.end <= span.start)
        ..words.partition_point(|word| word.span.start < span.end)
}

impl Word<'_> {
    pub fn is(&self, list: &str) -> bool {
        is_in(list, self.text)
    }

    pub fn is_capitalised(&self) -> bool {
        self.text.first().is_some_and(u8::is_ascii_uppercase)
    }

    pub fn is_all_capitals(&self) -> bool {
        self.is_capitalised() && !self.text.iter().any(u8::is_ascii_lowercase)
    }

    pub fn has_digit(&self) -> bool {
        self.text.iter().any(u8::is_ascii_digit)
    }

    /// Whether only a space separates it from the previous word.
    pub fn is_adjacent(&self) -> bool {
        matches!(self.gap, b" " | b"  ")
    }

    /// Whether it could be a name if it had a capital.
    pub fn is_unfamiliar(&self) -> bool {
        self.text.len() > 1 && !self.has_digit() && !vocabulary::is_everyday(self.text)
    }

    /// Whether it is written as a name is, and nothing says that it isn't one.
    pub fn looks_like_name(&self) -> bool {
        self.is_capitalised() && !self.is_all_capitals() && self.is_unfamiliar()
    }
}
