//! Phone numbers: the forms that only phone numbers take, and any other form beside a cue word.

use std::ops::Range;

use super::cue::{
    behind, byte, forward, is_in, is_labelled, is_labelled_as_thing, is_near, slice, word_after,
    words_before,
};
use super::digits::{self, Number, value};
use super::{Detection, Kind};

pub const MIN_DIGITS: usize = 7;

const CUES: &str = "phone phones telephone tel ph mobile mob cell cellphone fax landline hotline \
    helpline whatsapp sms call calls called calling callback dial ring text texted texts messages \
    reach reached reachable contact contacted phonenumber msisdn telefon telefono telefone";

/// Cues only when they stand right beside the number, as in a signature.
const LINES: &str = "office desk home work direct mobile cell fax phone";

const UNITS: &str = "usd eur gbp dollars euros pounds yen bytes ms seconds times people users \
    customers units points characters words tokens km miles";

pub fn scan(text: &[u8]) -> Vec<Detection> {
    let spans = digits::find(text, MIN_DIGITS, |number| {
        is_phone(text, number).then(|| whole(text, number))
    });
    spans.into_iter().map(|span| Kind::Phone.at(span)).collect()
}

fn is_phone(text: &[u8], number: &Number) -> bool {
    let start = number.span.start;
    if !is_possible(text, number) {
        return false;
    }
    if plus_sign(text, start).is_some() {
        // The smallest countries have numbers of four digits.
        let is_short = number.layout == [3, 4] && number.is_joined_by(b' ');
        return (number.digits.len() >= 8 || is_short) && number.prefix(1) != 0;
    }
    !is_date(number)
        && (is_north_american(number)
            || number.opens_run && (is_national(text, number) || is_cued(text, number)))
        && (is_bracketed(text, number) || !is_labelled_as_thing(text, start))
}

/// False for a reading that neither a form nor a cue can make a phone number.
pub fn is_possible(text: &[u8], number: &Number) -> bool {
    let is_decimal = match number.layout {
        [_, rest] if plus_sign(text, number.span.start).is_some() => *rest < 9,
        layout => layout.len() == 2 && layout != [3, 4],
    };
    !(number.digits.len() > 15
        || is_decimal && number.is_joined_by(b'.')
        || is_in(UNITS, word_after(text, number.span.end))
        || !number.closes_run && has_stray_tail(number)
        || ends_in_stray_group(text, number))
}

/// A reading that stops inside a row of like groups is a piece of some longer number.
fn has_stray_tail(number: &Number) -> bool {
    matches!(number.layout, [4, 4, 4] | [4, 4])
}

/// In "415-555-0173 24 hours a day", the change of separator shows where the number ended.
fn ends_in_stray_group(text: &[u8], number: &Number) -> bool {
    let mut gaps = number.gaps().skip(number.layout.len().saturating_sub(3));
    let (before, last) = (gaps.next(), gaps.next());
    let rest = number.digits.len() - number.layout.last().unwrap_or(&0);
    let complete = rest >= 10 && matches!(number.layout, [.., 4..=9, 1 | 2]) && last == Some(b" ");
    let shortest = plus_sign(text, number.span.start).map_or(7, |_| 9);
    complete || rest >= shortest && matches!((before, last), (Some(b"-" | b"."), Some(b" ")))
}

fn is_north_american(number: &Number) -> bool {
    let area = match (number.layout, number.digits) {
        ([3, 3, 4], [area, ..])
        | ([1, 3, 3, 4], [b'1', area, ..])
        | ([3, 3, 3, 4], [b'0', b'0', b'1', area, ..]) => *area,
        _ => return false,
    };
    // Spaces alone also separate the numbers of a list.
    !number.is_joined_by(b' ') || area >= b'2' && number.is_whole_run()
}

/// No order number has its first group in brackets.
fn is_bracketed(text: &[u8], number: &Number) -> bool {
    let closes = |gap: &[u8]| gap.starts_with(b")");
    behind(text, number.span.start, 1) == b'(' && number.gaps().next().is_some_and(closes)
}

