//! Finds JSON, YAML, CSV and lines of `key: value`.

use std::ops::Range;

use serde_json::Value;

use super::{lines, yaml};
use crate::judge::offline::format::rule::{Kind, Layout};
use crate::text::sentences::trimmed;
use crate::text::words::slice;

/// A key of more words is a sentence with a colon in it.
const MAX_KEY_WORDS: usize = 4;

/// None if `kind` is not one of these.
pub fn all(kind: Kind, text: &str, layout: &Layout) -> Option<Vec<Range<usize>>> {
    let body = unfenced(text, layout);
    let data = slice(text, &body);
    let whole = |is_valid: bool| Vec::from_iter(is_valid.then_some(0..text.len()));
    let shifted = |spans: Vec<Range<usize>>| {
        spans
            .into_iter()
            .map(|span| body.start + span.start..body.start + span.end)
            .collect()
    };
    let rows = || records(data).unwrap_or_default();
    let row = |cells: &Vec<Range<usize>>| Some(cells.first()?.start..cells.last()?.end);
    Some(match kind {
        Kind::Json if json(text, layout).is_ok() => whole(true),
        Kind::Json => Vec::from_iter(embedded_json(text)),
        Kind::Yaml => whole(is_yaml(data)),
        Kind::Csv => whole(records(data).is_some()),
        Kind::Pair => lines(text)
            .into_iter()
            .filter(|line| {
                key(slice(text, line))
                    .is_some_and(|key| !slice(text, line).ends_with(&format!("{key}:")))
            })
            .collect(),
        Kind::Key if layout.is_yaml => shifted(yaml::keys(data).unwrap_or_default()),
        Kind::Key => shifted(
            lines(data)
                .into_iter()
                .filter(|line| !slice(data, &(0..line.start)).ends_with(' '))
                .filter_map(|line| Some(line.start..line.start + key(slice(data, &line))?.len()))
                .collect(),
        ),
        Kind::Column if layout.is_csv => shifted(rows().into_iter().next().unwrap_or_default()),
        Kind::Row if layout.is_csv => shifted(
            rows()
                .iter()
                .skip(usize::from(layout.has_header))
                .filter_map(row)
                .collect(),
        ),
        Kind::HeaderRow if layout.is_csv => {
            let is_header = |cells: &&Vec<Range<usize>>| {
                cells
                    .iter()
                    .all(|cell| slice(data, cell).contains(char::is_alphabetic))
            };
            shifted(
                rows()
                    .first()
                    .filter(is_header)
                    .and_then(row)
                    .into_iter()
                    .collect(),
            )
        }
        _ => return None,
    })
}

/// What a code block holds, if the text is one and the description allows that.
fn unfenced(text: &str, layout: &Layout) -> Range<usize> {
    let whole = trimmed(text, 0..text.len());
    let inside = slice(text, &whole)
        .strip_prefix("```")
        .and_then(|rest| rest.strip_suffix("```"));
    match inside.filter(|_| layout.allows_fence) {
        Some(inside) => trimmed(
            text,
            whole.end - 3 - inside.trim_start_matches(char::is_alphanumeric).len()..whole.end - 3,
        ),
        None => whole,
    }
}

pub fn json(text: &str, layout: &Layout) -> Result<Value, String> {
    let data = slice(text, &unfenced(text, layout));
    serde_json::from_str(data).map_err(|error| match data.starts_with("```") {
        true => "It is a code block, not bare JSON. To accept that, add \"code fences allowed\"."
            .to_owned(),
        false => format!("It is not JSON: {error}."),
    })
}

fn embedded_json(text: &str) -> Option<Range<usize>> {
    let span = text.find('{')?..text.rfind('}')? + 1;
    crate::text::json::is_json(slice(text, &span)).then_some(span)
}

fn key(line: &str) -> Option<&str> {
    let (key, value) = line.split_once(':')?;
    let is_name = key.contains(char::is_alphabetic) && is_short_name(key);
    (is_name && (value.is_empty() || value.starts_with([' ', '*']))).then_some(key)
}

/// To a parser, "Sure, here is the file:" is a key too.
fn is_yaml(text: &str) -> bool {
    let is_name = |key: &Range<usize>| {
        let key = slice(text, key);
        key.starts_with(['"', '\'']) || is_short_name(key)
    };
    yaml::keys(text).is_some_and(|keys| keys.iter().all(is_name))
}

fn is_short_name(key: &str) -> bool {
    key.split(' ').count() <= MAX_KEY_WORDS && !key.contains([',', '!', '?', '{'])
}

/// The cells of each row, if every row has the same number, and more than one.
fn records(text: &str) -> Option<Vec<Vec<Range<usize>>>> {
    let (mut rows, mut cells, mut start, mut is_quoted) = (Vec::new(), Vec::new(), 0, false);
    for (at, c) in text.char_indices().chain([(text.len(), '\n')]) {
        is_quoted ^= c == '"';
        if !is_quoted && (c == ',' || c == '\n') {
            cells.push(trimmed(text, std::mem::replace(&mut start, at + 1)..at));
            if c == '\n' {
                rows.push(std::mem::take(&mut cells));
            }
        }
    }
    let width = rows.first()?.len();
    let is_sentence = rows.len() == 1 && text.ends_with(['.', '!', '?']);
    let is_sound = |row: &Vec<Range<usize>>| {
        row.len() == width && row.iter().all(|cell| is_cell(slice(text, cell)))
    };
    (!is_quoted && !is_sentence && width > 1 && rows.iter().all(is_sound)).then_some(rows)
}

/// As RFC 4180 has it: quotes stand round the whole cell, and are doubled inside.
fn is_cell(cell: &str) -> bool {
    match cell.strip_prefix('"').and_then(|it| it.strip_suffix('"')) {
        Some(inside) => !inside.replace("\"\"", "").contains('"'),
        None => !cell.contains('"'),
    }
}
