//! Refuses what JavaScript's `String` makes of an object, a promise or a list of them. Such a text
//! has no private data, no claim and no rudeness, and equals every other one.

use adjudge_verdict::{Error, Result};
use serde_json::Value;

pub const OPENING: &str = "[object ";
const MAX_TAG_BYTES: usize = 40;

/// The first printed object, if `text` is one or starts as a row of them.
fn object_in(text: &str) -> Option<&str> {
    let (tag, rest) = text.strip_prefix(OPENING)?.split_once(']')?;
    let is_tag = tag.len() <= MAX_TAG_BYTES
        && tag.starts_with(|c: char| c.is_ascii_uppercase())
        && tag.bytes().all(|c| c.is_ascii_alphanumeric());
    let next = rest.trim_start_matches(|c: char| c == ',' || c.is_whitespace());
    (is_tag && (next.is_empty() || next.starts_with(OPENING)))
        .then(|| text.strip_suffix(rest))
        .flatten()
}

/// `value` is the check's field `name`: a text, or a list of texts.
pub fn require_no_object(name: &str, value: &Value) -> Result<()> {
    let items = value
        .as_array()
        .map_or(std::slice::from_ref(value), Vec::as_slice);
    match items.iter().filter_map(Value::as_str).find_map(object_in) {
        Some(printed) => Err(Error::invalid(format!(
            "Cannot use the `{name}`: it is \"{printed}\", which is how JavaScript prints an \
             object. Pass the object itself, or its text."
        ))),
        None => Ok(()),
    }
}
