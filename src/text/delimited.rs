//! Finds a table whose cells are separated by commas, semicolons or tabs, as a spreadsheet saves it.

use std::ops::Range;

use super::document::{self, Kind, Unit};

pub struct Table {
    pub span: Range<usize>,
    pub rows: Vec<Unit>,
}

/// The tables of `text`, in order: runs of three or more lines with the same number of cells.
pub fn tables(text: &str) -> Vec<Table> {
    let mut start = 0;
    let lines = Vec::from_iter(text.split_inclusive('\n').map(|line| {
        start += line.len();
        let begin = start - line.len();
        (
            begin..begin + line.trim_end().len(),
            cells(line.trim_start_matches('\u{feff}').trim_end()),
        )
    }));
    let runs = lines.chunk_by(|(_, a), (_, b)| a.len() == b.len());
    runs.filter_map(|run| {
        let [(first, header), rows @ ..] = run else {
            return None;
        };
        let is_name = |name: &&str| name.starts_with(char::is_alphabetic);
        if header.len() < 2 || rows.len() < 2 || !header.iter().all(is_name) {
            return None;
        }
        let row = |(span, cells): &(Range<usize>, Vec<&str>)| {
            let filled = header
                .iter()
                .zip(cells)
                .filter(|(_, cell)| !cell.is_empty());
            let fields = filled.map(|(name, cell)| document::field(&name.replace('_', " "), cell));
            let text = Vec::from_iter(fields).join(", ");
            Unit {
                record: document::record(header, cells),
                ..Unit::new(Kind::Datum, span.clone(), text, "")
            }
        };
        Some(Table {
            span: first.start..rows.last()?.0.end,
            rows: rows
                .iter()
                .map(row)
                .filter(|row| !row.text.is_empty())
                .collect(),
        })
    })
    .collect()
}

/// None for prose, in which a space follows a comma.
fn cells(line: &str) -> Vec<&str> {
    let Some(separator) = ['\t', ';', ',']
        .into_iter()
        .find(|mark| line.trim_start().contains(*mark))
    else {
        return Vec::new();
    };
    let mut is_quoted = false;
    let cells = Vec::from_iter(line.split(|c| {
        is_quoted ^= c == '"';
        c == separator && !is_quoted
    }));
    match cells.iter().any(|cell| cell.starts_with(' ')) {
        true => Vec::new(),
        false => cells.iter().map(|cell| cell.trim_matches('"')).collect(),
    }
}
