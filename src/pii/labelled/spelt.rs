//! Email addresses that are spelt out: "ann dot lee at example dot org".

use std::ops::Range;

use super::labels::Labels;
use crate::pii::cue::{backward, is_in, is_word_byte, slice, tokens};
use crate::pii::{Detection, Kind};

const PROVIDERS: &str = "gmail outlook hotmail yahoo icloud proton protonmail gmx aol";

/// "Find us at acme dot com" is a site, so two of three signs are needed: a mailbox of several
/// parts, a spelt dot in the domain, and a well-known provider.
pub fn emails(text: &[u8], _: &Labels) -> Vec<Detection> {
    let words: Vec<_> = tokens(text, |b| is_word_byte(b) || b"._-".contains(&b)).collect();
    let word = |at: usize| {
        words
            .get(at)
            .map_or(&[][..], |span| slice(text, span.clone()))
    };
    let is_dot = |at: usize| is_in("dot", word(at));
    let address = |at: usize| -> Option<Range<usize>> {
        let dots = |step: fn(usize, usize) -> usize| {
            (1..=3).take_while(|n| is_dot(step(at, 2 * n))).count()
        };
        let (before, after) = (dots(usize::wrapping_sub), dots(usize::wrapping_add));
        let (first, last) = (
            words.get(at.checked_sub(1 + 2 * before)?)?,
            words.get(at + 1 + 2 * after)?,
        );
        let mut domain = word(at + 1)
            .split(|&b| b == b'.')
            .filter(|label| !label.is_empty());
        let is_provider =
            is_in(PROVIDERS, domain.next()?) && (after > 0 || domain.next().is_some());
        let has_parts = before > 0 || word(at - 1).iter().any(|b| !b.is_ascii_alphabetic());
        let signs = [has_parts, after > 0, is_provider]
            .into_iter()
            .filter(|&sign| sign);
        let span = first.start..backward(text, last.end, |b| b == b'.');
        (signs.count() >= 2 && !span.is_empty()).then_some(span)
    };
    let spans = (0..words.len())
        .filter(|&at| is_in("at", word(at)))
        .filter_map(address);
    spans.map(|span| Kind::Email.at(span)).collect()
}
