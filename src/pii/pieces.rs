//! Joins again what a runner printed in pieces: the items of a list, one field of a list's
//! objects, and a buffer's bytes. No rule could know a value that is cut across those.
//!
//! It reads the forms of JSON, Node, Chai and pretty-format, and each side of a diff, in one pass.

use std::collections::BTreeMap;
use std::ops::Range;

/// Pieces of one list, as one text.
#[derive(Default)]
pub struct Joined {
    pub text: String,
    bytes: Vec<u8>,
    /// Where each piece starts in `text`, and where it was printed.
    pieces: Vec<(usize, Range<usize>)>,
    is_of_bytes: bool,
    /// Which outermost list the last piece was in.
    list: usize,
    has_neighbours: bool,
}

impl Joined {
    /// All that was printed from the start of `span` to its end.
    pub fn source_of(&self, span: Range<usize>) -> Option<Range<usize>> {
        let piece_at = |at: usize| {
            let after = self.pieces.partition_point(|(start, _)| *start <= at);
            self.pieces.get(after.checked_sub(1)?)
        };
        let (first, last) = (piece_at(span.start)?, piece_at(span.end.checked_sub(1)?)?);
        if self.is_of_bytes {
            return Some(first.1.start..last.1.end);
        }
        let place = |(start, source): &(usize, Range<usize>), at: usize| {
            (source.start + at - start).min(source.end)
        };
        Some(place(first, span.start)..place(last, span.end))
    }

    fn add(&mut self, list: usize, bytes: &[u8], source: Range<usize>) {
        let is_first = std::mem::replace(&mut self.list, list) != list || self.pieces.is_empty();
        self.has_neighbours |= !is_first;
        if is_first {
            self.bytes.extend(b"\n\n");
        }
        self.pieces.push((self.bytes.len(), source));
        self.bytes.extend(bytes);
    }

    /// Bytes that are no text become spaces, which keeps every position.
    fn finished(mut self) -> Self {
        for chunk in std::mem::take(&mut self.bytes).utf8_chunks() {
            self.text.push_str(chunk.valid());
            self.text.extend(chunk.invalid().iter().map(|_| ' '));
        }
        self
    }
}

/// A diff has two sides, which share the lines that have no sign.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Side {
    Expected,
    Received,
}

#[derive(Default)]
struct Lists<'a> {
    /// By side and field. Bytes have no field, and a list's own strings an empty one.
    all: BTreeMap<(Side, Option<&'a str>), Joined>,
    sides: &'static [Side],
    list: usize,
    latest: Option<&'a str>,
}

impl<'a> Lists<'a> {
    fn add(&mut self, field: Option<&'a str>, bytes: &[u8], source: Range<usize>) {
        self.latest = field;
        for &side in self.sides {
            let joined = self.all.entry((side, field)).or_default();
            joined.is_of_bytes = field.is_none();
            joined.add(self.list, bytes, source.clone());
        }
    }

    /// The runner left out the rest of a list.
    fn cut_short(&mut self) {
        for &side in self.sides {
            if let Some(joined) = self.all.get_mut(&(side, self.latest)) {
                joined.bytes.extend("…".as_bytes());
            }
        }
    }
}

pub fn joined(text: &str) -> Vec<Joined> {
    let is_diff = text.contains("\n- ") || text.contains("\n+ ");
    let unsigned = &[Side::Received, Side::Expected][..1 + usize::from(is_diff)];
    let mut lists = Lists {
        sides: unsigned,
        ..Lists::default()
    };
    let (mut at, mut depth, mut field, mut is_hex) = (0, 0_usize, "", false);
    // Whether a value may start here, which tells a quote from an apostrophe.
    let mut expects_value = true;
    let mut unclosed = Vec::new();
    while let Some(rest) = text.get(at..)
        && let Some(c) = rest.chars().next()
    {
        let mut length = c.len_utf8();
        let may_be_value = std::mem::replace(&mut expects_value, "[{(,:\n".contains(c));
        match c {
            ' ' => expects_value = may_be_value,
            '\n' => {
                lists.sides = match rest.get(1..3) {
                    Some("- ") => &[Side::Expected],
                    Some("+ ") => &[Side::Received],
                    _ => unsigned,
                };
                length += usize::from(lists.sides != unsigned);
            }
            '[' | '{' => (depth, field) = (depth + 1, ""),
            ']' | '}' | '>' => {
                depth = depth.saturating_sub(usize::from(c != '>'));
                lists.list += usize::from(depth == 0);
                is_hex = false;
            }
            ',' => field = "",
            '…' if may_be_value => lists.cut_short(),
            '"' | '\'' if may_be_value && !unclosed.contains(&c) => match closing(rest, c) {
                None => unclosed.push(c),
                Some(end) => {
                    let inner = rest.get(1..end).unwrap_or_default();
                    length = end + 1;
                    match rest.as_bytes().get(length) {
                        Some(b':') => field = inner,
                        _ => lists.add(Some(field), inner.as_bytes(), at + 1..at + end),
                    }
                }
            },
            _ if is_word(c) => {
                let word = rest.split(|c| !is_word(c)).next().unwrap_or_default();
                length = word.len();
                let byte = u8::from_str_radix(word, if is_hex { 16 } else { 10 });
                match (byte, rest.as_bytes().get(length)) {
                    (_, Some(b':')) => field = word,
                    (Ok(byte), _) if is_hex || may_be_value && field.is_empty() => {
                        lists.add(None, &[byte], at..at + length);
                    }
                    _ => {}
                }
            }
            '<' => is_hex = rest.starts_with("<Buffer "),
            _ => {}
        }
        at += length;
    }
    let all = lists.all.into_values();
    all.filter(|joined| joined.has_neighbours)
        .map(Joined::finished)
        .collect()
}

fn is_word(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '_'
}

/// Where the string that opens `text` ends. Not every printer escapes a quote, so it is the first
/// that stands where a string can end.
fn closing(text: &str, quote: char) -> Option<usize> {
    let mut quotes = text.match_indices(quote).skip(1).map(|(at, _)| at);
    quotes.find(|&at| {
        let after = text.get(at + 1..).unwrap_or_default();
        let after = after.strip_prefix(' ').unwrap_or(after);
        let is_escaped = text
            .get(..at)
            .is_some_and(|it| it.ends_with('\\') && !it.ends_with("\\\\"));
        !is_escaped && after.chars().next().is_none_or(|c| ",:]})\n".contains(c))
    })
}
