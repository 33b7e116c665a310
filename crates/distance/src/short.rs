//! Fills a table whose rows fit one word. At this size, setting up a band costs more than it saves.

use crate::by_symbol::BySymbol;
use crate::word::{Carry, Word};

#[derive(Default)]
pub(crate) struct Short {
    /// The rows that hold each symbol. All zero between calls.
    masks: BySymbol<u64>,
}

impl Short {
    /// Requires at most [`BITS`](crate::word::BITS) rows.
    pub(crate) fn distance(&mut self, rows: &[u32], columns: &[u32]) -> usize {
        self.masks
            .enter(rows, 1, |bit| bit << 1, |mask, bit| mask | bit);
        let mask_of = self.masks.reader();
        let mut word = Word::RISING;
        for &symbol in columns {
            word.advance(mask_of(symbol), Carry::of(1));
        }
        self.masks.clear(rows);
        columns.len().saturating_add_signed(word.rise(rows.len()))
    }
}
