//! Finds the cells of Markdown, CSV, TSV and space-aligned tables, with what their headers mean.
//!
//! It reads lines and not a document, so it also finds a table in a block of code or a JSON string.

use std::ops::Range;

use crate::pii::cue::{forward, slice, tokens};

const DELIMITERS: [&[u8]; 5] = [b"|", b"\t", b";", b",", b"  "];

/// In order. A cell is left out if `header` makes nothing of the one that heads its column.
pub fn cells<T: Copy>(
    text: &[u8],
    header: impl Fn(&Range<usize>) -> Option<T>,
) -> Vec<(Range<usize>, T)> {
    let mut found = Vec::new();
    let (mut delimiter, mut columns) = (&b"|"[..], Vec::new());
    for line in tokens(text, |byte| byte != b'\n') {
        let row = split(text, &line, delimiter);
        if row.len() > 1 && !columns.is_empty() && (row.len() == columns.len() || delimiter == b"|")
        {
            let headed = row.into_iter().zip(&columns);
            found.extend(headed.filter_map(|(cell, &column)| Some((cell, column?))));
            continue;
        }
        // A table in a JSON string starts on the line of its key.
        let key = slice(text, line.clone())
            .windows(2)
            .rposition(|pair| pair == b"\":");
        let opening = |key| forward(text, line.start + key + 2, |b| b" \"".contains(&b));
        let line = key.map_or(line.start, opening)..line.end;
        let written = slice(text, line.clone()).trim_ascii_end();
        // Commas are also in prose, and in JSON.
        let is_prose =
            written.contains(&b':') || written.ends_with(b",") || written.ends_with(b"!");
        let is_used =
            |mark: &&[u8]| split(text, &line, mark).len() > 1 && (*mark == b"|" || !is_prose);
        delimiter = DELIMITERS.into_iter().find(is_used).unwrap_or(b"|");
        columns = split(text, &line, delimiter).iter().map(&header).collect();
        if columns.len() < 2 || delimiter != b"|" && columns.iter().all(Option::is_none) {
            columns.clear();
        }
    }
    found
}

fn split(text: &[u8], line: &Range<usize>, delimiter: &[u8]) -> Vec<Range<usize>> {
    let (mut cells, mut start, mut is_quoted) = (Vec::new(), line.start, false);
    for (at, &byte) in line.clone().zip(slice(text, line.clone())) {
        is_quoted ^= byte == b'"' && delimiter != b"|";
        if !is_quoted && slice(text, at..line.end).starts_with(delimiter) {
            // A row of spaces is one gap.
            cells.extend((byte != b' ' || start < at).then_some(start..at));
            start = at + 1;
        }
    }
    cells.push(start..line.end);
    cells
}
