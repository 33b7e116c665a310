//! Cuts a text into parts that a small model reads well.
//!
//! A part is a sentence. One that runs on is cut further, which bounds the cost of a part and
//! keeps a few words from being lost among hundreds.

use std::ops::Range;

use crate::text::sentences;
use crate::text::words::{self, slice};

pub const MAX_WORDS: usize = 80;

/// Returns at least one part, even for a text with no words.
pub fn split(text: &str) -> Vec<Range<usize>> {
    let mut parts = Vec::new();
    for sentence in sentences::split(text) {
        let words = words::split(slice(text, &sentence));
        let size = words
            .len()
            .div_ceil(words.len().div_ceil(MAX_WORDS).max(1))
            .max(1);
        let mut start = sentence.start;
        for word in words.iter().step_by(size).skip(1) {
            let end = sentence.start + word.span.start;
            parts.push(start..end);
            start = end;
        }
        parts.push(start..sentence.end);
    }
    if parts.is_empty() {
        parts.push(0..text.len());
    }
    parts
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_run_on_sentence_is_cut_and_loses_no_word() {
        for count in [1, 80, 81, 500] {
            let text = "né ".repeat(count);
            let sizes: Vec<_> = split(&text)
                .iter()
                .map(|part| words::split(slice(&text, part)).len())
                .collect();
            assert_eq!(sizes.iter().sum::<usize>(), count);
            assert!(sizes.iter().all(|&size| size <= MAX_WORDS));
        }
    }
}
