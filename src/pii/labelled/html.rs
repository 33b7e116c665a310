//! Lays HTML out as plain text, so that a label reaches its value across the tags between them.
//!
//! A table becomes rows of cells between bars. Every other character keeps its place.

use std::ops::Range;

use crate::pii::cue::{byte, forward, is_in, slice};

const INLINE: &str = "a abbr b code em font i kbd label mark s small span strong sub sup time u";
/// A line with no cell, which ends a table.
const BREAK: &[u8] = b"\n \n";

struct Tag<'a> {
    span: Range<usize>,
    name: &'a [u8],
    closes: bool,
}

#[derive(Default)]
struct Row {
    start: usize,
    column: usize,
    has_data: bool,
}

/// None if the folded `text` has no tags.
pub fn laid_out(text: &[u8]) -> Option<Vec<u8>> {
    let tags = tags(text);
    let ends_rows = |tag: &&Tag| tag.closes && is_in("tr table", tag.name);
    let rows_end = tags.iter().rfind(ends_rows).map_or(0, |tag| tag.span.end);
    let mut page = tags.first().map(|_| text.to_vec())?;
    let (mut row, mut done) = (None::<Row>, 0);
    // For each column, how many more rows a cell from above takes up.
    let mut taken = Vec::<usize>::new();
    for Tag { span, name, closes } in tags {
        let between = page.get_mut(done..span.start).filter(|_| row.is_some());
        for byte in between.into_iter().flatten() {
            if b"\n|".contains(byte) {
                *byte = b' ';
            }
        }
        done = span.end;
        // A row lasts until the next, since a line between the two would end the table.
        let ends_row = is_in("table", name) || !closes && is_in("tr", name) || done == rows_end;
        if let Some(ended) = row.take_if(|_| ends_row) {
            for rows in taken.iter_mut().skip(ended.column) {
                *rows = rows.saturating_sub(1);
            }
            while taken.pop_if(|rows| *rows == 0).is_some() {}
            // A row of headings starts a table anew, as it does under a title.
            if !ended.has_data {
                write(&mut page, ended.start..span.start, BREAK);
            }
        }
        let mut marks = Vec::new();
        match &mut row {
            Some(row) if !closes && is_in("td th", name) => {
                row.has_data |= is_in("td", name);
                let tag = slice(text, span.clone());
                let mut width = number(tag, b"colspan").min(span.len());
                while width > 0 && marks.len() < span.len() {
                    taken.resize(taken.len().max(row.column + 1), 0);
                    match taken.get_mut(row.column) {
                        Some(rows @ 1..) => *rows -= 1,
                        Some(rows) => (*rows, width) = (number(tag, b"rowspan") - 1, width - 1),
                        None => {}
                    }
                    row.column += 1;
                    marks.push(b'|');
                }
            }
            Some(_) => {}
            None if is_in("table", name) => (marks, taken) = (BREAK.to_vec(), Vec::new()),
            None if !closes && is_in("dd", name) => marks.push(b':'),
            None if is_in(INLINE, name) || is_in("dt", name) && closes => {}
            None => marks.push(b'\n'),
        }
        if !closes && is_in("tr", name) && span.start < rows_end {
            row = Some(Row {
                start: span.start,
                ..Row::default()
            });
        }
        marks.resize(span.len(), b' ');
        write(&mut page, span, &marks);
    }
    Some(page)
}

fn write(page: &mut [u8], span: Range<usize>, marks: &[u8]) {
    for (place, &mark) in page.get_mut(span).into_iter().flatten().zip(marks) {
        *place = mark;
    }
}

fn tags(text: &[u8]) -> Vec<Tag<'_>> {
    let starts = (0..text.len()).filter(|&at| byte(text, at) == b'<');
    let tag = |start: usize| {
        let closes = byte(text, start + 1) == b'/';
        let first = start + 1 + usize::from(closes);
        let named = forward(text, first, |b| b.is_ascii_alphanumeric());
        let end = forward(text, named, |b| !b"<>".contains(&b));
        let is_tag = byte(text, first).is_ascii_alphabetic()
            && b" \n/>".contains(&byte(text, named))
            && byte(text, end) == b'>';
        is_tag.then(|| Tag {
            span: start..end + 1,
            name: slice(text, first..named),
            closes,
        })
    };
    starts.filter_map(tag).collect()
}

/// An attribute's value, from 1 to 99.
fn number(tag: &[u8], attribute: &[u8]) -> usize {
    let mut windows = slice(tag, 0..tag.len().min(500)).windows(attribute.len());
    let at = windows.position(|it| it.eq_ignore_ascii_case(attribute));
    let start = at.map(|at| forward(tag, at + attribute.len(), |b| b"=\"' ".contains(&b)));
    let digits = tag.iter().skip(start.unwrap_or(tag.len())).take(2);
    let digits = digits.take_while(|b| b.is_ascii_digit());
    digits.fold(0, |n, b| n * 10 + usize::from(b - b'0')).max(1)
}
