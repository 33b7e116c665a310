//! Reads the words around a value, which say what an ambiguous number is.
//!
//! Word lists are strings of lower-case words separated by spaces. Every look is bounded, so
//! the scanners stay linear.

use std::ops::Range;

/// How far back a cue can stand, in bytes.
const REACH: usize = 64;

/// Words that may stand between a label and its value: "order *number is* 123".
const FILLERS: &str = "number numbers num no nr n id ids code is was are s it its the a an my your \
    his her their our new on file we have as reads provided me us him them you back at to";

/// Labels of the numbers that identify a thing, not a person.
const THINGS: &str = "order orders purchase tracking invoice invoices bill receipt ticket case \
    reference ref confirmation booking reservation transaction txn shipment parcel package \
    waybill rma po sku upc ean gtin barcode isbn imei serial part item product model batch lot \
    version build timestamp time ts epoch created updated request trace job coupon voucher \
    total amount price balance";

/// The byte at `index`, or 0 outside the text.
pub fn byte(text: &[u8], index: usize) -> u8 {
    text.get(index).copied().unwrap_or(0)
}

/// The byte `distance` before `index`, or 0 outside the text.
pub fn behind(text: &[u8], index: usize, distance: usize) -> u8 {
    index
        .checked_sub(distance)
        .map_or(0, |index| byte(text, index))
}

/// The bytes of `span`, or none if it leaves the text.
pub fn slice(text: &[u8], span: Range<usize>) -> &[u8] {
    text.get(span).unwrap_or_default()
}

/// The first index from `start` whose byte fails `keep`.
#[inline(always)]
pub fn forward(text: &[u8], mut start: usize, keep: impl Fn(u8) -> bool) -> usize {
    while let Some(&byte) = text.get(start)
        && keep(byte)
    {
        start += 1;
    }
    start
}

/// The start of the stretch that ends at `end` and whose bytes all pass `keep`.
pub fn backward(text: &[u8], end: usize, keep: impl Fn(u8) -> bool) -> usize {
    end - slice(text, 0..end)
        .iter()
        .rev()
        .take_while(|&&b| keep(b))
        .count()
}

/// The longest stretches whose bytes all pass `keep`.
pub fn tokens(text: &[u8], keep: impl Fn(u8) -> bool) -> impl Iterator<Item = Range<usize>> {
    let mut end = 0;
    std::iter::from_fn(move || {
        let start = forward(text, end, |b| !keep(b));
        end = forward(text, start, &keep);
        (start < end).then_some(start..end)
    })
}

#[inline(always)]
pub fn is_word_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric()
}

pub fn is_in(list: &str, word: &[u8]) -> bool {
    list.as_bytes()
        .split(|&b| b == b' ')
        .any(|listed| listed.eq_ignore_ascii_case(word))
}

/// The words of the same sentence before `index`, nearest first. `phoneNumber` is two words.
pub fn words_before(text: &[u8], index: usize) -> impl Iterator<Item = &[u8]> {
    let limit = index.saturating_sub(REACH);
    let mut at = index;
    std::iter::from_fn(move || {
        while at > limit && !is_word_byte(behind(text, at, 1)) {
            at -= 1;
            if ends_sentence(text, at) {
                at = limit;
            }
        }
        let end = at;
        while at > limit && is_word_byte(behind(text, at, 1)) {
            at -= 1;
            if byte(text, at).is_ascii_uppercase() && behind(text, at, 1).is_ascii_lowercase() {
                break;
            }
        }
        (at < end).then(|| slice(text, at..end))
    })
}

/// A question mark doesn't count: "What is your card? 4242 ..." labels its answer.
pub fn ends_sentence(text: &[u8], index: usize) -> bool {
    let after_short_word = || (2..=4).any(|back| !is_word_byte(behind(text, index, back)));
    byte(text, index + 1).is_ascii_whitespace()
        && match byte(text, index) {
            b'.' => !after_short_word(),
            mark => mark == b'!',
        }
}

/// The words before `index` from its label backwards, skipping the fillers in between.
pub fn label_words(text: &[u8], index: usize) -> impl Iterator<Item = &[u8]> {
    words_before(text, index).skip_while(|word| is_in(FILLERS, word))
}

/// Whether the value at `index` is introduced by one of `labels`.
pub fn is_labelled(text: &[u8], index: usize, labels: &str) -> bool {
    label_words(text, index)
        .next()
        .is_some_and(|word| is_in(labels, word))
}

/// Whether the value at `index` is introduced as an order, an invoice or the like.
pub fn is_labelled_as_thing(text: &[u8], index: usize) -> bool {
    // "Ask about your order at 415-555-0173" gives a place to call, not the order's number.
    let mut between = words_before(text, index).take_while(|word| is_in(FILLERS, word));
    is_labelled(text, index, THINGS)
        && (is_labelled(text, index, "created updated")
            || !between.any(|word| is_in("at on to me us him them you", word)))
}

/// Whether one of `cues` stands shortly before `index`, in the same sentence.
pub fn is_near(text: &[u8], index: usize, cues: &str) -> bool {
    words_before(text, index).any(|word| is_in(cues, word))
}

/// The word that directly follows `index`, past a space, dash or bracket.
pub fn word_after(text: &[u8], index: usize) -> &[u8] {
    let near = slice(text, index..text.len().min(index + REACH));
    let start = forward(near, 0, |b| b" -(".contains(&b));
    slice(near, start..forward(near, start, is_word_byte))
}

/// A field's name with its words apart: "passportNumber" gives "passport Number".
pub fn spaced(field: &str) -> String {
    let mut line = String::new();
    for c in field.chars() {
        if c.is_ascii_uppercase() && line.ends_with(|last: char| last.is_ascii_lowercase()) {
            line.push(' ');
        }
        line.push(if c == '_' { ' ' } else { c });
    }
    line
}
