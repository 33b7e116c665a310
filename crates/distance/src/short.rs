//! Fills a table whose rows fit one word. At this size, setting up a band costs more than it saves.

use crate::word::{Carry, Word};

#[derive(Default)]
pub(crate) struct Short {
    /// For each symbol, the rows that hold it. All zero between calls.
    masks: Vec<u64>,
}

impl Short {
    /// Requires at most [`BITS`](crate::word::BITS) rows.
    pub(crate) fn distance(&mut self, rows: &[u32], columns: &[u32]) -> usize {
        let mut masks = self.masks.as_mut_slice();
        let mut bit = 1;
        for &symbol in rows {
            if symbol as usize >= masks.len() {
                masks = grow(&mut self.masks, symbol);
            }
            masks[symbol as usize] |= bit;
            bit <<= 1;
        }
        let mut word = Word::RISING;
        for &symbol in columns {
            word.advance(
                masks.get(symbol as usize).copied().unwrap_or(0),
                Carry::of(1),
            );
        }
        rows.iter().for_each(|&symbol| masks[symbol as usize] = 0);
        columns.len().saturating_add_signed(word.rise(rows.len()))
    }
}

/// Lengthens a table that is indexed by symbol until it has room for `symbol`.
#[cold]
#[inline(never)]
pub(crate) fn grow<T: Clone + Default>(table: &mut Vec<T>, symbol: u32) -> &mut [T] {
    table.resize(
        (symbol as usize + 1).next_multiple_of(1 << 12),
        T::default(),
    );
    table
}
