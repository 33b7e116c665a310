//! Fits values to the wire format's limits, which count strings in UTF-16 units.

use serde::Serialize;
use serde_json::{Map, Value};

/// Stands for no text, where the format needs one.
pub const EMPTY: &str = "(empty)";
const METADATA_KEYS: usize = 50;
const METADATA_BYTES: usize = 100_000;

/// `text` in at most `limit` units, ending in "…" if it was cut. PostgreSQL refuses a NUL.
pub fn text(text: &str, limit: usize) -> String {
    let is_cut = exceeds(text, limit);
    let mut room = limit.saturating_sub(is_cut.into());
    let kept = text.chars().map_while(|character| {
        room = room.checked_sub(character.len_utf16())?;
        Some(match character {
            '\0' => char::REPLACEMENT_CHARACTER,
            other => other,
        })
    });
    kept.chain(is_cut.then_some('…')).collect()
}

pub fn exceeds(text: &str, limit: usize) -> bool {
    text.encode_utf16().nth(limit).is_some()
}

/// For a field that may not be empty.
pub fn required(value: &str, limit: usize) -> String {
    match value.trim() {
        "" => EMPTY.into(),
        _ => text(value, limit),
    }
}

pub fn json(value: &impl Serialize) -> String {
    serde_json::to_string(value).unwrap_or_default()
}

/// The entries that fit, and the names of the others.
pub fn metadata(all: &Map<String, Value>) -> (Map<String, Value>, Vec<&str>) {
    let (mut kept, mut dropped, mut bytes) = (Map::new(), Vec::new(), 2);
    for (name, value) in all {
        let size = json(name).len() + json(value).len() + 2;
        if kept.len() < METADATA_KEYS && bytes + size <= METADATA_BYTES {
            bytes += size;
            kept.insert(name.clone(), value.clone());
        } else {
            dropped.push(name.as_str());
        }
    }
    (kept, dropped)
}
