//! Splits text into the units that are judged one by one.
//!
//! A unit is a sentence, a list item, a heading, a table row, a block of code
//! or a member of a JSON value. Every letter and digit lies in exactly one
//! unit, so a judge that rules on all of them has seen the whole text.

use std::ops::Range;

use serde::de::IgnoredAny;

use super::markdown::{is_fence, marker_length};
use super::words::{self, listed, slice};

/// A full stop after these never ends a sentence.
const TITLES: &str = "mr mrs ms dr prof st mt sen rep reps gov gen lt sgt capt rev vs cf e.g i.e";
/// A full stop after these ends a sentence only if a capital follows.
const ABBREVIATIONS: &str = "no nos approx fig vol ext tel est min max etc inc ltd co corp jr sr \
    jan feb mar apr jun jul aug sep sept oct nov dec a.m p.m oz lb lbs tsp tbsp ft hr hrs dept al";
/// After an initial or "U.S." a capital proves nothing, but these words do.
const OPENERS: &str = "The This That These It We You They He She I If In Our Your There Please";

/// Over twice what prose takes.
const MAX_BYTES_PER_WORD: usize = 16;

/// Returns the units of `text` as trimmed byte ranges, in order.
pub fn split(text: &str) -> Vec<Range<usize>> {
    let mut units = Units {
        text,
        spans: Vec::new(),
    };
    if is_json(text) {
        units.json(0..text.len());
    } else {
        units.document();
    }
    units.spans
}

/// Cuts a sentence into as few equal parts as keeps each within `max_words`,
/// and further where it is a blob of characters rather than words.
pub fn cut(text: &str, sentence: &Range<usize>, max_words: usize) -> Vec<Range<usize>> {
    let words = words::split(slice(text, sentence));
    let parts = words.len().div_ceil(max_words.max(1)).max(1);
    let firsts = words
        .iter()
        .step_by(words.len().div_ceil(parts).max(1))
        .skip(1);
    let ends = firsts
        .map(|word| sentence.start + word.span.start)
        .chain([sentence.end]);
    let mut start = sentence.start;
    let mut spans = Vec::new();
    for end in ends {
        while start < end {
            let limit = end.min(start + max_words.max(1) * MAX_BYTES_PER_WORD);
            let next = (limit..end)
                .find(|at| text.is_char_boundary(*at))
                .unwrap_or(end);
            spans.push(std::mem::replace(&mut start, next)..next);
        }
    }
    spans
}

fn is_json(text: &str) -> bool {
    text.trim_start().starts_with(['{', '[']) && serde_json::from_str::<IgnoredAny>(text).is_ok()
}

struct Units<'a> {
    text: &'a str,
    spans: Vec<Range<usize>>,
}

