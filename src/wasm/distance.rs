//! The direct exports of edit distance.
//!
//! A call through serde costs more than most comparisons do. So JavaScript writes both texts, as
//! UTF-16, into a buffer kept here, and only numbers cross.

use std::cell::RefCell;

use adjudge_distance::Pair;
use wasm_bindgen::prelude::*;

use crate::checks::edit::{self, EditScale, shortcut};
use crate::pipeline::printed;

thread_local! {
    static PAIR: RefCell<Pair> = RefCell::default();
}

#[wasm_bindgen(js_name = wasmMemory, unchecked_return_type = "WebAssembly.Memory")]
pub fn wasm_memory() -> JsValue {
    wasm_bindgen::memory()
}

/// Throws if a text of this many UTF-16 units is too long to compare.
#[wasm_bindgen(js_name = requireComparableLength)]
pub fn require_comparable_length(length: usize) -> Result<(), JsValue> {
    adjudge_bridge::respond(edit::require_comparable_length(length)).map(drop)
}

/// Makes the buffer `length` UTF-16 units long, and returns its address.
#[wasm_bindgen(js_name = reserveTexts)]
pub fn reserve_texts(length: usize) -> *mut u16 {
    PAIR.with_borrow_mut(|pair| pair.reserve(length).as_mut_ptr())
}

/// See [`Pair::distance`]. Negative if the texts must be normalized first.
///
/// `normalized` is 0 or 1, since a boolean takes the runtime longer to convert.
#[wasm_bindgen(js_name = bufferedDistance)]
pub fn buffered_distance(split: usize, end: usize, normalized: u32, max: usize) -> i32 {
    match PAIR.with_borrow_mut(|pair| pair.distance(split, end, normalized != 0, max)) {
        Some(edits) => edits as i32,
        None => -1,
    }
}

/// The similarity of the texts last compared, given their distance.
#[wasm_bindgen(js_name = bufferedSimilarity)]
pub fn buffered_similarity(edits: usize) -> f64 {
    PAIR.with_borrow(|pair| edit::similarity(edits, pair.longer_length()))
}

/// See [`shortcut::passing`]. It is for the texts last compared, given their distance.
#[wasm_bindgen(js_name = bufferedPass, unchecked_return_type = "Verdict | undefined")]
pub fn buffered_pass(
    edits: usize,
    absolute: bool,
    options: JsValue,
    negated: bool,
    langsmith: bool,
) -> JsValue {
    let Ok(options) = adjudge_bridge::read_directly(options) else {
        return JsValue::UNDEFINED;
    };
    if PAIR.with_borrow(|pair| pair.either_opens_with(printed::OPENING)) {
        return JsValue::UNDEFINED;
    }
    let scale = if absolute {
        EditScale::Absolute
    } else {
        EditScale::Relative
    };
    let longer = PAIR.with_borrow(Pair::longer_length);
    shortcut::passing(edits, longer, scale, options, negated, langsmith)
        .map_or(JsValue::UNDEFINED, |verdict| {
            adjudge_bridge::to_js(&verdict)
        })
}
