//! Turns JavaScript's UTF-16 into code points, and spots text that needs no normalizing.
//!
//! The host's `normalize` takes longer than most comparisons do, and most text is written in
//! blocks of Unicode that it never changes.

use wide::{bytemuck, u16x8};

/// The first combining mark. Latin text lies below it.
const FIRST_SUSPECT: u16 = 0x0300;

/// Every character that NFC may change or move starts with a unit in one of these ranges. They are
/// generous, since a false alarm only costs time. Between them lie Greek and Cyrillic, punctuation,
/// symbols, kana, Han, Hangul syllables, emoji, variation selectors and full-width forms.
const SUSPECTS: [(u16, u16); 11] = [
    (FIRST_SUSPECT, 0x0387),
    (0x0483, 0x2001),
    (0x20C0, 0x232A),
    (0x2ADC, 0x2FFF),
    (0x302A, 0x302F),
    (0x3099, 0x309A),
    (0xA000, 0xABFF),
    (0xD7A4, 0xD83B),
    (0xD83F, 0xDBFF),
    (0xE000, 0xFDFF),
    (0xFE10, 0xFF00),
];

const FIRST_SURROGATE: u16 = 0xD800;
const LAST_SURROGATE: u16 = 0xDFFF;
const BLOCK: usize = 8;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Form {
    /// In NFC, and each unit is a code point.
    Plain,
    /// In NFC, with surrogates to decode.
    Composed,
    /// Only the host can tell whether it is in NFC.
    Unknown,
}

/// Copies `units` to `points`, which must be as long, and says what more they need.
pub(crate) fn widen_all(units: &[u16], points: &mut [u32]) -> Form {
    let (Some(&last), Some(last_points)) = (units.last_chunk(), points.last_chunk_mut()) else {
        let mut padded = [0; BLOCK];
        for ((&unit, lane), point) in units.iter().zip(&mut padded).zip(points) {
            (*lane, *point) = (unit, u32::from(unit));
        }
        let padded = u16x8::from_array(padded);
        return form(&[], padded, padded);
    };
    // The last block overlaps the one before it, which spares a loop over the remainder.
    let last = u16x8::from_array(last);
    *last_points = widen(last);
    let blocks = units.as_chunks().0;
    let mut highest = last;
    for (&block, points) in blocks.iter().zip(points.as_chunks_mut().0) {
        let block = u16x8::from_array(block);
        highest = highest.max(block);
        *points = widen(block);
    }
    form(blocks, last, highest)
}

/// The form of `blocks` and `last`. `highest` holds the greatest unit of each lane.
#[inline(always)]
fn form(blocks: &[[u16; BLOCK]], last: u16x8, highest: u16x8) -> Form {
    if highest.saturating_sub(u16x8::splat(FIRST_SUSPECT - 1)) == u16x8::ZERO {
        return Form::Plain;
    }
    let highest = across(highest, u16x8::max);
    // The lowest unit at or after `first`, of which there must be one. Lower units wrap around.
    let lowest_from = |first: u16| {
        let start = u16x8::splat(first);
        let offsets = blocks.iter().map(|&block| u16x8::from_array(block) - start);
        first + across(offsets.fold(last - start, u16x8::min), u16x8::min)
    };
    // That unit either lies in the range, or rules out every range that ends before it.
    let mut clear_below = 0;
    for &(first, end) in SUSPECTS.iter().take_while(|range| range.0 <= highest) {
        if clear_below <= end {
            clear_below = lowest_from(first);
            if clear_below <= end {
                return Form::Unknown;
            }
        }
    }
    match highest >= FIRST_SURROGATE && lowest_from(FIRST_SURROGATE) <= LAST_SURROGATE {
        true => Form::Composed,
        false => Form::Plain,
    }
}

/// Writes the code points of `units` to `points`, which must be as long, and returns their number.
/// A lone surrogate stands for itself.
#[inline(never)]
pub(crate) fn decode(mut units: &[u16], points: &mut [u32]) -> usize {
    let mut count = 0;
    loop {
        while let Some((&block, rest)) = units.split_first_chunk()
            && let block = u16x8::from_array(block)
            && block.saturating_sub(u16x8::splat(FIRST_SURROGATE - 1)) == u16x8::ZERO
        {
            points[count..count + BLOCK].copy_from_slice(&widen(block));
            (units, count) = (rest, count + BLOCK);
        }
        let (point, length) = match char::decode_utf16(units.iter().copied()).next() {
            Some(Ok(character)) => (u32::from(character), character.len_utf16()),
            Some(Err(lone)) => (u32::from(lone.unpaired_surrogate()), 1),
            None => return count,
        };
        points[count] = point;
        (units, count) = (&units[length..], count + 1);
    }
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
