//! Finds where the sentences of a paragraph end.

use std::ops::Range;

use super::words::{self, listed, slice};

/// A full stop after these never ends a sentence.
const TITLES: &str = include_str!("lists/titles.txt");
/// A full stop after these ends a sentence only if a capital follows.
const ABBREVIATIONS: &str = include_str!("lists/abbreviations.txt");
/// After an initial or "U.S." a capital proves nothing, but these words do.
const OPENERS: &str = include_str!("lists/sentence-openers.txt");

/// Over twice what prose takes.
const MAX_BYTES_PER_WORD: usize = 16;

/// The same in German, Spanish and French, with the words that follow a day's number there.
const OTHER_TITLES: &str = include_str!("lists/titles-other.txt");
const OTHER_ABBREVIATIONS: &str = include_str!("lists/abbreviations-other.txt");
const AFTER_ORDINAL: &str = include_str!("lists/after-ordinal.txt");

/// Whose abbreviations are known.
#[derive(Clone, Copy, PartialEq)]
pub enum Stops {
    English,
    Any,
}

/// The offset after each sentence that ends at or past `from`, but for an unfinished last one.
pub fn ends(paragraph: &str, from: usize, stops: Stops) -> Vec<usize> {
    let (mut ends, mut start, mut scanned) = (Vec::new(), 0, from);
    for (at, stop) in paragraph.char_indices() {
        if at < scanned || !(is_stop(stop) || (stops == Stops::Any && is_emoji(stop))) {
            continue;
        }
        let rest = slice(paragraph, &(at..paragraph.len()));
        let is_like = if is_stop(stop) { is_stop } else { is_emoji };
        let after = rest.trim_start_matches(|c| is_like(c) || is_closer(c));
        scanned = paragraph.len() - after.len();
        if ends_sentence(slice(paragraph, &(start..at)), stop, after, stops) {
            ends.push(scanned);
            start = scanned;
        }
    }
    ends
}

/// The sentences of `paragraph`, trimmed. Punctuation alone is none.
pub fn split(paragraph: &str) -> Vec<Range<usize>> {
    let mut start = 0;
    let all = ends(paragraph, 0, Stops::Any)
        .into_iter()
        .chain([paragraph.len()]);
    all.map(|end| trimmed(paragraph, std::mem::replace(&mut start, end)..end))
        .filter(|span| {
            slice(paragraph, span)
                .contains(|c: char| !c.is_ascii_punctuation() && !c.is_whitespace())
        })
        .collect()
}

pub fn trimmed(text: &str, span: Range<usize>) -> Range<usize> {
    let part = slice(text, &span);
    let start = span.end - part.trim_start().len();
    start..start + part.trim().len()
}

/// Whether `text` ends as a whole sentence does.
pub fn is_finished(text: &str) -> bool {
    text.trim_end_matches(|c: char| !c.is_alphanumeric() && !is_stop(c))
        .ends_with(is_stop)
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

/// Whether `line` carries on a sentence that was wrapped to fit a margin.
pub fn is_wrapped(previous: &str, line: &str) -> bool {
    let previous = previous.trim();
    let last_word = previous.rsplit(' ').next().unwrap_or_default();
    let unfinished = listed(
        "a an the of to in on for with within and or by from at is are",
        last_word,
    );
    let full_line = previous.len() >= 30 && line.trim_start().starts_with(char::is_lowercase);
    (unfinished || full_line)
        && line
            .trim_start()
            .starts_with(|c: char| c.is_alphanumeric() || c == '$')
}

fn is_stop(c: char) -> bool {
    matches!(c, '.' | '!' | '?' | '…' | '。' | '！' | '？' | '؟' | '।')
}

/// In a chat, one of these often stands where a full stop would.
fn is_emoji(c: char) -> bool {
    matches!(c, '\u{2600}'..='\u{2764}' | '\u{1F300}'..='\u{1FAFF}')
}

fn is_closer(c: char) -> bool {
    matches!(
        c,
        '\u{FE0F}' | '"' | '\'' | '”' | '’' | ')' | ']' | '*' | '_' | '»' | '」' | '』' | '）'
    )
}

fn ends_sentence(before: &str, stop: char, after: &str, stops: Stops) -> bool {
    if matches!(stop, '。' | '！' | '？') {
        return true;
    }
    if !after.starts_with(char::is_whitespace) {
        return false;
    }
    let next = after.trim_start();
    if is_emoji(stop) {
        let is_clause =
            before.split_whitespace().nth(2).is_some() && !before.trim_end().ends_with(':');
        return is_clause && next.starts_with(char::is_uppercase);
    }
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
    let next_word = next
        .split(|c: char| !c.is_alphabetic())
        .next()
        .unwrap_or_default();
    let in_other = |list, word| stops == Stops::Any && listed(list, word);
    let is_ordinal = word.parse::<u8>().is_ok() && in_other(AFTER_ORDINAL, next_word);
    if listed(TITLES, &lower) || in_other(OTHER_TITLES, &lower) || is_list_number || is_ordinal {
        false
    } else if listed(ABBREVIATIONS, &lower) || in_other(OTHER_ABBREVIATIONS, &lower) {
        next.starts_with(char::is_uppercase)
    } else if word.split('.').all(is_initial)
        && !before.trim_end_matches(word).ends_with(['°', '\'', '’'])
    {
        listed(OPENERS, next_word)
    } else {
        !word.ends_with('.')
    }
}

#[cfg(test)]
mod tests;
