//! Finds the keys that adjudge itself was given, whatever their form.
//!
//! A local server takes any word as its key, such as "none" or "ollama". Hiding that word
//! everywhere would mangle ordinary text, so it is hidden only where it is presented as a key.

use std::ops::Range;

use super::cue::{behind, byte, is_in, is_word_byte, words_before};
use super::fold::Folded;

pub fn find(secret: &str, text: &str, folded: &Folded) -> Vec<Range<usize>> {
    let key = Folded::new(secret);
    if key.bytes().len() < 4 || key.bytes().len() > text.len() {
        return Vec::new();
    }
    let (Ok(key), Ok(haystack)) = (str::from_utf8(key.bytes()), str::from_utf8(folded.bytes()))
    else {
        return Vec::new();
    };
    let only = |class: fn(&u8) -> bool| key.as_bytes().iter().all(class);
    let ordinary = only(u8::is_ascii_alphabetic) || only(u8::is_ascii_digit);
    let distinctive = key.len() >= if ordinary { 9 } else { 6 };
    let as_read = occurrences(haystack, key)
        .filter(|span| distinctive || is_presented_as_key(folded.bytes(), span))
        .map(|span| folded.original(&span));
    // A backslash or percent sign just before the key changes how its first characters fold.
    let as_written = occurrences(text, secret).filter(|_| distinctive);
    as_read.chain(as_written).collect()
}

fn occurrences<'a>(text: &'a str, key: &'a str) -> impl Iterator<Item = Range<usize>> + 'a {
    text.match_indices(key)
        .map(|(start, _)| start..start + key.len())
}

fn is_presented_as_key(text: &[u8], span: &Range<usize>) -> bool {
    let whole_word =
        !is_word_byte(behind(text, span.start, 1)) && !is_word_byte(byte(text, span.end));
    let mut labels = words_before(text, span.start).filter(|word| !is_in("provided", word));
    whole_word
        && labels
            .next()
            .is_some_and(|word| is_in("key apikey bearer token", word))
}