/// A trunk zero, an international `00` or an area code in brackets.
fn is_national(text: &[u8], number: &Number) -> bool {
    let length = number.digits.len();
    let bracketed = is_bracketed(text, number);
    match (number.layout, number.digits) {
        // "(2019) 1123-1145" cites a year and pages.
        ([4, ..], [b'1' | b'2', ..]) if bracketed => false,
        ([2..=5, ..], _) if bracketed => (8..=12).contains(&length),
        ([4 | 5, _, _, ..] | [2, 2, _, _, ..], [b'0', b'0', b'1'..=b'9', ..]) => length >= 11,
        ([11], [b'0', b'7', ..]) => true,
        // A ZIP+4 code, and a row of small numbers.
        ([5, 4] | [2, 2, 2, 2, 2, _, ..], _) => false,
        ([2..=5, 2..=9, ..], [b'0', b'1'..=b'9', ..]) => (9..=12).contains(&length),
        _ => false,
    }
}

fn is_cued(text: &[u8], number: &Number) -> bool {
    let Range { start, end } = number.span;
    let before: Vec<_> = words_before(text, start).take(3).collect();
    let labelled = is_labelled(text, start, CUES)
        || matches!(before[..], [line, ..] if is_in(LINES, line))
        || matches!(before[..], [_, noun, owner] | [noun, owner, ..]
            if is_in("number", noun) && is_in("my his her", owner));
    if is_quantity(number) {
        return false;
    }
    let grouped = number.layout.len() > 1;
    let is_linked = matches!(before[..], [word, ..] if is_in("at on to or is", word));
    labelled
        || is_in(LINES, word_after(text, end)) && (grouped || byte(text, end) != b' ')
        || is_linked && (grouped || number.digits.len() >= 10) && is_near(text, start, CUES)
}

/// An amount, a range, a version or a Unix time, which no cue turns into a phone number.
pub fn is_quantity(number: &Number) -> bool {
    match (number.layout, number.digits) {
        ([1 | 2, 3, 3], _) | (_, [.., b'0', b'0', b'0', b'0', b'0']) => true,
        ([10 | 13], [b'1', b'5'..=b'9', ..]) => true,
        (&[first, _], digits) if number.is_joined_by(b'-') => {
            let ends = [slice(digits, 0..first), slice(digits, first..digits.len())];
            ends.iter()
                .all(|end| end.ends_with(b"00") || end.len() == 4 && is_year(end))
        }
        (layout, _) => number.is_joined_by(b'.') && layout.contains(&1),
    }
}

fn is_year(digits: &[u8]) -> bool {
    (1900..2100).contains(&value(digits))
}

pub fn is_date(number: &Number) -> bool {
    let part = |span| slice(number.digits, span);
    let within = |span, most| (1..=most).contains(&value(part(span)));
    match *number.layout {
        [4, month @ (1 | 2), 1 | 2, ..] => is_year(part(0..4)) && within(4..4 + month, 12),
        [8] => is_year(part(0..4)) && within(4..6, 12) && within(6..8, 31),
        [a @ (1 | 2), b @ (1 | 2), 4, ..] => {
            within(0..a, 31) && within(a..a + b, 31) && is_year(part(a + b..a + b + 4))
        }
        // Opening hours, as in "09.00-17.30".
        [1 | 2, 2, 1 | 2, 2] => {
            number.gaps().step_by(2).all(|gap| gap == b".") && !number.is_joined_by(b'.')
        }
        _ => false,
    }
}

/// Where the `+` of "+44" or "+(44)" is, unless it adds two numbers.
fn plus_sign(text: &[u8], start: usize) -> Option<usize> {
    let plus = match (behind(text, start, 2), behind(text, start, 1)) {
        (_, b'+') => start - 1,
        (b'+', b'(') => start - 2,
        _ => return None,
    };
    (!behind(text, plus, 1).is_ascii_digit()).then_some(plus)
}

/// The number with its plus sign, opening bracket and extension.
pub fn whole(text: &[u8], number: &Number) -> Range<usize> {
    let Range { start, end } = number.span;
    let mut start = plus_sign(text, start).unwrap_or(start);
    let closes = number
        .gaps()
        .next()
        .is_some_and(|gap| gap.starts_with(b")"));
    if closes && behind(text, start, 1) == b'(' {
        start -= 1;
    }
    let extension = ["x", " x", " ext ", " ext. ", " ext.", ", ext. "]
        .iter()
        .find_map(|mark| {
            let digits = end + mark.len();
            let last = forward(text, digits, |b| b.is_ascii_digit());
            let marked = slice(text, end..digits).eq_ignore_ascii_case(mark.as_bytes());
            (marked && (1..=6).contains(&(last - digits))).then_some(last)
        });
    start..extension.unwrap_or(end)
}
