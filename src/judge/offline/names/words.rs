//! The words of a text, and what their spelling alone says about being a name.

use std::ops::Range;

use super::lists::{BRANDS, EVERYDAY, List, ORDINARY_ENDINGS};
use crate::pii::cue::{self, slice};

/// A word of the folded text. Apostrophes and hyphens inside a name belong to it.
pub struct Word<'a> {
    pub span: Range<usize>,
    pub lower: String,
    /// What stands between the previous word and this one.
    pub gap: &'a [u8],
    /// Whether that is only a space.
    pub is_adjacent: bool,
    pub is_capitalised: bool,
    pub is_all_capitals: bool,
    pub has_digit: bool,
    /// Whether it could be a name if it had a capital.
    pub is_unfamiliar: bool,
}

pub fn split(text: &[u8]) -> Vec<Word<'_>> {
    let mut spans: Vec<_> = cue::tokens(text, cue::is_word_byte).collect();
    spans.dedup_by(|next, last| {
        let gap = slice(text, last.end..next.start);
        let is_letter = |at| cue::byte(text, at).is_ascii_alphabetic();
        let is_joint = gap == b"-" || gap == b"'" && next.len() > 2;
        let joins = is_joint && is_letter(last.start) && is_letter(next.start);
        last.end = if joins { next.end } else { last.end };
        joins
    });
    let mut end = 0;
    let word = |span: Range<usize>| {
        let gap = slice(text, std::mem::replace(&mut end, span.end)..span.start);
        let written = String::from_utf8_lossy(slice(text, span.clone()));
        let (lower, has_digit) = (written.to_lowercase(), written.contains(char::is_numeric));
        Word {
            is_adjacent: matches!(gap, b" " | b"  "),
            is_capitalised: written.starts_with(char::is_uppercase),
            is_all_capitals: !written.contains(char::is_lowercase),
            is_unfamiliar: lower.len() > 1 && !has_digit && !is_ordinary(&lower),
            has_digit,
            span,
            lower,
            gap,
        }
    };
    spans.into_iter().map(word).collect()
}

fn is_ordinary(word: &str) -> bool {
    // A short stem would make words of Anders and Ines.
    let stems = ["s", "ed", "ing", "ly"].map(|ending| word.strip_suffix(ending));
    let mut stems = stems.into_iter().flatten().filter(|stem| stem.len() > 3);
    let is_everyday = |stem: &str| {
        let (rest, last) = stem.split_at(stem.len() - 1);
        let forms = [
            stem,
            &format!("{stem}e"),
            if rest.ends_with(last) { rest } else { stem },
        ];
        forms.iter().any(|form| EVERYDAY.contains(form))
    };
    EVERYDAY.contains(word)
        || BRANDS.contains(word)
        || word.len() > 7 && ORDINARY_ENDINGS.iter().any(|end| word.ends_with(end))
        || stems.any(is_everyday)
}

/// From the first word's start to the last word's end.
pub fn span_of(words: &[Word], indices: &Range<usize>) -> Option<Range<usize>> {
    Some(words.get(indices.start)?.span.start..words.get(..indices.end)?.last()?.span.end)
}

impl Word<'_> {
    pub fn is(&self, words: &str) -> bool {
        cue::is_in(words, self.lower.as_bytes())
    }

    pub fn is_in(&self, list: &List) -> bool {
        list.contains(self.lower.as_str())
    }

    pub fn ends_in(&self, list: &List) -> bool {
        list.iter().any(|end| self.lower.ends_with(end))
    }

    pub fn gap_has(&self, marks: &[u8]) -> bool {
        self.gap.iter().any(|mark| marks.contains(mark))
    }

    /// Whether it is written as a name is, and nothing says that it isn't one.
    pub fn looks_like_name(&self) -> bool {
        self.is_capitalised && !self.is_all_capitals && self.is_unfamiliar
    }
}
