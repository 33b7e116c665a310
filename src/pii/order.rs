//! Puts things in the order of their spans.
//!
//! `slice::sort` adds several kilobytes to the wasm for each type it sorts; this shares one heap.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::ops::Range;

/// Earliest first, then longest first, then as given.
pub fn by_span<T: Clone>(items: &[T], span: fn(&T) -> &Range<usize>) -> Vec<T> {
    if items.len() < 2 {
        return items.to_vec();
    }
    let mut heap = BinaryHeap::new();
    for (index, Range { start, end }) in items.iter().map(span).enumerate() {
        heap.push((*start, Reverse(*end), index));
    }
    let order = heap.into_sorted_vec().into_iter();
    order
        .filter_map(|(_, _, index)| items.get(index).cloned())
        .collect()
}

/// In order, with no overlaps.
pub fn joined<'a>(spans: impl Iterator<Item = &'a Range<usize>>) -> Vec<Range<usize>> {
    let mut spans = Vec::from_iter(spans.cloned());
    spans.sort_by_key(|span| span.start);
    spans.dedup_by(|later, kept| {
        let overlaps = later.start < kept.end;
        if overlaps {
            kept.end = kept.end.max(later.end);
        }
        overlaps
    });
    spans
}
