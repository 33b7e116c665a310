//! Parses text that is known to be JSON, as JavaScript would.

use serde_json::Value;

/// The error completes a sentence whose subject is the text.
pub fn parse(text: &str) -> Result<Value, String> {
    let parsed = serde_json::from_str(text).or_else(|_| serde_json::from_str(&mended(text)));
    parsed.map_err(|error| match error.to_string() {
        problem if problem.starts_with("recursion") => "is nested 128 deep or more".to_owned(),
        problem => format!("cannot be read: {problem}"),
    })
}

/// Puts U+FFFD for half a surrogate pair, which JSON allows and Rust's strings don't. Cutting a
/// string in the middle of an emoji leaves one.
fn mended(text: &str) -> String {
    let unit = |text: &str| u16::from_str_radix(text.strip_prefix("\\u")?.get(..4)?, 16).ok();
    let (mut mended, mut rest) = (String::with_capacity(text.len()), text);
    while let Some(start) = rest.find('\\') {
        let (before, escape) = rest.split_at(start);
        mended.push_str(before);
        let (kept, length) = match (unit(escape), escape.get(6..).and_then(unit)) {
            (Some(0xD800..0xDC00), Some(0xDC00..0xE000)) => (&escape[..12], 12),
            (Some(0xD800..0xE000), _) => ("\u{fffd}", 6),
            _ if escape.starts_with("\\\\") => ("\\\\", 2),
            _ => ("\\", 1),
        };
        mended.push_str(kept);
        rest = &escape[length..];
    }
    mended + rest
}
