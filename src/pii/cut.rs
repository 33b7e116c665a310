//! Finds what is left of a value that a runner cut short, as in `'card 4242 4242 4242 4…'`.
//!
//! No checksum or domain remains to go by, so the start of a value counts where it meets an
//! ellipsis. Each look back stops at the ellipsis before, which keeps the work linear.

use std::ops::Range;

use super::cue::backward;
use super::{Detection, Kind, api_key};

/// In bytes. Vitest keeps 40 characters unless told otherwise.
const REACH: usize = 256;
/// Fewer digits than a card's issuer prefix single nobody out.
const MIN_DIGITS: usize = 6;
const MIN_KEY_START: usize = 6;
/// Put after a fragment, so that the rules for keys see one of full length.
const REST_OF_A_KEY: &str = "a1B2c3D4e5F6g7H8";

/// The text before an ellipsis.
pub struct Stub<'a> {
    pub start: usize,
    pub text: &'a str,
    /// Whether it ends in `…`, which runners use, and not in three dots, which prose does.
    pub is_runners: bool,
}

pub fn stubs(text: &str) -> impl Iterator<Item = Stub<'_>> {
    let mut after_last = 0;
    let marks = text.match_indices(['…', '.']);
    marks.filter_map(move |(end, mark)| {
        let is_runners = mark != ".";
        if end < after_last || !is_runners && !text.get(end..)?.starts_with("...") {
            return None;
        }
        let earliest = end.saturating_sub(REACH).max(after_last);
        let start = (earliest..=end).find(|&at| text.is_char_boundary(at))?;
        after_last = end + "...".len();
        Some(Stub {
            start,
            text: text.get(start..end)?,
            is_runners,
        })
    })
}

impl Stub<'_> {
    /// The place in the whole text of what runs from `from` to the ellipsis.
    pub fn tail(&self, from: usize) -> Range<usize> {
        self.start + from..self.start + self.text.len()
    }

    /// The start of one of `secrets`.
    pub fn by_secret(&self, secrets: &[String]) -> Option<Detection> {
        let bytes = self.text.as_bytes();
        let opens = |from: &usize| {
            let fragment = bytes.get(*from..).unwrap_or_default();
            let is_start = |secret: &String| secret.as_bytes().starts_with(fragment);
            fragment.len() >= MIN_KEY_START && secrets.iter().any(is_start)
        };
        let from = (0..bytes.len()).find(opens)?;
        Some(Kind::ApiKey.at(self.tail(from)))
    }

    /// The start of a key or, unless `keys_only`, of an email address or a long number.
    pub fn by_form(&self, keys_only: bool) -> Option<Detection> {
        if !self.is_runners {
            return None;
        }
        let personal = || self.email().or_else(|| self.number());
        self.key().or_else(|| personal().filter(|_| !keys_only))
    }

    fn key(&self) -> Option<Detection> {
        let completed = [self.text, REST_OF_A_KEY].concat();
        let last = api_key::scan(completed.as_bytes()).pop()?.span;
        let is_cut = last.end > self.text.len() && last.start + MIN_KEY_START <= self.text.len();
        (is_cut && self.text.is_char_boundary(last.start))
            .then(|| Kind::ApiKey.at(self.tail(last.start)))
    }

    fn email(&self) -> Option<Detection> {
        let is_part = |c: char| c.is_alphanumeric() || "._%+-".contains(c);
        let local = self.text.trim_end_matches(is_part).strip_suffix('@')?;
        let from = local.trim_end_matches(is_part).len();
        (from < local.len()).then(|| Kind::Email.at(self.tail(from)))
    }

    fn number(&self) -> Option<Detection> {
        let bytes = self.text.as_bytes();
        let is_part = |byte: u8| byte.is_ascii_digit() || b" -.()+".contains(&byte);
        let run = self.text.get(backward(bytes, bytes.len(), is_part)..)?;
        let number = run.trim_start_matches([' ', '-', '.', ')']);
        let digits = number.bytes().filter(u8::is_ascii_digit).count();
        let is_decimal = number.matches(|c: char| !c.is_ascii_digit()).eq(["."]);
        let is_date = matches!(
            number.as_bytes(),
            [b'1' | b'2', _, _, _, b'-', b'0' | b'1', _, b'-', ..]
                | [b'1' | b'2', _, _, _, b'-', _, _]
        );
        (digits >= MIN_DIGITS && !is_decimal && !is_date)
            .then(|| Kind::Other.at(self.tail(bytes.len() - number.len())))
    }
}
