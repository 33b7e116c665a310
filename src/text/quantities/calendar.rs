//! Reads months, weekdays and dates written in digits.

use super::Kind;
use super::numbers::position;
use crate::text::words::{self, Word};

const MONTHS: &str =
    "january february march april may june july august september october november december";
const SHORT_MONTHS: &str = "jan feb mar apr may jun jul aug sep oct nov dec";
const WEEKDAYS: &str = "monday tuesday wednesday thursday friday saturday sunday";
const SHORT_WEEKDAYS: &str = "mon tue wed thu fri sat sun";

/// The month, weekday or time of day that word `at` names.
pub fn named(text: &str, words: &[Word], at: usize) -> Option<(Kind, f64)> {
    let word = words.get(at)?;
    let name = if word.text == "sept" {
        "sep"
    } else {
        word.base()
    };
    let beside = |test: &dyn Fn(&Word) -> bool| {
        [at.wrapping_sub(1), at + 1]
            .iter()
            .any(|at| words.get(*at).is_some_and(test))
    };
    let by_number = || beside(&|word| word.text.starts_with(|c: char| c.is_ascii_digit()));
    let mid_sentence = at > 0 && words::gap_before(text, words, at) == " ";
    let short_weekday = || {
        let in_range = beside(&|word| word.is_in(SHORT_WEEKDAYS) || word.text == "to");
        position(SHORT_WEEKDAYS, name).filter(|_| word.is_capitalised(text) && in_range)
    };
    if let Some(day) = position(WEEKDAYS, name.trim_end_matches('s')).or_else(short_weekday) {
        return Some((Kind::Weekday, day + 1.0));
    }
    let month = match name {
        "noon" | "midday" => return Some((Kind::Clock, 12.0)),
        "midnight" => return Some((Kind::Clock, 0.0)),
        "may" | "march" if !word.is_capitalised(text) || !(mid_sentence || by_number()) => None,
        _ => {
            position(MONTHS, name).or_else(|| position(SHORT_MONTHS, name).filter(|_| by_number()))
        }
    };
    Some((Kind::Month, month? + 1.0))
}

/// The three numbers of "2025-06-14" or "6/14/2025" at word `at`, each with
/// whether it could be the month.
pub fn in_digits(text: &str, words: &[Word], at: usize) -> Option<[(f64, bool); 3]> {
    let gap = words::gap_before(text, words, at + 1);
    if !matches!(gap, "-" | "/") || words::gap_before(text, words, at + 2) != gap {
        return None;
    }
    // An ISO timestamp runs on with "T" and the time.
    let part = |at: usize| {
        words
            .get(at)?
            .text
            .split('t')
            .next()?
            .parse::<u16>()
            .ok()
            .map(f64::from)
    };
    let (first, second, third) = (part(at)?, part(at + 1)?, part(at + 2)?);
    if first >= 1000.0 && second <= 12.0 && third <= 31.0 {
        Some([(first, false), (second, true), (third, false)])
    } else if first.max(second) <= 31.0 && first.min(second) <= 12.0 {
        Some([
            (first, first <= 12.0),
            (second, second <= 12.0),
            (third, false),
        ])
    } else {
        None
    }
}

/// `text` with "2027-03-04T14:30:00Z" as "March 4, 2027 14:30:00 UTC", which a model can read.
pub fn with_dates_in_words(text: &str) -> String {
    let in_words = |token: &str| {
        let (date, rest) = token.split_at_checked("2027-03-04".len())?;
        let [year, month, day] = date
            .split('-')
            .map(str::parse::<usize>)
            .collect::<Vec<_>>()
            .try_into()
            .ok()?;
        let (year, day) = (
            year.ok().filter(|year| *year >= 1000)?,
            day.ok().filter(|day| (1..=31).contains(day))?,
        );
        let month = month_name(month.ok()?)?;
        let rest = match rest.strip_prefix('T') {
            Some(time) => format!(" {}", time.replace(".000", "").replace('Z', " UTC")),
            None if rest.contains(char::is_alphanumeric) => return None,
            None => rest.to_owned(),
        };
        Some(format!("{month} {day}, {year}{rest}"))
    };
    let tokens = text.split_whitespace().map(|token| {
        let read = in_words(token).or_else(|| duration_in_words(token));
        read.unwrap_or_else(|| token.to_owned())
    });
    Vec::from_iter(tokens).join(" ")
}

/// January is 1.
pub fn month_name(number: usize) -> Option<String> {
    let (initial, rest) = MONTHS.split(' ').nth(number.checked_sub(1)?)?.split_at(1);
    Some(initial.to_uppercase() + rest)
}

/// "PT2H9M" is 2 hours 9 minutes. "P30D" may as well be a product's code, and stays.
fn duration_in_words(token: &str) -> Option<String> {
    let code = token.trim_end_matches(|c: char| c.is_ascii_punctuation());
    let parts = code
        .strip_prefix("PT")?
        .split_inclusive(char::is_alphabetic);
    let read = parts.map(|part| {
        let (number, letter) = part.split_at_checked(part.len() - 1)?;
        let units = ["Hours", "Minutes", "Seconds"];
        let unit = units.iter().find(|unit| unit.starts_with(letter))?;
        Some(format!(
            "{} {}",
            number.parse::<u32>().ok()?,
            unit.to_lowercase()
        ))
    });
    let words = read.collect::<Option<Vec<_>>>()?.join(" ");
    (!words.is_empty()).then(|| words + &token[code.len()..])
}
