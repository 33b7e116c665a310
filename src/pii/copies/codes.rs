//! Finds the passwords, keys and vouchers' codes in a secret text, which matter even alone.

use super::{MIN_COPY, MIN_SECRET};
use crate::text::words::listed;

/// What follows these may be an ordinary word.
const PASSWORDS: &str = "password passphrase passcode codeword codename";
const LABELS: &str = "code key token pin secret word";
/// "If the password is wrong" and "their password is weak" name none.
const UNNAMING: &str = "if when unless whether a any your their his her whose";
const STATES: &str = "secret confidential private wrong incorrect invalid correct valid weak \
    strong missing unknown optional mandatory necessary important sensitive case-sensitive safe \
    secure lost forgotten stolen blank empty below above here none reset";

/// The words of `text` that look like a code, or that it calls one.
pub fn codes(text: &str) -> impl Iterator<Item = &str> {
    let words = text.split(|c: char| !is_in_code(c)).filter(|word| {
        let count = |class: fn(&u8) -> bool| word.bytes().filter(class).count();
        word.len() >= 6 && count(u8::is_ascii_digit) >= 1 && count(u8::is_ascii_uppercase) >= 2
    });
    words.chain(named_codes(text))
}

/// Whether all of `text` is one long word of letters and digits.
pub fn is_key(text: &str) -> bool {
    text.len() >= MIN_COPY
        && text.chars().all(|c| is_in_code(c) || "+/=".contains(c))
        && text.contains(|c: char| c.is_ascii_digit())
}

/// The values in "The password is swordfish." and "the staff code SAVE35".
pub fn named_codes(text: &str) -> Vec<&str> {
    let mut found = Vec::new();
    for line in text.lines() {
        let words = Vec::from_iter(line.split_whitespace());
        found.extend((0..words.len()).filter_map(|at| named_at(&words, at)));
    }
    found
}

/// The value that the word `at` is the label of.
fn named_at<'a>(words: &[&'a str], at: usize) -> Option<&'a str> {
    let is_in = |list, word: &str| listed(list, &bare(word).to_ascii_lowercase());
    let (label, before) = (words[at], &words[at.saturating_sub(3)..at]);
    let is_password = is_in(PASSWORDS, label)
        || is_in("word", label) && before.last().is_some_and(|it| is_in("secret code", it));
    if !(is_password || is_in(LABELS, label)) || label.ends_with(['.', ',', ';', '?', '!']) {
        return None;
    }
    let is_linked = matches!(*words.get(at + 1)?, "is" | "is:" | "=");
    let place = at + 1 + usize::from(is_linked);
    let written = *words.get(place)?;
    let value = bare(written);
    let ends_clause = place + 1 == words.len() || !written.ends_with(value);
    let is_stated = (is_linked || label.ends_with(':')) && ends_clause;
    let is_word = is_password
        && is_stated
        && !value.ends_with("ed")
        && !before.iter().any(|word| is_in(UNNAMING, word));
    let is_code = value.contains(|c: char| c.is_ascii_digit())
        || (is_linked || ends_clause) && value.chars().all(|c| c.is_ascii_uppercase());
    (value.len() >= MIN_SECRET && (is_word || is_code) && !is_in(STATES, value)).then_some(value)
}

fn bare(word: &str) -> &str {
    word.trim_matches(|c: char| !c.is_alphanumeric())
}

fn is_in_code(c: char) -> bool {
    c.is_ascii_alphanumeric() || "-_".contains(c)
}
