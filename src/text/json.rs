//! Reads JSON as its values, each under the keys that lead to it.
//!
//! A parser's tree has no positions, so this walks the text of JSON that is known to be valid.

mod values;

use std::collections::HashMap;
use std::ops::{Range, RangeInclusive};

use serde::de::IgnoredAny;

use super::document::{Kind, Unit, is_yes_or_no, under};
use super::sentences;
use super::words::{is_function_word, slice};

/// A string of more words is prose, and is read sentence by sentence.
const MAX_DATUM_WORDS: usize = 12;
/// How many of the enclosing objects a lead names, innermost first.
const LEAD_DEPTH: usize = 3;
const MAX_NAME_BYTES: usize = 60;
/// So many keys with one value are worth naming together. Two may agree by chance.
const ALIKE_KEYS: RangeInclusive<usize> = 3..=12;

pub fn is_json(text: &str) -> bool {
    text.trim_start().starts_with(['{', '[']) && serde_json::from_str::<IgnoredAny>(text).is_ok()
}

/// An object or an array that is open.
#[derive(Default)]
struct Holder {
    start: usize,
    /// The key that it is the value of.
    label: String,
    /// An array's objects are told apart by their first value.
    name: Option<String>,
    is_array: bool,
    /// The key that has been read, and where it starts.
    key: Option<(String, usize)>,
    /// Its keys and values so far, and the index of each one's unit.
    record: Vec<(String, String)>,
    units: Vec<usize>,
}

impl Holder {
    /// Tells the units of an object what only its end shows.
    fn close(mut self, units: &mut [Unit]) {
        let mut alike = HashMap::<&str, Vec<(&str, usize)>>::new();
        for ((key, said), &at) in self.record.iter().zip(&self.units) {
            if !is_yes_or_no(said) && said != "unknown" {
                alike.entry(said).or_default().push((key, at));
            }
        }
        alike.retain(|_, fields| ALIKE_KEYS.contains(&fields.len()));
        for (said, fields) in alike {
            let keys = Vec::from_iter(fields.iter().map(|field| field.0)).join(", ");
            for (_, at) in fields {
                units[at].among = Some(under(&keys, said));
            }
        }
        if let Some(&first) = self.units.first() {
            if !self.label.is_empty() {
                self.record.push((String::new(), self.label));
            }
            units[first].record = self.record;
        }
    }
}

pub(super) fn units(text: &str) -> Vec<Unit> {
    let (mut units, mut open, mut at) = (Vec::<Unit>::new(), Vec::<Holder>::new(), 0);
    while let Some(&byte) = text.as_bytes().get(at) {
        let span = at..at + token_length(slice(text, &(at..text.len())));
        at = span.end;
        match (byte, open.last_mut()) {
            (b'{' | b'[', outer) => {
                let is_element = outer.as_ref().is_some_and(|outer| outer.is_array);
                let key = outer.and_then(|outer| outer.key.take());
                open.push(Holder {
                    start: span.start,
                    label: key.unwrap_or_default().0,
                    name: (!is_element).then(String::new),
                    is_array: byte == b'[',
                    ..Holder::default()
                });
            }
            (b'}' | b']', _) => {
                if let Some(closed) = open.pop().filter(|closed| !closed.is_array) {
                    closed.close(&mut units);
                }
            }
            (b',' | b':' | b' ' | b'\t' | b'\r' | b'\n', _) | (_, None) => {}
            (_, Some(holder)) if !holder.is_array && holder.key.is_none() => {
                holder.key = Some((
                    as_words(&unescaped(slice(text, &inside(&span)))),
                    span.start,
                ));
            }
            _ => units.extend(value(text, span, &mut open, units.len())),
        }
    }
    units
}

fn token_length(rest: &str) -> usize {
    let mut escaped = false;
    let closes = |byte| {
        !std::mem::replace(&mut escaped, false) && {
            escaped = byte == b'\\';
            byte == b'"'
        }
    };
    match rest.starts_with('"') {
        true => rest
            .bytes()
            .skip(1)
            .position(closes)
            .map_or(rest.len(), |at| at + 2),
        false => rest
            .find(|c: char| !c.is_ascii_alphanumeric() && !"+-.".contains(c))
            .unwrap_or(rest.len())
            .max(1),
    }
}

fn inside(string: &Range<usize>) -> Range<usize> {
    string.start + 1..string.end - 1
}

fn unescaped(raw: &str) -> String {
    serde_json::from_str(&format!("\"{raw}\"")).unwrap_or_else(|_| raw.to_owned())
}

/// "returnDays" and "return_days" become "return days".
fn as_words(key: &str) -> String {
    let (mut words, mut is_after_lower) = (String::new(), false);
    for letter in key.chars().take(MAX_NAME_BYTES) {
        // "DateOfLoss" has three words, and "WiFi" and "iOS" have one.
        let last = words.rsplit(' ').next().unwrap_or_default();
        let is_word = || last.len() > 2 || (last.len() == 2 && is_function_word(last));
        if is_after_lower && letter.is_uppercase() && is_word() {
            words.push(' ');
        }
        is_after_lower = letter.is_lowercase();
        words.extend(if letter == '_' { ' ' } else { letter }.to_lowercase());
    }
    words
}

fn value(text: &str, span: Range<usize>, open: &mut [Holder], index: usize) -> Vec<Unit> {
    let nearest = open.iter().rev().take(LEAD_DEPTH).rev();
    let labels = nearest.flat_map(|holder| {
        [
            holder.label.as_str(),
            holder.name.as_deref().unwrap_or_default(),
        ]
    });
    let lead = labels
        .filter(|label| !label.is_empty())
        .collect::<Vec<_>>()
        .join(", ");
    let Some(holder) = open.last_mut() else {
        return Vec::new();
    };
    let (key, start) = holder.key.take().unwrap_or((String::new(), span.start));
    let said = match slice(text, &span) {
        "true" => "yes".to_owned(),
        "false" => "no".to_owned(),
        "null" => "unknown".to_owned(),
        token if token.starts_with('"') => unescaped(slice(text, &inside(&span))),
        number => number.to_owned(),
    };
    let is_prose =
        said.split_whitespace().nth(MAX_DATUM_WORDS).is_some() || sentences::is_finished(&said);
    if is_prose {
        return prose(text, inside(&span), &under(&lead, &key));
    }
    let (key, said) = values::in_words(key, said);
    let datum = super::document::field(&key, &said);
    holder.units.push(index);
    holder.record.push((key, said));
    if holder.name.is_none() {
        holder.name = Some(if datum.len() <= MAX_NAME_BYTES {
            datum.replace(": ", " ")
        } else {
            String::new()
        });
    }
    vec![Unit {
        holder: Some(holder.start),
        ..Unit::new(Kind::Datum, start..span.end, datum, &lead)
    }]
}

fn prose(text: &str, string: Range<usize>, lead: &str) -> Vec<Unit> {
    let (mut units, mut start) = (Vec::new(), string.start);
    for line in slice(text, &string).split("\\n") {
        for span in sentences::split(line) {
            let sentence = unescaped(slice(line, &span));
            let span = start + span.start..start + span.end;
            units.push(Unit {
                holder: Some(string.start),
                ..Unit::new(Kind::Sentence, span, sentence, lead)
            });
        }
        start += line.len() + 2;
    }
    units
}
