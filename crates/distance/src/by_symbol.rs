//! A table with an entry for each symbol, which grows to the largest that it has been given.

pub(crate) struct BySymbol<T> {
    /// The last entry belongs to no symbol and stays zero. It answers for all that lie past it.
    entries: Vec<T>,
}

impl<T: Copy + Default> Default for BySymbol<T> {
    fn default() -> Self {
        Self {
            entries: vec![T::default()],
        }
    }
}

impl<T: Copy + Default> BySymbol<T> {
    /// Merges each row's token into the entry of its symbol, in order. The tokens are `first`, then
    /// `next` of each before. The first rows may be merged twice, which must change nothing.
    #[inline(always)]
    pub(crate) fn enter(
        &mut self,
        rows: &[u32],
        first: T,
        next: impl Fn(T) -> T,
        merge: impl Fn(T, T) -> T,
    ) {
        // The table grows outside the inner loop, where a call would cost V8 its registers.
        loop {
            let last = self.entries.len() - 1;
            let entries = &mut self.entries[..last];
            let mut token = first;
            let done = in_fours(rows, |symbol| {
                let entry = entries.get_mut(symbol as usize)?;
                *entry = merge(*entry, token);
                token = next(token);
                Some(())
            });
            if done.is_some() {
                return;
            }
            self.grow(rows);
        }
    }

    /// Looks symbols up without a branch. One that was not entered gives zero.
    #[inline(always)]
    pub(crate) fn reader(&self) -> impl Fn(u32) -> T + Copy {
        let entries = self.entries.as_slice();
        let last = entries.len().checked_sub(1);
        move |symbol| last.map_or(T::default(), |last| entries[last.min(symbol as usize)])
    }

    /// Takes the rows that were entered.
    #[inline(always)]
    pub(crate) fn clear(&mut self, rows: &[u32]) {
        let entries = self.entries.as_mut_slice();
        in_fours(rows, |symbol| {
            *entries.get_mut(symbol as usize)? = T::default();
            Some(())
        });
    }

    #[cold]
    #[inline(never)]
    fn grow(&mut self, rows: &[u32]) {
        let largest = rows.iter().fold(0, |largest, &symbol| symbol.max(largest));
        let length = (largest as usize + 2).next_multiple_of(1 << 12);
        self.entries.resize(length, T::default());
    }
}

/// Reads four symbols before it visits any. A read that follows a write may have to wait until
/// the write's address is known, and that address comes from the read before.
#[inline(always)]
fn in_fours(symbols: &[u32], mut visit: impl FnMut(u32) -> Option<()>) -> Option<()> {
    let (fours, rest) = symbols.as_chunks();
    for &[a, b, c, d] in fours {
        visit(a)?;
        visit(b)?;
        visit(c)?;
        visit(d)?;
    }
    rest.iter().try_for_each(|&symbol| visit(symbol))
}
