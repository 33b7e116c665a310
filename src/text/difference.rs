//! Shows where two texts differ: the first few places, each with a little context.
//!
//! It looks only a short way ahead, so a huge text costs no more than reading it. An excerpt is
//! redacted before its difference is marked, so that no mark splits a private value.

use std::fmt::Write;
use std::ops::Range;

use crate::pii::Redactor;
use crate::pipeline::message::Section;

const MAX_PLACES: usize = 3;
/// Characters that must agree for a difference to have ended.
const ANCHOR: usize = 12;
/// Characters searched for that end.
const LOOKAHEAD: usize = 400;
/// Characters shown on each side of a difference, and of the difference itself.
const CONTEXT: usize = 30;
const MAX_SHOWN: usize = 80;
/// A difference this short may be between look-alikes, so its code points are spelled out.
const MAX_SPELLED: usize = 2;

/// Bytes of the expected text, and bytes of the received one.
type Place = [Range<usize>; 2];

/// A section for each of the first places that differ. Empty if the texts are equal.
pub fn show(
    labels: [&str; 2],
    expected: &str,
    received: &str,
    redactor: &mut Redactor,
) -> Vec<Section> {
    let texts = [expected, received];
    let first = next_place(texts, [0, 0]);
    let next = |[a, b]: &Place| next_place(texts, [a.end, b.end]);
    let places: Vec<_> = std::iter::successors(first, next)
        .take(MAX_PLACES + 1)
        .collect();
    // A value that is only recognizable in the received text must be hidden in the expected one too.
    redactor.redact_span(received, 0..0);

    let mut sections = Vec::new();
    let mut from = 0;
    for (index, place) in places.iter().enumerate() {
        let [_, span] = place;
        let position = position(received, span.start);
        if index == MAX_PLACES {
            sections.push(Section::new(
                "Further differences",
                format!("From {position}."),
            ));
            break;
        }
        // The context stops at the neighbouring differences, so it is the same in both texts.
        let until = places
            .get(index + 1)
            .map_or(received.len(), |[_, next]| next.start);
        let before = tail(part(received, from..span.start), CONTEXT).len();
        let after = head(part(received, span.end..until), CONTEXT).len();
        let excerpts =
            [0, 1].map(|side| Excerpt::new(texts[side], &place[side], before, after, redactor));
        sections.push(Section::new(
            format!("Difference at {position}"),
            compare(labels, &excerpts),
        ));
        from = span.end;
    }
    sections
}

/// The first difference after the byte offsets `from`.
fn next_place([a, b]: [&str; 2], from: [usize; 2]) -> Option<Place> {
    let same = common_prefix(a.get(from[0]..)?, b.get(from[1]..)?);
    let [start_a, start_b] = from.map(|from| from + same);
    let (a, b) = (a.get(start_a..)?, b.get(start_b..)?);
    if a.is_empty() && b.is_empty() {
        return None;
    }
    let (end_a, end_b) = nearest_agreement(a, b).unwrap_or_else(|| {
        let same = common_suffix(a, b);
        (a.len() - same, b.len() - same)
    });
    Some([start_a..start_a + end_a, start_b..start_b + end_b])
}

/// The byte offsets, least in sum, from which the texts agree for an anchor's length.
fn nearest_agreement(a: &str, b: &str) -> Option<(usize, usize)> {
    let in_b = head(b, LOOKAHEAD);
    let starts = head(a, LOOKAHEAD).char_indices();
    let agreements = starts.filter_map(|(start, _)| {
        let anchor = head(a.get(start..)?, ANCHOR);
        (anchor.chars().count() == ANCHOR).then_some((start, in_b.find(anchor)?))
    });
    agreements.min_by_key(|(in_a, in_b)| in_a + in_b)
}

struct Excerpt {
    /// Redacted.
    text: String,
    starts_late: bool,
    ends_early: bool,
    /// Characters of the difference that did not fit.
    omitted: usize,
    /// Values redacted in the context, which is the same text on both sides.
    hidden: usize,
}

