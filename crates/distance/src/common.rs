//! Measures how far two texts agree, a block of symbols at a time.

use wide::u32x8;

const BLOCK: usize = 8;

/// The number of symbols that `a` and `b` share at their start.
#[inline(always)]
pub(crate) fn prefix(a: &[u32], b: &[u32]) -> usize {
    let mut shared = 0;
    for (x, y) in a.as_chunks().0.iter().zip(b.as_chunks().0) {
        if let bits @ 1.. = differences(x, y) {
            return shared + bits.trailing_zeros() as usize;
        }
        shared += BLOCK;
    }
    let rest = a[shared..].iter().zip(&b[shared..]);
    shared + rest.take_while(|(x, y)| x == y).count()
}

/// The number of symbols that `a` and `b` share at their end.
fn suffix(a: &[u32], b: &[u32]) -> usize {
    let mut shared = 0;
    for (x, y) in a
        .as_rchunks()
        .1
        .iter()
        .rev()
        .zip(b.as_rchunks().1.iter().rev())
    {
        if let bits @ 1.. = differences(x, y) {
            return shared + bits.leading_zeros() as usize;
        }
        shared += BLOCK;
    }
    let (a, b) = (&a[..a.len() - shared], &b[..b.len() - shared]);
    let rest = a.iter().rev().zip(b.iter().rev());
    shared + rest.take_while(|(x, y)| x == y).count()
}

/// Drops the shared prefix and suffix, which never changes the distance.
pub(crate) fn trim<'a>(a: &'a [u32], b: &'a [u32]) -> (&'a [u32], &'a [u32]) {
    let start = prefix(a, b);
    let (a, b) = (&a[start..], &b[start..]);
    let end = suffix(a, b);
    (&a[..a.len() - end], &b[..b.len() - end])
}

/// The distance between trimmed texts, if it is plain from their ends: one text is gone, or an edit
/// at each end is all that it takes.
///
/// Trimmed texts differ at both ends, so every alignment starts with an edit and ends with one.
pub(crate) fn distance_at_ends(rows: &[u32], columns: &[u32]) -> Option<usize> {
    if columns.is_empty() || rows.len() == 1 {
        return Some(rows.len());
    }
    let (last_row, last_column) = (rows.len() - 1, columns.len() - 1);
    let agree =
        |a: &[u32], b: &[u32]| a.is_empty() || (a.first() == b.first() && prefix(a, b) == a.len());
    let inner_rows = &rows[1..last_row];
    let two_edits = match rows.len() - columns.len() {
        0 => {
            agree(inner_rows, &columns[1..])
                || agree(&rows[1..], columns)
                || agree(&columns[1..], rows)
        }
        1 => agree(inner_rows, &columns[1..]) || agree(inner_rows, &columns[..last_column]),
        2 => agree(inner_rows, columns),
        _ => false,
    };
    two_edits.then_some(2)
}

/// A bit for each position at which the blocks differ.
#[inline(always)]
fn differences(a: &[u32; BLOCK], b: &[u32; BLOCK]) -> u8 {
    !u32x8::from_array(*a)
        .simd_eq(u32x8::from_array(*b))
        .to_bitmask() as u8
}
