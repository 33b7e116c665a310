//! Passport, driver's licence and identity numbers, known by the label in front of them.
//!
//! Their forms differ by country and state and look like any other code, so the label decides.

use super::cue::{byte, forward, is_in, is_word_byte, label_words, slice, tokens, words_before};
use super::{Detection, Kind};

pub const MIN_DIGITS: usize = 4;

const ID_LABELS: &str = "ssn ssns itin tin nino nhs aadhaar aadhar dni nie nif cpf curp pesel bsn \
    nric tfn personnummer medicare taxpayer fiscale";

/// Abbreviations that are ordinary words in lower case.
const CAPITAL_ID_LABELS: &str = "sin ni pps";

pub fn scan(text: &[u8]) -> Vec<Detection> {
    scan_with(text, &|start| kind_labelled(text, start))
}

/// `kind_at` says what the label of a code that starts at an index makes it.
pub fn scan_with(text: &[u8], kind_at: &dyn Fn(usize) -> Option<Kind>) -> Vec<Detection> {
    let mut found = Vec::new();
    let mut taken = 0;
    for token in tokens(text, is_code_byte) {
        let start = forward(text, token.start, |b| b == b'-');
        if start < taken || !is_code(slice(text, start..token.end)) {
            continue;
        }
        let has_digit = |from: usize| {
            slice(text, from..text.len())
                .iter()
                .take(12)
                .any(u8::is_ascii_digit)
        };
        let Some(kind) = has_digit(start).then(|| kind_at(start)).flatten() else {
            continue;
        };
        let end = end_of_code(text, token.end);
        if is_identifier(slice(text, start..end)) {
            found.push(kind.at(start..end));
            taken = end;
        }
    }
    found
}

fn is_code_byte(byte: u8) -> bool {
    is_word_byte(byte) || byte == b'-'
}

/// A piece of a code holds a digit, or is a capital or two, as in "QQ 12 34 56 C".
fn is_code(token: &[u8]) -> bool {
    token.iter().any(u8::is_ascii_digit)
        || matches!(token.len(), 1 | 2)
            && token.iter().all(u8::is_ascii_uppercase)
            && !is_in("is id no nr ni dl i on in to or", token)
}

/// Extends a code over its later groups, of which no document has more than six.
fn end_of_code(text: &[u8], mut end: usize) -> usize {
    for _ in 0..6 {
        let next = forward(text, end + 1, is_code_byte);
        let group = slice(text, end + 1..next);
        let continues = match byte(text, end) {
            b' ' => is_code(group) && !matches!(byte(text, next), b'/' | b'\''),
            b'.' => group.first().is_some_and(u8::is_ascii_digit),
            _ => false,
        };
        if !continues {
            break;
        }
        end = next;
    }
    end
}

fn is_identifier(code: &[u8]) -> bool {
    let digits = code.iter().filter(|b| b.is_ascii_digit()).count();
    let length = code.iter().filter(|b| b.is_ascii_alphanumeric()).count();
    let groups = code.split(|b| !b.is_ascii_alphanumeric()).map(<[u8]>::len);
    let is_date = matches!(groups.collect::<Vec<_>>()[..], [4, 2, 2] | [2, 2, 4]) && digits == 8;
    let is_masked = code
        .windows(3)
        .any(|part| part.eq_ignore_ascii_case(b"xxx"));
    digits >= MIN_DIGITS && (6..=24).contains(&length) && !is_date && !is_masked
}

fn kind_labelled(text: &[u8], start: usize) -> Option<Kind> {
    let mut words = label_words(text, start);
    let (label, before) = (words.next()?, words.next().unwrap_or_default());
    let called = |noun| {
        words_before(text, start)
            .take(3)
            .any(|word| is_in(noun, word))
    };
    if is_in("passport", label) {
        return Some(Kind::Passport);
    }
    // "driver's" reads as the two words "driver" and "s".
    let driver = |word| is_in("driver drivers driving", word);
    let licence =
        is_in("license licence", label) && (driver(before) || words.next().is_some_and(driver));
    if licence || label == b"DL" || is_in("dln", label) {
        return Some(Kind::DriversLicense);
    }
    let id = is_in(ID_LABELS, label)
        || is_in(CAPITAL_ID_LABELS, label) && label.iter().all(u8::is_ascii_uppercase)
        || is_in("security insurance", label) && is_in("social national", before)
        || is_in("identity identification", label)
            && (is_in("national tax taxpayer personal", before) || is_in("identity", label))
        || is_in("card", label) && is_in("id identity", before)
        || is_in("national tax government citizen", label) && called("id number");
    id.then_some(Kind::NationalId)
}
