//! Splits a text into numbers as people write them: groups of digits with separators.
//!
//! A run such as `4242 4242 4242 4242 12` may hold a value and something more, so it is cut at
//! its spaces and slashes, longest reading first. It is never cut at a dash or a dot, and digits
//! inside a longer code (a UUID, `INV-2026-004417`) are no number at all.

use std::ops::Range;

use super::cue::{behind, byte, forward, is_labelled, is_word_byte, slice, tokens};

/// No card, phone or identity number is longer.
const MAX_DIGITS: usize = 19;

/// Labels that are seen joined to their value, as in `Tel.030 1234567`.
const JOINED_LABELS: &str = "tel phone ph fax mobile mob cell call card cc visa ssn";

/// One reading of part of a run.
pub struct Number<'a> {
    text: &'a [u8],
    groups: &'a [Range<usize>],
    /// From the first digit to the last.
    pub span: Range<usize>,
    /// The digits alone, as ASCII.
    pub digits: &'a [u8],
    /// The length of each group.
    pub layout: &'a [usize],
    /// No digits of the same run stand before it, other than a value already taken.
    pub opens_run: bool,
    pub closes_run: bool,
}

impl Number<'_> {
    /// Whether every gap between groups is exactly `separator`.
    pub fn is_joined_by(&self, separator: u8) -> bool {
        self.gaps().all(|gap| gap == [separator])
    }

    pub fn gaps(&self) -> impl Iterator<Item = &[u8]> {
        let pairs = self.groups.iter().zip(self.groups.iter().skip(1));
        pairs.map(|(left, right)| slice(self.text, left.end..right.start))
    }

    pub fn is_whole_run(&self) -> bool {
        self.opens_run && self.closes_run
    }

    /// The value of the first `count` digits.
    pub fn prefix(&self, count: usize) -> u32 {
        value(slice(self.digits, 0..count))
    }
}

/// The value of up to nine ASCII digits.
pub fn value(digits: &[u8]) -> u32 {
    digits
        .iter()
        .take(9)
        .fold(0, |sum, digit| sum * 10 + u32::from(digit & 0xF))
}

/// Offers each reading of at least `min_digits` to `accept`, which returns the span to take.
pub fn find(
    text: &[u8],
    min_digits: usize,
    accept: impl Fn(&Number) -> Option<Range<usize>>,
) -> Vec<Range<usize>> {
    let mut found: Vec<Range<usize>> = Vec::new();
    let groups: Vec<_> = tokens(text, |b| b.is_ascii_digit()).collect();
    for run in groups.chunk_by(|left, right| is_separator(slice(text, left.end..right.start))) {
        let mut opens_run = true;
        for (first, group) in run.iter().enumerate() {
            if found.last().is_some_and(|taken| group.start < taken.end) {
                continue;
            }
            let rest = run.get(first..).unwrap_or_default();
            let taken = longest(text, rest, min_digits, opens_run, &accept);
            opens_run = taken.is_some();
            found.extend(taken);
        }
    }
    found
}

fn longest(
    text: &[u8],
    run: &[Range<usize>],
    min_digits: usize,
    opens_run: bool,
    accept: impl Fn(&Number) -> Option<Range<usize>>,
) -> Option<Range<usize>> {
    let start = run.first()?.start;
    let (mut digits, mut layout) = (Vec::new(), Vec::new());
    for group in run {
        if digits.len() + group.len() > MAX_DIGITS {
            break;
        }
        digits.extend_from_slice(slice(text, group.clone()));
        layout.push(group.len());
    }
    if digits.len() < min_digits || !can_start(text, start) {
        return None;
    }
    while digits.len() >= min_digits {
        let groups = run.get(..layout.len())?;
        let last = groups.last()?;
        if can_end(text, last) {
            let (span, closes_run) = (start..last.end, groups.len() == run.len());
            let (digits, layout) = (&digits[..], &layout[..]);
            let number = Number {
                text,
                groups,
                span,
                digits,
                layout,
                opens_run,
                closes_run,
            };
            if let Some(taken) = accept(&number) {
                return Some(taken);
            }
        }
        digits.truncate(digits.len() - layout.pop()?);
    }
    None
}

fn is_separator(gap: &[u8]) -> bool {
    matches!(
        gap,
        [b' ' | b'-' | b'.' | b'/' | b'(' | b')']
            | b"  "
            | b" ("
            | b"-("
            | [b')', b' ' | b'-' | b'.']
            | b") ("
            | [b' ', b'-' | b'/', b' ']
            | b") - "
    )
}

fn can_start(text: &[u8], start: usize) -> bool {
    let joined = match (behind(text, start, 2), behind(text, start, 1)) {
        (_, b'$') => return false,
        (digit, b'-' | b'.') if digit.is_ascii_digit() => return false,
        (_, letter) if letter.is_ascii_alphabetic() => true,
        // A word and a dash or dot read as a code when the word is short or holds a digit.
        (letter, b'-' | b'_' | b'.') if letter.is_ascii_alphabetic() => {
            !(2..=5).all(|back| behind(text, start, back).is_ascii_lowercase())
        }
        _ => false,
    };
    !joined || is_labelled(text, start, JOINED_LABELS)
}

fn can_end(text: &[u8], last: &Range<usize>) -> bool {
    let next = byte(text, last.end + 1);
    match byte(text, last.end) {
        b'%' | b'$' => false,
        b'x' => next.is_ascii_digit() || next == b' ',
        b'.' => !next.is_ascii_digit(),
        b':' => !(next.is_ascii_digit() && last.len() <= 2),
        b'-' | b'_' => {
            let rest = last.end + 1..forward(text, last.end + 1, is_word_byte);
            !slice(text, rest).iter().any(u8::is_ascii_digit)
        }
        after => !after.is_ascii_alphabetic(),
    }
}