impl Units<'_> {
    fn document(&mut self) {
        let mut paragraph = 0..0;
        let mut fence: Option<Range<usize>> = None;
        let mut previous = "";
        for line in self.text.split_inclusive('\n') {
            let span = paragraph.end..paragraph.end + line.len();
            if let Some(opening) = fence.take_if(|_| is_fence(line)) {
                self.code(opening, span.clone());
                paragraph.start = span.end;
            } else if fence.is_none() && !is_wrapped(previous, line) {
                self.prose(paragraph.clone());
                paragraph.start = span.start;
                fence = is_fence(line).then_some(span.clone());
            }
            paragraph.end = span.end;
            previous = line;
        }
        self.prose(paragraph);
    }

    fn code(&mut self, opening: Range<usize>, closing: Range<usize>) {
        let body = opening.end..closing.start;
        if is_json(slice(self.text, &body)) {
            self.push(opening);
            self.json(body);
            self.push(closing);
        } else {
            self.push(opening.start..closing.end);
        }
    }

    /// Cuts valid JSON between members, and at line breaks inside its strings.
    fn json(&mut self, span: Range<usize>) {
        let (mut start, mut quoted, mut escaped) = (span.start, false, false);
        for (at, byte) in span.clone().zip(slice(self.text, &span).bytes()) {
            let ends = match byte {
                b'n' => escaped,
                b',' | b'{' | b'}' | b'[' | b']' => !quoted,
                _ => false,
            };
            if ends {
                self.prose(start..at + usize::from(escaped));
                start = at + 1;
            }
            quoted ^= byte == b'"' && !escaped;
            escaped = byte == b'\\' && !escaped;
        }
    }

    fn prose(&mut self, span: Range<usize>) {
        let line = slice(self.text, &span);
        if line.trim_start().starts_with('|') {
            return self.push(span);
        }
        let mut start = 0;
        let mut scanned = marker_length(line);
        for (at, stop) in line.char_indices() {
            if at < scanned || !is_stop(stop) {
                continue;
            }
            let rest = slice(line, &(at..line.len()));
            let after = rest.trim_start_matches(|c| is_stop(c) || is_closer(c));
            scanned = line.len() - after.len();
            if ends_sentence(slice(line, &(start..at)), stop, after) {
                self.push(span.start + start..span.start + scanned);
                start = scanned;
            }
        }
        self.push(span.start + start..span.end);
    }

    fn push(&mut self, span: Range<usize>) {
        let unit = slice(self.text, &span);
        if unit
            .chars()
            .any(|c| !c.is_ascii_punctuation() && !c.is_whitespace())
        {
            let start = span.end - unit.trim_start().len();
            self.spans.push(start..start + unit.trim().len());
        }
    }
}

/// Whether `line` carries on a sentence that was wrapped to fit a margin.
fn is_wrapped(previous: &str, line: &str) -> bool {
    let previous = previous.trim();
    let last_word = previous.rsplit(' ').next().unwrap_or_default();
    let unfinished = listed(
        "a an the of to in on for with within and or by from at is are",
        last_word,
    );
    let full_line = previous.len() >= 30 && line.trim_start().starts_with(char::is_lowercase);
    (unfinished || full_line)
        && !previous.starts_with(['#', '|'])
        && marker_length(line) == 0
        && line
            .trim_start()
            .starts_with(|c: char| c.is_alphanumeric() || c == '$')
}

fn is_stop(c: char) -> bool {
    matches!(c, '.' | '!' | '?' | '…' | '。' | '！' | '？' | '؟' | '।')
}

fn is_closer(c: char) -> bool {
    matches!(
        c,
        '"' | '\'' | '”' | '’' | ')' | ']' | '*' | '_' | '»' | '」' | '』' | '）'
    )
}

fn ends_sentence(before: &str, stop: char, after: &str) -> bool {
    if matches!(stop, '。' | '！' | '？') {
        return true;
    }
    if !after.starts_with(char::is_whitespace) {
        return false;
    }
    let next = after.trim_start();
    if stop != '.' {
        return !next.starts_with(char::is_lowercase);
    }
    let word = before
        .rsplit(|c: char| !c.is_alphanumeric() && c != '.')
        .next()
        .unwrap_or_default();
    let lower = word.to_lowercase();
    let is_initial = |part: &str| part.len() == 1 && part.starts_with(char::is_alphabetic);
    let is_list_number =
        before.len() <= 6 && word.parse::<u8>().is_ok() && before.trim_start() == word;
    if listed(TITLES, &lower) || is_list_number {
        false
    } else if listed(ABBREVIATIONS, &lower) {
        next.starts_with(char::is_uppercase)
    } else if word.split('.').all(is_initial)
        && !before.trim_end_matches(word).ends_with(['°', '\'', '’'])
    {
        listed(
            OPENERS,
            next.split(|c: char| !c.is_alphabetic())
                .next()
                .unwrap_or_default(),
        )
    } else {
        !word.ends_with('.')
    }
}

#[cfg(test)]
mod tests;
