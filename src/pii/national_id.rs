//! Identity numbers whose form or checksum is telling enough without a cue word.

use std::ops::Range;

use super::cue::{behind, byte, is_labelled_as_thing, is_word_byte, slice};
use super::digits::value;
use super::{Detection, Kind};

/// Those of the shortest of the [`FORMS`].
pub const MIN_DIGITS: usize = 6;

type Validator = fn(&[u8]) -> bool;

/// In a form, `9` is a digit, `A` a letter, `X` either, `_` an optional space or dash, and
/// anything else itself. The validator gets the letters and digits, in upper case.
const FORMS: [(&str, Validator); 9] = [
    ("999-99-9999", is_us_ssn),
    ("999 99 9999", is_us_ssn),
    ("999.99.9999", is_us_ssn),
    ("AA_99_99_99_A", is_uk_insurance_number),
    ("99999999_A", is_spanish_id),
    ("A_9999999_A", is_spanish_id),
    ("999.999.999-99", is_brazilian_cpf),
    ("99999999999999999X", is_chinese_resident_id),
    ("AAAAAA99A99A999A", is_italian_tax_code),
];

pub fn scan(text: &[u8]) -> Vec<Detection> {
    let mut found = Vec::new();
    let mut at = 0;
    while at < text.len() {
        let span = id_at(text, at);
        at = span.as_ref().map_or(at + 1, |span| span.end);
        found.extend(span.map(|span| Kind::NationalId.at(span)));
    }
    found
}

fn id_at(text: &[u8], start: usize) -> Option<Range<usize>> {
    if !is_word_byte(byte(text, start)) || continues(behind(text, start, 1), behind(text, start, 2))
    {
        return None;
    }
    FORMS.iter().find_map(|(form, is_valid)| {
        let end = end_of_form(text, start, form)?;
        let mut id = slice(text, start..end).to_ascii_uppercase();
        id.retain(u8::is_ascii_alphanumeric);
        // Spaces also separate the groups of a longer number, or a number from the word "a".
        let spaced = slice(text, start..end).contains(&b' ');
        let ambiguous = behind(text, start, 2).is_ascii_digit() && behind(text, start, 1) == b' '
            || byte(text, end) == b' ' && byte(text, end + 1).is_ascii_digit()
            || behind(text, end, 1).is_ascii_lowercase();
        let alone = !(continues(byte(text, end), byte(text, end + 1)) || spaced && ambiguous);
        (alone && is_valid(&id) && !is_labelled_as_thing(text, start)).then_some(start..end)
    })
}

/// Whether the two bytes beside a match, nearest first, make it part of a longer code.
fn continues(near: u8, far: u8) -> bool {
    is_word_byte(near) || near == b'-' && is_word_byte(far) || near == b'.' && far.is_ascii_digit()
}

fn end_of_form(text: &[u8], start: usize, form: &str) -> Option<usize> {
    form.bytes().try_fold(start, |at, symbol| {
        let found = byte(text, at);
        let fits = match symbol {
            b'_' => return Some(at + usize::from(found == b' ' || found == b'-')),
            b'9' => found.is_ascii_digit(),
            b'A' => found.is_ascii_alphabetic(),
            b'X' => is_word_byte(found),
            _ => found == symbol,
        };
        fits.then_some(at + 1)
    })
}

fn is_us_ssn(id: &[u8]) -> bool {
    [0..3, 3..5, 5..9]
        .into_iter()
        .all(|part| value(slice(id, part)) != 0)
}

fn is_uk_insurance_number(id: &[u8]) -> bool {
    // QQ is never issued, which makes it the prefix of every specimen.
    let issued = |letter| !b"DFIUV".contains(letter);
    matches!(id, [first, second, .., b'A'..=b'D'] if issued(first) && issued(second) && *second != b'O')
}

/// A DNI, or a foreigner's NIE, whose first letter counts as a digit.
fn is_spanish_id(id: &[u8]) -> bool {
    let first = match byte(id, 0) {
        letter @ b'X'..=b'Z' => letter - b'X',
        digit @ b'0'..=b'9' => digit - b'0',
        _ => return false,
    };
    let number = u32::from(first) * 10_000_000 + value(slice(id, 1..8));
    byte(b"TRWAGMYFPDXBNJZSQVHLCKE", number as usize % 23) == byte(id, 8)
}

fn is_brazilian_cpf(id: &[u8]) -> bool {
    [9, 10].into_iter().all(|length| {
        let weighted = slice(id, 0..length).iter().rev().zip(2..);
        let sum: u32 = weighted
            .map(|(digit, weight)| value(&[*digit]) * weight)
            .sum();
        sum * 10 % 11 % 10 == value(&[byte(id, length)])
    })
}

fn is_chinese_resident_id(id: &[u8]) -> bool {
    let sum = slice(id, 0..17)
        .iter()
        .fold(0, |sum, digit| (sum + value(&[*digit])) * 2 % 11);
    let part = |span| value(slice(id, span));
    let has_birth_date =
        (1900..2100).contains(&part(6..10)) && part(10..12) <= 12 && part(12..14) <= 31;
    has_birth_date && byte(b"10X98765432", sum as usize) == byte(id, 17)
}

fn is_italian_tax_code(id: &[u8]) -> bool {
    let (month, day) = (byte(id, 8), value(slice(id, 9..11)));
    b"ABCDEHLMPRST".contains(&month) && matches!(day, 1..=31 | 41..=71)
}
