//! Payment cards: a valid Luhn checksum, and an issuer's prefix and length or a cue word.
//!
//! One number in ten passes the checksum by chance, timestamps and order numbers among them, so
//! it is never enough alone.

use std::ops::RangeInclusive;

use super::cue::{behind, is_labelled, is_labelled_as_thing, is_near};
use super::digits::{self, Number};
use super::{Detection, Kind};

pub const MIN_DIGITS: usize = 12;

const CUES: &str = "card cards cc ccn pan visa mastercard amex maestro discover jcb diners \
    unionpay creditcard cardnumber credit debit";

/// The first four digits, and the lengths issued under them.
const ISSUERS: [(RangeInclusive<u32>, &[usize]); 11] = [
    (2200..=2204, &[16]),         // Mir
    (2221..=2720, &[16]),         // Mastercard
    (3000..=3059, &[14, 16]),     // Diners Club
    (3400..=3499, &[15]),         // American Express
    (3528..=3589, &[16, 19]),     // JCB
    (3600..=3699, &[14, 16]),     // Diners Club
    (3700..=3799, &[15]),         // American Express
    (3800..=3999, &[14, 16]),     // Diners Club
    (4000..=4999, &[13, 16, 19]), // Visa
    (5000..=5899, &[16]),         // Mastercard, Maestro
    (6000..=6799, &[16, 19]),     // Discover, UnionPay, RuPay, Maestro
];

pub fn scan(text: &[u8]) -> Vec<Detection> {
    let spans = digits::find(text, MIN_DIGITS, |number| {
        is_card(text, number).then(|| number.span.clone())
    });
    spans.into_iter().map(|span| Kind::Card.at(span)).collect()
}

fn is_card(text: &[u8], number: &Number) -> bool {
    if !passes_luhn(number.digits) {
        return false;
    }
    let start = number.span.start;
    let issued = ISSUERS.iter().any(|(prefixes, lengths)| {
        prefixes.contains(&number.prefix(4)) && lengths.contains(&number.digits.len())
    });
    let as_printed = matches!(
        number.layout,
        [4, 4, 4, 1..=4] | [4, 4, 4, 4, 3] | [4, 6, 4 | 5] | [4, 4, 5]
    );
    if issued && as_printed {
        // Four groups out of a longer row of groups are more often a tracking number.
        return number.opens_run || !follows_group_of_four(text, start);
    }
    if issued && number.layout.len() == 1 {
        return !is_labelled_as_thing(text, start);
    }
    let stands_alone = number.is_whole_run() || as_printed || number.layout.len() == 1;
    stands_alone
        && number.opens_run
        && (is_labelled(text, start, CUES) || issued && is_near(text, start, CUES))
}

/// Whether a group of four digits stands directly before `start`.
fn follows_group_of_four(text: &[u8], start: usize) -> bool {
    let digit = |back| behind(text, start, back).is_ascii_digit();
    (2..=5).all(digit) && !digit(6) && !matches!(behind(text, start, 6), b'/' | b'-')
}

pub fn passes_luhn(digits: &[u8]) -> bool {
    let weighted = digits.iter().rev().enumerate().map(|(place, digit)| {
        let value = u32::from(digit & 0xF) << (place % 2);
        value / 10 + value % 10
    });
    weighted.sum::<u32>() % 10 == 0 && digits.iter().any(|&digit| digit != b'0')
}
