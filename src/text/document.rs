//! Reads a text, be it prose, Markdown, CSV or JSON, as the units that are judged one by one.
//!
//! Markup, list markers and citation marks say nothing, so a unit's text has none. What a list
//! item, a row or a value needs in order to be understood comes with it, as its lead.

use std::ops::Range;

use super::words::slice;
use super::{delimited, json, markdown};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Sentence,
    Heading,
    /// A sentence of a list item.
    Item,
    /// A row of a table, or a value in JSON that is not prose.
    Datum,
    Code,
    /// An entry in a list of sources, or a footnote that names one.
    Source,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Unit {
    pub kind: Kind,
    /// Where it stands in the text that was read.
    pub span: Range<usize>,
    pub text: String,
    /// The heading, lead-in or path that it stands under. May be empty.
    pub lead: String,
    /// Where its Markdown links point.
    pub links: Vec<String>,
    /// The keys and values of the row that it is, or of the JSON object whose first value it is.
    /// An object that is itself under a key ends with that, as a value with no key.
    pub record: Vec<(String, String)>,
    /// A JSON value under all the keys of its object that have it, such as each day's hours.
    pub among: Option<String>,
    /// In JSON, where the object, array or string of prose that holds it starts.
    pub holder: Option<usize>,
}

/// A lead is repeated with each unit under it, so a longer one keeps only its end.
const MAX_LEAD_BYTES: usize = 240;

impl Unit {
    pub(super) fn new(kind: Kind, span: Range<usize>, text: String, lead: &str) -> Self {
        let start = (lead.len().saturating_sub(MAX_LEAD_BYTES)..lead.len())
            .find(|&at| lead.is_char_boundary(at));
        let lead = lead.get(start.unwrap_or_default()..).unwrap_or_default();
        let lead = match lead.contains(char::is_alphanumeric) {
            true => lead.trim_end_matches([':', '：', ' ']).to_owned(),
            false => String::new(),
        };
        Self {
            kind,
            span,
            text,
            lead,
            links: Vec::new(),
            record: Vec::new(),
            among: None,
            holder: None,
        }
    }
}

/// The units of `text`, in order.
pub fn units(text: &str) -> Vec<Unit> {
    nested(text, 0)
}

/// `depth` counts the blocks of code that `text` was found in.
pub(super) fn nested(text: &str, depth: usize) -> Vec<Unit> {
    if json::is_json(text) {
        return json::units(text);
    }
    let prose = |span: Range<usize>| {
        let units = markdown::units(slice(text, &span), depth).into_iter();
        units.map(move |unit| Unit {
            span: span.start + unit.span.start..span.start + unit.span.end,
            ..unit
        })
    };
    let (mut units, mut start) = (Vec::new(), 0);
    // A fence must stay whole. What a plain one holds comes back here.
    let tables = if text.contains("```") {
        Vec::new()
    } else {
        delimited::tables(text)
    };
    for table in tables {
        units.extend(prose(start..table.span.start).chain(table.rows));
        start = table.span.end;
    }
    units.extend(prose(start..text.len()));
    units
}

/// `text` as it is read under `lead`.
pub fn under(lead: &str, text: &str) -> String {
    match lead.chars().next_back() {
        None => text.to_owned(),
        Some('.' | '?' | '!' | '。' | '？' | '！') => format!("{lead} {text}"),
        Some(_) => format!("{lead}: {text}"),
    }
}

const YES: [&str; 5] = ["yes", "true", "✓", "✔", "✅"];
const NO: [&str; 5] = ["no", "false", "✗", "✘", "❌"];

pub(super) fn is_yes_or_no(value: &str) -> bool {
    is_one_of(&YES, value) || is_one_of(&NO, value)
}

/// `value` as it is read under its key or its column's header.
pub(super) fn field(name: &str, value: &str) -> String {
    // A model overlooks the last word of "refundable: no".
    match is_one_of(&NO, value) && !name.is_empty() {
        true => format!("not {name}"),
        false => under(name, value),
    }
}

/// A table's row as it is read under `header`.
pub(super) fn row(header: &[String], cells: &[String]) -> String {
    let named = header
        .iter()
        .zip(cells)
        .filter(|(_, cell)| !cell.is_empty());
    let join = |skipped, mark, read: &dyn Fn(&str, &str) -> String| {
        Vec::from_iter(
            named
                .clone()
                .skip(skipped)
                .map(|(name, cell)| read(name, cell)),
        )
        .join(mark)
    };
    match (header, cells) {
        // With its corner empty, a table compares the things that its columns name.
        ([corner, _, _, ..], [aspect, values @ ..])
            if corner.is_empty() && !aspect.is_empty() && named.clone().count() > 1 =>
        {
            if values.iter().any(|value| is_yes_or_no(value)) {
                join(1, "; ", &|thing, value| under(thing, &field(aspect, value)))
            } else {
                under(
                    aspect,
                    &join(1, ", ", &|thing, value| format!("{value} for {thing}")),
                )
            }
        }
        _ => join(0, ", ", &field),
    }
}

fn is_one_of(marks: &[&str], value: &str) -> bool {
    marks.iter().any(|mark| value.eq_ignore_ascii_case(mark))
}

pub(super) fn record(header: &[impl ToString], cells: &[impl ToString]) -> Vec<(String, String)> {
    let fields = header.iter().zip(cells);
    Vec::from_iter(fields.map(|(key, value)| (key.to_string(), value.to_string())))
}

#[cfg(test)]
mod tests;
