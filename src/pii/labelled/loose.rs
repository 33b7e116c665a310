//! The codes and long numbers that no rule has taken or cleared.

use std::ops::Range;

use super::{Examined, Meaning, values};
use crate::pii::cue::{behind, byte, forward, is_labelled_as_thing, slice};
use crate::pii::{Detection, Kind, OPAQUE, id_by_cue, joined};

/// A shorter value with no label is far more often a count or a part's number.
const MIN_BYTES: usize = 7;

/// Their places in the folded text, in order.
pub fn codes(examined: &Examined) -> Vec<Range<usize>> {
    let (text, labels) = (examined.remainder.bytes(), &examined.labels);
    let codes = id_by_cue::scan_with(text, &|_| Some(Kind::Other));
    let passwords = values::password_tokens(text).filter(|span| {
        let written = slice(text, span.clone());
        written.iter().any(u8::is_ascii_digit) && values::is_password(written)
    });
    // A long group is a code by itself, and what follows it is another number.
    let codes = codes.into_iter().map(|Detection { span, .. }| {
        let first = span.start..forward(text, span.start, |b| b != b' ').min(span.end);
        if first.len() >= MIN_BYTES {
            first
        } else {
            span
        }
    });
    let spans = Vec::from_iter(passwords.chain(codes));
    let mut spans = joined(spans.iter());
    let encoded = &examined.decoded;
    // What Base64 holds is read decoded.
    let is_encoded = |span: &Range<usize>| {
        let Range { start, end } = examined.remainder.original(span);
        let next = encoded.get(encoded.partition_point(|it| it.span.end <= start));
        next.is_some_and(|it| it.span.start < end)
    };
    spans.retain(|span| {
        span.len() >= MIN_BYTES
            && !is_encoded(span)
            && !is_amount_or_part(text, span)
            && !values::is_measure(labels, span)
            && !is_labelled_as_thing(text, span.start)
            && !labels.direct(span.start).is_some_and(Meaning::is_harmless)
    });
    spans
}

/// A price, a decimal, a version, a span of years, a masked value, or a piece of a path, of
/// encoded data or of a time.
fn is_amount_or_part(text: &[u8], span: &Range<usize>) -> bool {
    let written = slice(text, span.clone());
    let is_year = |part: &[u8]| matches!(part, [b'1', b'9', _, _] | [b'2', b'0', _, _]);
    written.contains(&b'.') && written.iter().all(|b| matches!(b, b'0'..=b'9' | b'.'))
        || written.split(|&b| b == b'-').all(is_year)
        || written.starts_with(b"$") && byte(written, 1).is_ascii_digit()
        || matches!(behind(text, span.start, 1), b'$' | b'/' | OPAQUE)
        || behind(text, span.start, 1) == b'+'
            && behind(text, span.start, 2).is_ascii_alphanumeric()
        || matches!(byte(text, span.end), b'/' | b'+')
        || (1..=3).all(|back| behind(text, span.start, back) == b'*')
            && byte(text, span.end) != b'*'
        || byte(text, span.end) == b':' && byte(text, span.end + 1).is_ascii_digit()
}
