//! Lines up the cells of a table for a terminal.

const MAX_WIDTH: usize = 118;

/// Each row has `labels` cells of words, then figures, and last a remark, which may be empty.
pub fn aligned(rows: &[Vec<String>], labels: usize) -> Vec<String> {
    let widths = widths(rows);
    let line = |row: &Vec<String>| {
        let cells = row.iter().zip(&widths).enumerate();
        let cells = cells.map(
            |(at, (cell, &width))| match at < labels || at + 1 == row.len() {
                true => format!("  {cell:<width$}"),
                false => format!("  {cell:>width$}"),
            },
        );
        String::from_iter(cells).trim_end().to_owned()
    };
    rows.iter().map(line).collect()
}

/// As [`aligned`], but the figures that don't fit go on in another table, under the same labels.
pub fn wrapped(rows: &[Vec<String>], labels: usize) -> Vec<String> {
    let widths = Vec::from_iter(widths(rows).into_iter().map(|width| width + 2));
    let last = widths.len().saturating_sub(1);
    let fixed: usize = widths.iter().take(labels).chain(widths.last()).sum();
    let (mut tables, mut start) = (Vec::new(), labels);
    while start < last {
        let fits = |&end: &usize| fixed + widths[start..end].iter().sum::<usize>() <= MAX_WIDTH;
        let end = (start + 1..=last)
            .take_while(fits)
            .last()
            .unwrap_or(start + 1);
        let part = |row: &Vec<String>| [&row[..labels], &row[start..end], &row[last..]].concat();
        tables.push(aligned(&Vec::from_iter(rows.iter().map(part)), labels));
        start = end;
    }
    tables.join(&String::new())
}

fn widths(rows: &[Vec<String>]) -> Vec<usize> {
    let width = |at: usize| rows.iter().map(|row| row[at].chars().count()).max();
    let columns = rows.first().map_or(0, Vec::len);
    (0..columns).filter_map(width).collect()
}
