//! Decides when two spellings are the same value.

use super::Kind;
use super::cue::is_in;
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

/// Whether allowing one value also allows `found`.
///
/// A phone number may gain or lose its country code, and an address its later lines. A full
/// name covers its parts, but a first name doesn't cover everyone who shares it.
pub fn covers(kind: Kind, allowed: &str, found: &str) -> bool {
    let (a, b) = (canonical(kind, allowed), canonical(kind, found));
    let adds_country_code = |long: &str, short: &str| {
        short.len() >= 8 && long.strip_suffix(short).is_some_and(|code| code.len() <= 3)
    };
    let adds_lines = |long, short| {
        let short = words(short);
        short.len() >= 2 && words(long).windows(short.len()).any(|part| part == short)
    };
    a == b
        || match kind {
            Kind::Phone => adds_country_code(&a, &b) || adds_country_code(&b, &a),
            Kind::Address if allowed.contains(char::is_numeric) => {
                adds_lines(allowed, found) || adds_lines(found, allowed)
            }
            Kind::Name if !allowed.contains(|c: char| c == '@' || c.is_numeric()) => {
                let allowed = words(allowed);
                let is_spare = |word: &String| word == "s" || is_in(TITLES, word.as_bytes());
                words(found)
                    .iter()
                    .all(|word| allowed.contains(word) || is_spare(word))
            }
            _ => false,
        }
}

fn words(value: &str) -> Vec<String> {
    let read: String = fold::chars(value).map(|(c, _)| lower(c)).collect();
    let words = read.split(|c: char| !c.is_alphanumeric());
    words
        .filter(|word| !word.is_empty())
        .map(str::to_owned)
        .collect()
}
