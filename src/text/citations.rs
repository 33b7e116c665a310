//! Finds citation marks and lists of sources, which point at evidence and claim nothing.
//!
//! A bracket is a mark only if it holds nothing but labels, so that no statement can hide in one.

use std::ops::Range;

use super::quantities;
use super::words::{self, listed, slice};

pub const SOURCE_WORDS: &str = include_str!("lists/source-words.txt");
const AUXILIARIES: &str = include_str!("lists/auxiliaries.txt");
const MAX_MARK_BYTES: usize = 160;
const MAX_TITLE_WORDS: usize = 14;

/// The marks in `text`, in order.
pub fn marks(text: &str) -> Vec<Range<usize>> {
    let mut marks: Vec<Range<usize>> = Vec::new();
    for (at, opener) in text.char_indices() {
        if marks.last().is_some_and(|mark| at < mark.end) {
            continue;
        }
        let (before, rest) = (slice(text, &(0..at)), slice(text, &(at..text.len())));
        let length = match opener {
            '[' => enclosed(rest, ']', |inside| {
                (is_labels(inside) && !is_value(before, inside, rest)) || names_source(inside)
            }),
            '【' => enclosed(rest, '】', |inside| {
                inside.contains('†') || is_labels(inside) || names_source(inside)
            }),
            '(' => enclosed(rest, ')', |inside| {
                names_source(inside) || is_author_and_year(inside)
            }),
            '（' => enclosed(rest, '）', names_source),
            // ChatGPT wraps its marks in these two private characters.
            '\u{e200}' => enclosed(rest, '\u{e201}', |_| true),
            _ if is_superscript(opener) && !takes_exponent(before) => {
                Some(rest.len() - rest.trim_start_matches(is_superscript).len())
            }
            _ => None,
        };
        marks.extend(length.map(|length| at..at + length));
    }
    marks
}

fn enclosed(text: &str, closer: char, is_mark: impl Fn(&str) -> bool) -> Option<usize> {
    let mut nearby = text
        .char_indices()
        .take_while(|&(at, _)| at < MAX_MARK_BYTES)
        .skip(1);
    let (start, _) = nearby.clone().next()?;
    let (end, _) = nearby.find(|&(_, c)| c == closer)?;
    is_mark(slice(text, &(start..end))).then_some(end + closer.len_utf8())
}

fn is_superscript(c: char) -> bool {
    matches!(c, '¹' | '²' | '³' | '⁰' | '⁴'..='⁹' | '†')
}

/// "10³" and "m²" are amounts.
fn takes_exponent(before: &str) -> bool {
    let word = before
        .chars()
        .rev()
        .take_while(|c| c.is_ascii_alphanumeric())
        .take(3);
    matches!(word.count(), 1 | 2)
}

/// The brackets of "The result is [1, 2]" and "within [90] days" hold the fact itself.
fn is_value(before: &str, inside: &str, rest: &str) -> bool {
    let previous = before.trim_end().rsplit(' ').next().unwrap_or_default();
    let after = rest
        .get(inside.len() + 2..)
        .and_then(|after| after.strip_prefix(' '));
    let next = after.and_then(|after| after.split(|c: char| !c.is_lowercase()).next());
    let is_number = inside.starts_with(char::is_numeric);
    is_number && (listed(AUXILIARIES, previous) || next.is_some_and(quantities::is_unit))
}

/// Such as "1", "^a", "2, 5-7", "doc_3" or "faq.md".
fn is_labels(inside: &str) -> bool {
    inside.split([',', ';', '，']).map(str::trim).all(|label| {
        let is_number = label.len() <= 7
            && label
                .split(['-', '–', ':'])
                .all(|part| part.parse::<u8>().is_ok());
        let is_id = label.starts_with(char::is_alphabetic)
            && label.contains(|c: char| c.is_ascii_digit() || "_./".contains(c));
        !label.contains(' ') && (is_number || is_id || label.starts_with('^'))
    })
}

/// Such as "Source: Returns FAQ" or "see passage 2".
fn names_source(inside: &str) -> bool {
    let words = words::split(inside);
    let at = usize::from(words.first().is_some_and(|word| word.text == "see"));
    let is_numbered = words
        .get(at + 1)
        .is_some_and(|next| next.text.starts_with(char::is_numeric));
    words.get(at).is_some_and(|word| word.is_in(SOURCE_WORDS))
        && (is_numbered || words::gap_before(inside, &words, at + 1).contains([':', '：']))
        && is_title(inside)
}

fn is_author_and_year(inside: &str) -> bool {
    inside.rsplit_once(", ").is_some_and(|(authors, year)| {
        let is_year = year.len() == 4 && year.parse::<u16>().is_ok();
        is_year && (authors.ends_with("et al.") || authors.contains(" & "))
    })
}

/// Whether `text` could name a document, and is no statement.
pub fn is_title(text: &str) -> bool {
    let words = text.split_whitespace().filter(|word| !word.contains("://"));
    let is_statement = !text.contains('?') && words.clone().any(|word| listed(AUXILIARIES, word));
    let all = Vec::from_iter(words);
    let is_number = |word: &str| word.chars().all(char::is_numeric);
    let is_counted = |word: &str| word.len() > 3 && word.starts_with(char::is_lowercase);
    let has_amount = text.contains(['$', '€', '£', '¥', '。'])
        || all
            .windows(2)
            .any(|pair| is_number(pair[0]) && is_counted(pair[1]));
    // "Reference: ZX-9999" gives a booking's number.
    let is_code = |word: &str| {
        word.contains(char::is_numeric) && !word.contains(char::is_lowercase) && !word.contains('[')
    };
    let gives_code = matches!(all[..], [label, code] if label.ends_with(':') && is_code(code));
    all.len() <= MAX_TITLE_WORDS && !is_statement && !has_amount && !gives_code
}

/// Whether `line` is "Sources", or starts with "Sources:".
pub fn opens_sources(line: &str) -> bool {
    let label = line.split([':', '：']).next().unwrap_or_default();
    matches!(&words::split(label)[..], [word] if word.is_in(SOURCE_WORDS))
}

/// Whether `line` is "Sources:" and a few words, with no number, file or link to show a document.
pub fn names_barely(line: &str) -> bool {
    let name = line.split_once(": ").map_or("", |(_, name)| name);
    let is_plain = |c: char| c.is_alphabetic() || " ,'’&-".contains(c);
    let is_bare = !name.is_empty() && name.trim_end_matches('.').chars().all(is_plain);
    is_bare && opens_sources(line) && is_title(line)
}
