//! Puts a JSON field as a person would say it.

use crate::text::quantities::{self, Kind};
use crate::text::words::listed;

/// `key` is in words already. Its unit moves to its value, and a constant loses its underscores.
pub fn in_words(key: String, value: String) -> (String, String) {
    if value.parse::<f64>().is_ok() {
        return measured(&key, &value).unwrap_or((key, value));
    }
    let is_all = |is_letter: fn(&u8) -> bool| value.bytes().all(|c| is_letter(&c) || c == b'_');
    let is_constant = is_all(u8::is_ascii_uppercase) && value.contains('_');
    let value = match month_of(&value) {
        Some(month) => format!("{value} ({month})"),
        None if is_constant => value.replace('_', " ").to_lowercase(),
        None if value.contains(' ') || is_all(u8::is_ascii_lowercase) => value.replace('_', " "),
        None => value,
    };
    // "Not is open" is no English.
    match key.split_once(' ') {
        Some((verb, rest)) if listed("is has", verb) && listed("yes no", &value) => {
            (rest.to_owned(), value)
        }
        _ => (key, value),
    }
}

/// "weight_kg" and "minutes_left" give a unit. "birth_year", "price_min" and "cost_per_kg" do not.
fn measured(key: &str, number: &str) -> Option<(String, String)> {
    let mut words = Vec::from_iter(key.split(' '));
    let last = words.len() - 1;
    if words.contains(&"per") {
        return None;
    }
    // "orders_this_month" counts something.
    if words[last] == "month" && last < 2 && !listed("this last next", words[0]) {
        let month = quantities::month_name(number.parse().ok()?)?;
        return Some((key.to_owned(), format!("{number} ({month})")));
    }
    let is_unit = |&at: &usize| {
        let found = quantities::find(&format!("2 {}", words[at]));
        found.iter().any(|amount| match amount.unit.kind {
            Kind::Count | Kind::Clock => false,
            Kind::Duration => words[at].ends_with('s'),
            _ => at == last && amount.span.start == 0,
        })
    };
    let unit = words.remove([last, 0].into_iter().filter(|_| last > 0).find(is_unit)?);
    Some((words.join(" "), format!("{number} {unit}")))
}

/// The November of "2026-11".
fn month_of(value: &str) -> Option<String> {
    let (year, month) = value.split_once('-')?;
    let is_year = year.parse().is_ok_and(|year| (1900..2100).contains(&year));
    quantities::month_name(month.parse().ok().filter(|_| is_year && month.len() == 2)?)
}
