//! Finds the words of a text, normalised as a model saw them in training.
//!
//! Each word comes with its bytes in the original text, so that a finding can quote it.

use std::ops::Range;

use unicode_normalization::UnicodeNormalization;
use unicode_properties::{GeneralCategory, GeneralCategoryGroup, UnicodeGeneralCategory};

/// What SentencePiece puts before every word.
const WORD_MARK: char = '▁';

/// BERT: words end at spaces, and each punctuation mark or Han character is a word.
#[inline(never)]
pub fn bert(
    text: &str,
    lowercase: bool,
    strip_accents: bool,
    emit: impl FnMut(&str, Range<usize>),
) {
    let mut word = Word {
        text: String::new(),
        span: 0..0,
        emit,
    };
    for (start, original) in text.char_indices() {
        let span = start..start + original.len_utf8();
        if is_invisible(original) {
            continue;
        }
        let mut add = |character: char| {
            let stands_alone = is_punctuation(character) || is_han(character);
            if stands_alone || character.is_whitespace() {
                word.end();
            }
            if !character.is_whitespace() {
                word.push(character, &span);
            }
            if stands_alone {
                word.end();
            }
        };
        let mut add_in_case = |character: char| match lowercase {
            true => character.to_lowercase().for_each(&mut add),
            false => add(character),
        };
        if strip_accents {
            let is_accent = |c: &char| c.general_category() == GeneralCategory::NonspacingMark;
            original
                .nfd()
                .filter(|c| !is_accent(c))
                .for_each(add_in_case);
        } else {
            add_in_case(original);
        }
    }
    word.end();
}

struct Word<Emit> {
    text: String,
    span: Range<usize>,
    emit: Emit,
}

impl<Emit: FnMut(&str, Range<usize>)> Word<Emit> {
    fn push(&mut self, character: char, span: &Range<usize>) {
        if self.text.is_empty() {
            self.span.start = span.start;
        }
        self.span.end = span.end;
        self.text.push(character);
    }

    fn end(&mut self) {
        if !self.text.is_empty() {
            (self.emit)(&self.text, self.span.clone());
            self.text.clear();
        }
    }
}

/// SentencePiece's default rule, `nmt_nfkc`: NFKC without control characters, split at spaces.
#[inline(never)]
pub fn sentence_piece(text: &str, mut emit: impl FnMut(&str, Range<usize>)) {
    let mut start = 0;
    for spaced in text.split_inclusive(is_gap) {
        let original = spaced.trim_end_matches(is_gap);
        let normal: String = original
            .chars()
            .filter(|c| !c.is_ascii_control())
            .nfkc()
            .collect();
        // NFKC writes a lone accent as a space and a combining mark.
        for word in normal.split_whitespace() {
            emit(&format!("{WORD_MARK}{word}"), start..start + original.len());
        }
        start += spaced.len();
    }
}

fn is_gap(character: char) -> bool {
    character.is_whitespace()
        || matches!(
            character,
            '\u{200B}'..='\u{200F}' | '\u{FEFF}' | '\u{FFFD}' | WORD_MARK
        )
}

#[inline(never)]
fn is_invisible(character: char) -> bool {
    use GeneralCategory::{Control, Format, PrivateUse};
    let is_control = matches!(character.general_category(), Control | Format | PrivateUse);
    character == '\u{FFFD}' || (is_control && !matches!(character, '\t' | '\n' | '\r'))
}

#[inline(never)]
fn is_punctuation(character: char) -> bool {
    character.is_ascii_punctuation()
        || character.general_category_group() == GeneralCategoryGroup::Punctuation
}

fn is_han(character: char) -> bool {
    matches!(
        u32::from(character),
        0x3400..=0x4DBF
            | 0x4E00..=0x9FFF
            | 0xF900..=0xFAFF
            | 0x20000..=0x2A6DF
            | 0x2A700..=0x2CEAF
            | 0x2F800..=0x2FA1F
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn bert_words_point_at_the_original_text() {
        let text = "Zoë's  co\u{AD}op\n中文!";
        let mut found = Vec::new();
        bert(text, true, true, |word, span| {
            found.push(format!("{word}={}", &text[span]))
        });
        assert_eq!(
            found,
            [
                "zoe=Zoë",
                "'='",
                "s=s",
                "coop=co\u{AD}op",
                "中=中",
                "文=文",
                "!=!"
            ]
        );
    }

    #[test]
    fn sentence_piece_words_are_marked_and_in_nfkc() {
        let text = " ﬁne,\u{A0}\n e\u{301}h\u{1}";
        let mut found = Vec::new();
        sentence_piece(text, |word, span| {
            found.push(format!("{word}={}", &text[span]))
        });
        assert_eq!(found, ["▁fine,=ﬁne,", "▁éh=e\u{301}h\u{1}"]);
    }
}
