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

/// A bit for each position at which the blocks differ.
#[inline(always)]
fn differences(a: &[u32; BLOCK], b: &[u32; BLOCK]) -> u8 {
    !u32x8::from_array(*a)
        .simd_eq(u32x8::from_array(*b))
        .to_bitmask() as u8
}
