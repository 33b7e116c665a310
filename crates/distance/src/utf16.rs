//! Turns JavaScript's UTF-16 into code points, and spots text that needs no normalizing.
//!
//! The host's `normalize` takes longer than most comparisons do, and most text is written in
//! blocks of Unicode that it never changes.

use wide::{bytemuck, u16x8};

/// The first combining mark. Latin text lies below it.
const FIRST_SUSPECT: u16 = 0x0300;

/// Every character that NFC may change or move lies in one of these ranges, as do the surrogates.
/// They are generous, since a false alarm only costs time. Between them lie Greek and Cyrillic,
/// punctuation, kana, Han, Hangul syllables and full-width forms.
const SUSPECTS: [(u16, u16); 7] = [
    (FIRST_SUSPECT, 0x0387),
    (0x0483, 0x2001),
    (0x20C0, 0x2FFF),
    (0x302A, 0x302F),
    (0x3099, 0x309A),
    (0xA000, 0xABFF),
    (0xD7A4, 0xFF00),
];

/// Writes the code points of `units` to `points`, and returns their number. A lone surrogate stands
/// for itself.
#[inline(never)]
pub(crate) fn decode(units: &[u16], points: &mut [u32]) -> usize {
    let mut count = 0;
    for (decoded, point) in char::decode_utf16(units.iter().copied()).zip(points) {
        *point = decoded.map_or_else(|lone| lone.unpaired_surrogate().into(), u32::from);
        count += 1;
    }
    count
}

/// Says whether `units` is plainly in NFC and has no surrogates. If so, each unit is a code point,
/// and `points`, which must be as long, holds them.
pub(crate) fn decode_if_composed(units: &[u16], points: &mut [u32]) -> bool {
    let (Some(&last), Some(last_points)) = (units.last_chunk(), points.last_chunk_mut()) else {
        points
            .iter_mut()
            .zip(units)
            .for_each(|(point, &unit)| *point = u32::from(unit));
        return units
            .iter()
            .all(|unit| *unit < FIRST_SUSPECT || !is_suspect(unit));
    };
    // The last block overlaps the one before it, which spares a loop over the remainder.
    let last = u16x8::from_array(last);
    let blocks = || {
        units
            .as_chunks()
            .0
            .iter()
            .map(|&block| u16x8::from_array(block))
    };
    let mut highest = last;
    *last_points = widen(last);
    for (block, points) in blocks().zip(points.as_chunks_mut().0) {
        highest = highest.max(block);
        *points = widen(block);
    }
    if highest.saturating_sub(u16x8::splat(FIRST_SUSPECT - 1)) == u16x8::ZERO {
        return true;
    }
    let highest = across(highest, u16x8::max);

    // One pass finds the lowest unit at or after a range's start. Either it lies in that range, or
    // it rules out every range that ends before it.
    let mut clear_below = 0;
    for (first, end) in SUSPECTS {
        if first > highest {
            break;
        }
        if clear_below <= end {
            let start = u16x8::splat(first);
            let offsets = blocks().fold(last - start, |least, block| least.min(block - start));
            clear_below = first + across(offsets, u16x8::min);
            if clear_below <= end {
                return false;
            }
        }
    }
    true
}

fn is_suspect(unit: &u16) -> bool {
    SUSPECTS
        .iter()
        .any(|&(first, last)| (first..=last).contains(unit))
}

/// Interleaving with zeros widens on a little-endian machine, as wasm is. `wide`'s own conversion
/// goes lane by lane there.
#[inline(always)]
fn widen(block: u16x8) -> [u32; 8] {
    bytemuck::cast([
        block.interleave_low(u16x8::ZERO),
        block.interleave_high(u16x8::ZERO),
    ])
}

/// Combines all eight lanes in three steps. `wide`'s own reductions go lane by lane in wasm.
#[inline(always)]
fn across(block: u16x8, combine: impl Fn(u16x8, u16x8) -> u16x8) -> u16 {
    let halve = |block: u16x8| combine(block.interleave_low(block), block.interleave_high(block));
    halve(halve(halve(block))).to_array()[0]
}
