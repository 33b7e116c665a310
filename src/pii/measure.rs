//! Tells a count or an amount from a private number that happens to have the same digits.

use std::ops::Range;

use super::cue::{backward, behind, is_in, slice, word_after, words_before};

/// Past this, two equal numbers are no coincidence.
const MAX_DIGITS: usize = 9;

const UNITS: &str = "tokens ms milliseconds seconds bytes chars characters cents";
const MEASURES: &str = "count total sum length size duration latency elapsed timeout amount price \
    cost balance quantity score index offset limit max min seed views rows";

/// Whether `text[span]` is a short number that a field's name or a unit shows to be a measure.
pub fn is_measure(text: &str, span: &Range<usize>) -> bool {
    let text = text.as_bytes();
    if span.len() > MAX_DIGITS || !slice(text, span.clone()).iter().all(u8::is_ascii_digit) {
        return false;
    }
    let gap = backward(text, span.start, |byte| matches!(byte, b' ' | b'"'));
    let is_field = matches!(behind(text, gap, 1), b':' | b'=');
    let name = words_before(text, span.start).next().filter(|_| is_field);
    name.is_some_and(|name| is_in(UNITS, name) || is_in(MEASURES, name))
        || is_in(UNITS, word_after(text, span.end))
}
