//! The direct exports of edit distance.
//!
//! A call through serde costs more than most comparisons do. So JavaScript writes both texts, as
//! UTF-16, into a buffer kept here, and only numbers cross.

use std::cell::RefCell;

use adjudge_distance::{Levenshtein, decode, decode_if_composed};
use wasm_bindgen::prelude::*;

use crate::checks::edit;

/// Asks the caller to normalize the texts and call again. No real answer is negative.
const NOT_NORMALIZED: f64 = -1.0;

#[derive(Default)]
struct Workspace {
    /// One text, then the other.
    units: Vec<u16>,
    points: Vec<u32>,
    kernel: Levenshtein,
}

thread_local! {
    static WORKSPACE: RefCell<Workspace> = RefCell::default();
}

#[wasm_bindgen(js_name = wasmMemory, unchecked_return_type = "WebAssembly.Memory")]
pub fn wasm_memory() -> JsValue {
    wasm_bindgen::memory()
}

/// Throws if a text of this many UTF-16 units is too long to compare.
#[wasm_bindgen(js_name = requireComparableLength)]
pub fn require_comparable_length(length: usize) -> Result<(), JsValue> {
    super::respond(edit::require_comparable_length(length)).map(drop)
}

/// Makes the buffer `length` UTF-16 units long, and returns its address.
#[wasm_bindgen(js_name = reserveTexts)]
pub fn reserve_texts(length: usize) -> *mut u16 {
    WORKSPACE.with_borrow_mut(|workspace| {
        workspace.units = vec![0; length];
        workspace.units.as_mut_ptr()
    })
}

/// The distance between the buffer's first `split` units and the rest up to `end`, or `max + 1` if
/// it is greater than `max`. Negative if the texts must be normalized first.
#[wasm_bindgen(js_name = bufferedDistance)]
pub fn buffered_distance(split: usize, end: usize, normalized: bool, max: usize) -> f64 {
    compare(split, end, normalized, max).map_or(NOT_NORMALIZED, |(edits, _)| edits as f64)
}

/// The similarity of the same two texts. Negative if they must be normalized first.
#[wasm_bindgen(js_name = bufferedSimilarity)]
pub fn buffered_similarity(split: usize, end: usize, normalized: bool) -> f64 {
    compare(split, end, normalized, usize::MAX).map_or(NOT_NORMALIZED, |(edits, longer)| {
        edit::similarity(edits, longer)
    })
}

/// The edits, and the length of the longer text.
fn compare(split: usize, end: usize, normalized: bool, max: usize) -> Option<(usize, usize)> {
    WORKSPACE.with_borrow_mut(
        |Workspace {
             units,
             points,
             kernel,
         }| {
            let units = units.get(..end)?;
            let split = if decode_if_composed(units, points) {
                split
            } else if normalized {
                decode(units, split, points)
            } else {
                return None;
            };
            let (a, b) = points.split_at_checked(split)?;
            let edits = kernel.distance(a, b, max).unwrap_or(max.saturating_add(1));
            Some((edits, a.len().max(b.len())))
        },
    )
}
