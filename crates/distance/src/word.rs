//! Computes 64 cells of a column at once (Myers, in Hyyrö's form).
//!
//! Neighbouring cells differ by -1, 0 or 1, so 64 cells of a column are two bit masks, and the next
//! column follows from them in about fifteen operations.

use std::ops::{BitAnd, BitOr, BitXor, Not, Shl, Shr};
use wide::u64x2;

/// Rows in a word.
pub(crate) const BITS: usize = 64;

/// One word, or a vector of independent words.
pub(crate) trait Bits:
    Copy
    + Not<Output = Self>
    + BitAnd<Output = Self>
    + BitOr<Output = Self>
    + BitXor<Output = Self>
    + Shl<u32, Output = Self>
    + Shr<u32, Output = Self>
{
    fn wrapping_sum(self, other: Self) -> Self;
}

impl Bits for u64 {
    fn wrapping_sum(self, other: Self) -> Self {
        self.wrapping_add(other)
    }
}

impl Bits for u64x2 {
    fn wrapping_sum(self, other: Self) -> Self {
        self + other
    }
}

/// A cell minus its left neighbour: -1, 0 or 1.
pub(crate) type Slope = i8;

/// A [`Slope`] on its way from one word to the word below, in bit 0 of each field.
#[derive(Clone, Copy)]
pub(crate) struct Carry<T> {
    /// Kept inverted, which takes two operations off the chain from one column to the next.
    pub not_up: T,
    pub down: T,
}

impl Carry<u64> {
    #[inline(always)]
    pub(crate) const fn of(slope: Slope) -> Self {
        Self {
            not_up: (slope < 1) as u64,
            down: (slope < 0) as u64,
        }
    }
}

/// Cells of a column, as a bit for each that is one more than the cell above, or one less.
#[derive(Clone, Copy)]
pub(crate) struct Word<T> {
    pub up: T,
    pub down: T,
}

impl<T: Bits> Word<T> {
    /// Moves one column on; `matches` marks the rows that hold its symbol. Takes the slope above
    /// the word, and returns that of its last row.
    #[inline(always)]
    pub(crate) fn advance(&mut self, matches: T, above: Carry<T>) -> Carry<T> {
        let free_from_left = matches | self.down;
        let matches = matches | above.down;
        // The addition carries each match down the run of rising cells below it.
        let seeds = matches & self.up;
        let carried = seeds.wrapping_sum(self.up);
        let not_up = (carried | (matches | self.up)) & !self.down;
        let down = (self.up & !carried) | seeds;
        let below = Carry {
            not_up: not_up >> 63,
            down: down >> 63,
        };
        let (not_up, down) = (not_up << 1 | above.not_up, down << 1 | above.down);
        *self = Self {
            up: down | (not_up & !free_from_left),
            down: free_from_left & !not_up,
        };
        below
    }
}

impl Word<u64> {
    /// The table's left border: every cell is one more than the cell above.
    pub(crate) const RISING: Self = Self {
        up: u64::MAX,
        down: 0,
    };

    /// How much the column rises over its first `rows` cells.
    pub(crate) fn rise(self, rows: usize) -> isize {
        let used = if rows < BITS {
            (1 << rows) - 1
        } else {
            u64::MAX
        };
        (self.up & used).count_ones() as isize - (self.down & used).count_ones() as isize
    }
}
