//! Cuts a text into parts that a small model reads well.
//!
//! A part is a sentence. One that runs on is cut further, which bounds the cost of a part and
//! keeps a few words from being lost among hundreds.

use std::ops::Range;

use crate::text::document::{self, Kind, Unit, under};
use crate::text::words::slice;
use crate::text::{json, sentences};
use adjudge_verdict::{Code, Error, Result};

pub const MAX_WORDS: usize = 80;
/// Longer than a signed link.
const MAX_UNBROKEN_BYTES: usize = 2_000;

/// Refuses a blob, such as an inlined image. A model takes minutes over one and learns nothing.
pub fn require_words(text: &str) -> Result<()> {
    require_words_in(&document::units(text))
}

/// By unit, since JSON may rightly have no space between its members.
pub fn require_words_in(units: &[Unit]) -> Result<()> {
    let mut runs = units.iter().flat_map(|unit| unit.text.split_whitespace());
    match runs.find(|run| run.len() > MAX_UNBROKEN_BYTES) {
        None => Ok(()),
        Some(run) => Err(Error::new(
            Code::InputTooLarge,
            format!(
                "The text has {} bytes without a space, and the offline judge reads at most \
                 {MAX_UNBROKEN_BYTES}. Remove encoded data first, or use a hosted judge.",
                run.len()
            ),
        )),
    }
}

/// Returns at least one part, even for a text with no words.
pub fn split(text: &str) -> Vec<Range<usize>> {
    let mut units = document::units(text);
    // Code is left out, unless it is all there is.
    let is_prose = |unit: &Unit| unit.kind != Kind::Code;
    if units.iter().any(is_prose) {
        units.retain(is_prose);
    }
    let mut parts: Vec<_> = units
        .iter()
        .flat_map(|unit| sentences::cut(text, &unit.span, MAX_WORDS))
        .collect();
    if parts.is_empty() {
        parts.push(0..text.len());
    }
    parts
}

/// A part as a model reads it, with no markup, and where it stands.
pub struct Part {
    pub span: Range<usize>,
    pub text: String,
}

/// For the checks that may skip nothing: code too, and each value in the arguments of a tool,
/// which stand on a line of their own.
pub fn everything(text: &str) -> Result<Vec<Part>> {
    // Markdown would drop a comment. Spaces keep every position.
    let text = &text.replace("<!--", "    ").replace("-->", "   ");
    let (mut blocks, mut start, mut at) = (Vec::new(), 0, 0);
    for block in text.split_inclusive("\n\n") {
        if json::is_json(block) {
            blocks.extend([start..at, at..at + block.len()]);
            start = at + block.len();
        }
        at += block.len();
    }
    blocks.push(start..text.len());
    let mut parts = Vec::new();
    for block in blocks {
        let units = document::units(slice(text, &block));
        require_words_in(&units)?;
        for unit in units {
            let has_lead = matches!(unit.kind, Kind::Datum | Kind::Item);
            let read = under(if has_lead { &unit.lead } else { "" }, &unit.text);
            let read = without_runs(&read).replace('\n', " ");
            let pieces = sentences::cut(&read, &(0..read.len()), MAX_WORDS);
            parts.extend(pieces.iter().map(|piece| Part {
                span: block.start + unit.span.start..block.start + unit.span.end,
                text: slice(&read, piece).to_owned(),
            }));
        }
    }
    parts.retain(|part| part.text.contains(char::is_alphanumeric));
    Ok(parts)
}

/// `text` with each long run of marks cut short, since a model takes a token for each mark.
pub fn without_runs(text: &str) -> String {
    const KEPT: usize = 4;
    let letters: Vec<_> = text.chars().collect();
    let runs = letters.chunk_by(|a, b| !a.is_alphanumeric() && !b.is_alphanumeric());
    runs.flat_map(|run| {
        let (start, rest) = run.split_at(run.len().min(KEPT));
        start
            .iter()
            .chain(rest.iter().skip(rest.len().saturating_sub(KEPT)))
    })
    .collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::text::words;

    #[test]
    fn a_blob_is_refused_but_compact_json_is_not() {
        let refusal = require_words(&format!("See {}.", "x".repeat(50_000)));
        assert_eq!(
            refusal.map_err(|error| error.code),
            Err(Code::InputTooLarge)
        );
        let json = format!("[{}1]", "{\"id\":1},".repeat(1_000));
        assert_eq!(require_words(&json), Ok(()));
    }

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
