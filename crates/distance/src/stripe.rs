//! Fills one stripe of the table: up to 256 rows, across a range of columns.
//!
//! Each of its four words needs the word above it in the same column. So word `w` runs `w` columns
//! behind the first, and all four advance together in two vectors. Only the differences along the
//! stripe's lower edge are kept, and they are the upper edge of the next stripe.

use crate::by_symbol::BySymbol;
use crate::word::{BITS, Carry, Slope, Word};
use wide::u64x2;

const WORDS: usize = 4;

/// Rows in a full stripe.
pub(crate) const HEIGHT: usize = BITS * WORDS;

/// More than `HEIGHT`, and a power of two, so that an index needs a mask instead of a bounds check.
const SLOTS: usize = 2 * HEIGHT;

/// Each slope as a carry, by its last two bits. Loading one is cheaper than computing it.
static CARRIES: [Carry<u64x2>; 4] = [carry(0), carry(1), carry(0), carry(-1)];

const fn carry(slope: Slope) -> Carry<u64x2> {
    let Carry { not_up, down } = Carry::of(slope);
    Carry {
        not_up: u64x2::splat(not_up),
        down: u64x2::splat(down),
    }
}

/// Which rows of the current stripe hold each symbol. Masks are kept for each row, not for each
/// symbol, so a large alphabet costs only two bytes a code point.
pub(crate) struct Stripe {
    /// For each symbol, the last row that holds it, counted from 1. All zero between calls.
    slots: BySymbol<u16>,
    /// For each word and slot, the rows that hold the symbol. Slot 0 stays empty.
    masks: Box<[[u64; SLOTS]; WORDS]>,
}

impl Default for Stripe {
    fn default() -> Self {
        Self {
            slots: BySymbol::default(),
            masks: Box::new([[0; SLOTS]; WORDS]),
        }
    }
}

impl Stripe {
    /// Moves `edge` from above `rows` to below them, taking the left border to rise by one a row.
    /// Returns how much the right border rises.
    ///
    /// Takes at most [`HEIGHT`] rows. With fewer, `edge` is left meaningless: the stripe is the last.
    #[inline(never)]
    pub(crate) fn fill(&mut self, rows: &[u32], columns: &[u32], edge: &mut [Slope]) -> isize {
        self.index(rows);
        let edge = &mut edge[..columns.len()];
        let slot_of = self.slots.reader();
        let mut wave = Wave::new();
        for column in 0..columns.len() {
            let slot = usize::from(slot_of(columns[column])) % SLOTS;
            let below = wave.advance(&self.masks, slot, edge[column]);
            if let Some(slope) = edge.get_mut(column.wrapping_sub(WORDS - 1)) {
                *slope = below;
            }
        }
        // The words reach the right border one after another.
        let mut rise = 0;
        for word in 0..WORDS {
            rise += wave.word(word).rise(rows.len().saturating_sub(word * BITS));
            let below = wave.advance(&self.masks, 0, 0);
            if let Some(slope) = edge.get_mut((columns.len() + word).wrapping_sub(WORDS - 1)) {
                *slope = below;
            }
        }
        self.slots.clear(rows);
        rise
    }

    /// Two passes, so that neither has a branch to mispredict.
    #[inline(never)]
    fn index(&mut self, rows: &[u32]) {
        self.slots.enter(rows, 1, |slot| slot + 1, |_, slot| slot);
        let slot_of = self.slots.reader();
        for masks in self.masks.iter_mut() {
            masks[..=rows.len()].fill(0);
        }
        for (masks, rows) in self.masks.iter_mut().zip(rows.chunks(BITS)) {
            let mut bit = 1;
            for &symbol in rows {
                masks[usize::from(slot_of(symbol)) % SLOTS] |= bit;
                bit <<= 1;
            }
        }
    }
}

/// The four words of a stripe, each a column behind the one above.
///
/// A word that has not reached the first column sees no match and a level edge, which leave the
/// left border as it is, so the start needs no special case.
struct Wave {
    /// Words 0 and 2.
    even: Word<u64x2>,
    /// Words 1 and 3.
    odd: Word<u64x2>,
    below_even: Carry<u64x2>,
    below_odd: Carry<u64x2>,
    /// The slot of the column that each word last took.
    slots: [usize; WORDS],
}

impl Wave {
    fn new() -> Self {
        let border = Word {
            up: u64x2::MAX,
            down: u64x2::ZERO,
        };
        let level = Carry {
            not_up: u64x2::ONE,
            down: u64x2::ZERO,
        };
        Self {
            even: border,
            odd: border,
            below_even: level,
            below_odd: level,
            slots: [0; WORDS],
        }
    }

    /// Gives word 0 the next column and the slope above it. Returns the slope below word 3.
    #[inline(always)]
    fn advance(&mut self, masks: &[[u64; SLOTS]; WORDS], slot: usize, above: Slope) -> Slope {
        self.slots = [slot, self.slots[0], self.slots[1], self.slots[2]];
        let matches = |word: usize| {
            u64x2::from_array([word, word + 2].map(|word| masks[word][self.slots[word] % SLOTS]))
        };
        let (even_matches, odd_matches) = (matches(0), matches(1));
        let above = &CARRIES[above as usize % CARRIES.len()];
        let above_even = Carry {
            not_up: above.not_up.interleave_low(self.below_odd.not_up),
            down: above.down.interleave_low(self.below_odd.down),
        };
        self.below_odd = self.odd.advance(odd_matches, self.below_even);
        self.below_even = self.even.advance(even_matches, above_even);
        1 - (self.below_odd.not_up + self.below_odd.down).to_array()[1] as Slope
    }

    fn word(&self, word: usize) -> Word<u64> {
        let pair = if word.is_multiple_of(2) {
            self.even
        } else {
            self.odd
        };
        Word {
            up: pair.up.to_array()[word / 2],
            down: pair.down.to_array()[word / 2],
        }
    }
}
