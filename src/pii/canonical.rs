//! Decides when two spellings are the same value.

use super::Kind;
use super::fold;

pub const TITLES: &str = "mr mrs ms miss mx dr prof sir jr sr";

/// The lower-case letters and digits of a value.
pub fn letters(value: &str) -> String {
    fold::chars(value)
        .map(|(c, _)| lower(c))
        .filter(|c| c.is_alphanumeric())
        .collect()
}

pub fn lower(c: char) -> char {
    c.to_lowercase().next().unwrap_or(c)
}

/// A value without what its kind lets vary: case, spacing and punctuation.
pub fn canonical(kind: Kind, value: &str) -> String {
    let read = || fold::chars(value.trim()).map(|(c, _)| c);
    match kind {
        Kind::ApiKey => read().collect(),
        Kind::Email | Kind::IpAddress => read().map(lower).collect(),
        Kind::Phone => {
            let written = read().collect::<String>().replace("(0)", "");
            letters(&written)
                .replace("ext", "x")
                .trim_start_matches('0')
                .to_owned()
        }
        _ => letters(value),
    }
}
