//! The codes and long numbers that no rule has taken or cleared.

use std::ops::Range;

use super::{Examined, Meaning, values};
use crate::pii::cue::{behind, byte, is_labelled_as_thing, slice};
use crate::pii::{Kind, OPAQUE, by_span, id_by_cue};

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
    let spans = Vec::from_iter(passwords.chain(codes.into_iter().map(|code| code.span)));
    let mut spans = by_span(&spans, |span| span);
    spans.dedup_by(|next, last| {
        let overlaps = next.start < last.end;
        if overlaps {
            last.end = last.end.max(next.end);
        }
        overlaps
    });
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

/// A price or a decimal, a masked value, or a piece of a path or a time.
fn is_amount_or_part(text: &[u8], span: &Range<usize>) -> bool {
    let written = slice(text, span.clone());
    written.iter().filter(|b| !b.is_ascii_digit()).eq(b".")
        || written.starts_with(b"$") && byte(written, 1).is_ascii_digit()
        || matches!(behind(text, span.start, 1), b'$' | b'/' | OPAQUE)
        || (1..=3).all(|back| behind(text, span.start, back) == b'*')
        || byte(text, span.end) == b':' && byte(text, span.end + 1).is_ascii_digit()
}