impl Excerpt {
    /// `span` with `before` and `after` bytes of context.
    fn new(
        text: &str,
        span: &Range<usize>,
        before: usize,
        after: usize,
        redactor: &mut Redactor,
    ) -> Self {
        let shown_end = span.start + head(part(text, span.clone()), MAX_SHOWN).len();
        let omitted = part(text, shown_end..span.end).chars().count();
        let start = span.start - before;
        let end = if omitted == 0 {
            span.end + after
        } else {
            shown_end
        };
        let hidden_in = |context: Range<usize>| {
            let brackets = |text: &str| text.matches('[').count();
            let redacted = redactor.redact_span(text, context.clone());
            brackets(&redacted).saturating_sub(brackets(part(text, context)))
        };
        let context = [start..span.start, span.end..span.end + after];
        Self {
            hidden: context.map(hidden_in).iter().sum(),
            text: redactor.redact_span(text, start..end),
            starts_late: start > 0,
            ends_early: end < text.len(),
            omitted,
        }
    }

    /// Marks all but the first `before` and the last `after` bytes, widened to whole words.
    fn marked(&self, before: usize, after: usize) -> String {
        let in_word = |c: char| c.is_ascii_alphanumeric() || c == '_';
        let (text, end) = (self.text.as_str(), self.text.len() - after);
        let lead = part(text, 0..before).trim_end_matches(in_word);
        let rest = part(text, end..text.len()).trim_start_matches(in_word);
        let middle = part(text, lead.len()..text.len() - rest.len());
        let dots = |cut| if cut { "…" } else { "" };
        let (open, close) = (dots(self.starts_late), dots(self.ends_early));
        let [lead, middle, rest] = [lead, middle, rest].map(visible);
        match self.omitted {
            0 => format!("\"{open}{lead}«{middle}»{rest}{close}\""),
            more => format!("\"{open}{lead}«{middle}{rest}…\" ({more} more characters)"),
        }
    }
}

fn compare(labels: [&str; 2], [expected, received]: &[Excerpt; 2]) -> String {
    let (a, b) = (expected.text.as_str(), received.text.as_str());
    if a == b {
        let shown = visible(a);
        return format!("It lies inside a redacted value: \"{shown}\"");
    }
    let before = common_prefix(a, b);
    let after = common_suffix(part(a, before..a.len()), part(b, before..b.len()));
    let changed = [a, b].map(|text| part(text, before..text.len() - after));
    let is_subtle = changed
        .iter()
        .all(|text| text.chars().count() <= MAX_SPELLED)
        && !changed.iter().all(|text| text.is_ascii());
    let line = |label: &str, excerpt: &Excerpt, changed: &str| {
        // A card number with one wrong digit is no card number, but it gives the right one away.
        if excerpt.hidden < expected.hidden.max(received.hidden) {
            return format!("{label}  (not shown, since it nearly matches a redacted value)");
        }
        let mut line = format!("{label}  {}", excerpt.marked(before, after));
        for character in changed.chars().filter(|_| is_subtle) {
            let _ = write!(line, " U+{:04X}", u32::from(character));
        }
        line
    };
    let lines = [
        line(labels[0], expected, changed[0]),
        line(labels[1], received, changed[1]),
    ];
    lines.join("\n")
}

/// Escapes, as JavaScript would write them, the characters that leave no mark of their own.
fn visible(text: &str) -> String {
    let mut shown = String::new();
    for character in text.chars() {
        match character {
            '"' | '\'' => shown.push(character),
            _ if character.is_alphanumeric() => shown.push(character),
            _ => shown.extend(character.escape_debug()),
        }
    }
    shown
}

fn position(text: &str, offset: usize) -> String {
    let before = part(text, 0..offset);
    let line = 1 + before.bytes().filter(|&byte| byte == b'\n').count();
    let column = 1 + before.chars().rev().take_while(|&c| c != '\n').count();
    format!("line {line}, column {column}")
}

fn part(text: &str, span: Range<usize>) -> &str {
    text.get(span).unwrap_or_default()
}

/// The first `count` characters.
fn head(text: &str, count: usize) -> &str {
    part(text, 0..text.chars().take(count).map(char::len_utf8).sum())
}

/// The last `count` characters.
fn tail(text: &str, count: usize) -> &str {
    let length: usize = text.chars().rev().take(count).map(char::len_utf8).sum();
    part(text, text.len() - length..text.len())
}

/// In bytes, of whole characters.
fn common_prefix(a: &str, b: &str) -> usize {
    agreeing_bytes(a.chars().zip(b.chars()))
}

fn common_suffix(a: &str, b: &str) -> usize {
    agreeing_bytes(a.chars().rev().zip(b.chars().rev()))
}

fn agreeing_bytes(pairs: impl Iterator<Item = (char, char)>) -> usize {
    pairs
        .take_while(|(a, b)| a == b)
        .map(|(a, _)| a.len_utf8())
        .sum()
}
