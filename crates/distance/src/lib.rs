//! Levenshtein distance over code points, in linear memory.
//!
//! Three steps, each taken only if the one before leaves the answer open:
//!
//! 1. [`common`] drops the shared prefix and suffix, which lays bare up to two edits.
//! 2. [`diagonals`] settles texts that differ by few edits, and gives up early on the others.
//! 3. [`band`] fills the part of the table that a cheap enough path could cross, 256 cells at a time.
//!
//! When no more than 64 rows are left after the first step, [`short`] replaces the other two.
//!
//! All three speak of one table. Rows are the longer text, columns the shorter, and `D[r][c]` is
//! the distance between their first `r` and `c` symbols. The `gap` is the difference in length.
//! A cell's *floor* is `D[r][c]` plus the difference in length of what remains: no path through
//! that cell costs less. Floors never fall along a path or along a diagonal.
//!
//! This is a crate of its own so that it is compiled for speed while the core is compiled for
//! size. Nothing public may be generic or `#[inline]`, or the core would compile it instead.

mod band;
mod by_symbol;
mod common;
mod diagonals;
mod pair;
mod shift;
mod short;
mod stripe;
mod utf16;
mod word;

pub use pair::Pair;

use band::Band;
use diagonals::Diagonals;
use short::Short;

/// Computes edit distances. It keeps its buffers, so that repeated calls allocate nothing.
#[derive(Default)]
pub struct Levenshtein {
    diagonals: Diagonals,
    band: Band,
    short: Short,
}

impl Levenshtein {
    /// The fewest insertions, deletions and substitutions that turn `a` into `b`, or `None` as
    /// soon as that is known to exceed `max`. With `usize::MAX` there is always an answer.
    ///
    /// Symbols are code points: lookup tables grow with the largest of them.
    pub fn distance(&mut self, a: &[u32], b: &[u32], max: usize) -> Option<usize> {
        let (long, short) = if a.len() < b.len() { (b, a) } else { (a, b) };
        let gap = long.len() - short.len();
        if gap > max {
            return None;
        }
        let (rows, columns) = common::trim(long, short);
        if let Some(distance) = common::distance_at_ends(rows, columns) {
            return (distance <= max).then_some(distance);
        }
        if rows.len() <= word::BITS {
            return Some(self.short.distance(rows, columns)).filter(|&distance| distance <= max);
        }
        let max = max.min(rows.len());
        match self.diagonals.follow(rows, columns, max) {
            Ok(distance) => Some(distance),
            Err(miss) if miss.least > max => None,
            Err(miss) => self.band.search(rows, columns, max, miss),
        }
    }
}

/// What a search learned by failing.
#[derive(Clone, Copy)]
struct Miss {
    /// The distance is at least this.
    least: usize,
    /// The distance if edits keep coming at the rate seen so far. It steers the search, and never
    /// changes its answer.
    forecast: usize,
}

impl Miss {
    /// The search spent `edits` on `passed` symbols, and has `remaining` symbols to go.
    fn new(least: usize, edits: usize, passed: usize, remaining: usize) -> Self {
        let rate = edits as f32 / (passed + 1) as f32;
        let ahead = (rate * remaining as f32) as usize;
        Self {
            least,
            forecast: least + ahead.min(remaining),
        }
    }
}
