//! The export of crates/schema.

#![cfg(target_arch = "wasm32")]

use adjudge_schema::Schema;
use std::cell::RefCell;
use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use wasm_bindgen::prelude::*;

const MAX_KEPT: usize = 64;

thread_local! {
    /// By the schema's text, since a test often writes its schema inline, anew on each run.
    static KEPT: RefCell<BTreeMap<(String, bool), Schema>> = const { RefCell::new(BTreeMap::new()) };
}

/// Takes and returns JSON text. With no `json`, it only throws if the schema cannot be used.
#[wasm_bindgen]
pub fn issues(schema: String, has_validator: bool, json: Option<String>) -> Result<String, String> {
    KEPT.with_borrow_mut(|kept| {
        if kept.len() > MAX_KEPT {
            kept.clear();
        }
        let schema = match kept.entry((schema, has_validator)) {
            Entry::Occupied(entry) => entry.into_mut(),
            Entry::Vacant(entry) => {
                let schema = Schema::read(&entry.key().0, has_validator)?;
                entry.insert(schema)
            }
        };
        let issues = json.map_or(Ok(Vec::new()), |json| schema.issues(&json))?;
        serde_json::to_string(&issues).map_err(|error| error.to_string())
    })
}

/// Seeds the validator's hash tables. The default asks the global `crypto`, which tests often stub.
#[unsafe(no_mangle)]
unsafe extern "Rust" fn __getrandom_v03_custom(
    bytes: *mut u8,
    length: usize,
) -> Result<(), getrandom::Error> {
    for index in 0..length {
        // SAFETY: getrandom passes a buffer of `length` bytes.
        unsafe {
            bytes
                .add(index)
                .write((index as u8).wrapping_mul(167) ^ 0x5b)
        };
    }
    Ok(())
}
