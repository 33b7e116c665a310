//! Dates of birth: a date, in words or figures, beside a label that says whose it is.

use std::ops::Range;

use super::glossary::{Meaning, Term};
use super::labels::Labels;
use crate::pii::cue::{forward, slice};
use crate::pii::digits::value;
use crate::pii::{Detection, Kind};

/// A later date that stands apart from the label more often says when a record was changed.
const RECENT: u32 = 2020;

pub fn scan(text: &[u8], labels: &Labels) -> Vec<Detection> {
    let mut found: Vec<Detection> = Vec::new();
    let starts = labels
        .from(0)
        .iter()
        .filter(|term| matches!(term.meaning, Meaning::Value | Meaning::Month));
    for start in starts.map(|term| term.span.start) {
        let is_new = found.last().is_none_or(|last| last.span.end <= start);
        let Some((span, year)) = date(text, labels.from(start)).filter(|_| is_new) else {
            continue;
        };
        let is_old = year.is_some_and(|year| year < RECENT);
        let label = labels
            .of(start)
            .filter(|label| label.meaning == Meaning::Birth);
        // "am 3. Mai 1985 geboren", "1985年5月3日生まれ"
        let mut after = labels
            .from(span.end)
            .iter()
            .take(3)
            .take_while(|term| term.meaning != Meaning::Stop);
        if label.is_some_and(|label| label.is_direct || is_old && label.link.is_some())
            || is_old && after.any(|term| term.meaning == Meaning::Birth)
        {
            found.push(Kind::DateOfBirth.at(span));
        }
    }
    found
}

/// The date that `terms` start with, and its year if that is written in full.
fn date(text: &[u8], terms: &[Term]) -> Option<(Range<usize>, Option<u32>)> {
    let start = terms.first()?.span.start;
    let (mut numbers, mut has_month, mut end) = (Vec::new(), false, start);
    for Term { span, meaning } in terms.iter().take(6) {
        let digits = span.start..forward(text, span.start, |b| b.is_ascii_digit());
        let gap = slice(text, end..span.start);
        if numbers.len() + usize::from(has_month) == 3 || gap.len() > 4 || gap.contains(&b'\n') {
            break;
        }
        match (meaning, digits.len()) {
            (Meaning::Month, _) if !has_month => (has_month, end) = (true, span.end),
            (Meaning::Value, 1 | 2 | 4 | 8) => {
                end = if span.len() == digits.len() + 2 {
                    span.end
                } else {
                    digits.end
                };
                numbers.push(slice(text, digits));
            }
            // "3rd of May, 1985", "1985年5月"
            (Meaning::Of | Meaning::Stop, _) => {}
            (Meaning::Word, _) if span.len() == 1 => {}
            _ => break,
        }
    }
    let year = numbers
        .iter()
        .find(|digits| digits.len() >= 4)
        .map(|digits| value(slice(digits, 0..4)));
    let days = numbers
        .iter()
        .filter(|digits| digits.len() <= 2 && (1..=31).contains(&value(digits)));
    let is_date = match numbers[..] {
        _ if has_month => days.count() >= 1,
        [digits] => digits.len() == 8,
        [_, _, _] => days.count() >= 2,
        _ => false,
    };
    (is_date && year.is_none_or(|year| (1900..2100).contains(&year))).then_some((start..end, year))
}
