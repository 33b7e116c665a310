//! Joins again what a runner printed in pieces: the items of a list, one field of a list's
//! objects, a buffer's bytes, a mock's calls and a stream's events. No rule could know a value that
//! is cut across those.
//!
//! It reads the forms of JSON, Node, Chai and pretty-format, and each side of a diff, in one pass.

use std::collections::BTreeMap;
use std::ops::Range;

/// How far pieces are joined.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Reach {
    List,
    /// Also from a list or object that ends a line to the next, as with calls and events.
    Lines,
}

/// Pieces of one list, as one text.
#[derive(Default)]
pub struct Joined {
    pub text: String,
    bytes: Vec<u8>,
    /// Where each piece starts in `text`, and where it was printed.
    pieces: Vec<(usize, Range<usize>)>,
    pub is_of_bytes: bool,
    /// Whether the runner left out the rest of a list.
    pub is_cut: bool,
    /// Which outermost list the last piece was in.
    list: usize,
    pub has_neighbours: bool,
}

impl Joined {
    /// Where each piece was printed.
    pub fn sources(&self) -> impl Iterator<Item = Range<usize>> {
        self.pieces.iter().map(|(_, source)| source.clone())
    }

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
                joined.is_cut = true;
            }
        }
    }
}

/// Whether `text` holds server-sent events.
pub fn has_events(text: &str) -> bool {
    text.starts_with("data:") || text.contains("\ndata:")
}

pub fn joined(text: &str, reach: Reach) -> Vec<Joined> {
    let by_lines = reach == Reach::Lines;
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
                field = "";
            }
            '[' | '{' => (depth, field) = (depth + 1, ""),
            ']' | '}' | '>' => {
                depth = depth.saturating_sub(usize::from(c != '>'));
                let goes_on = by_lines && is_line_end(rest.get(1..).unwrap_or_default());
                lists.list += usize::from(depth == 0 && !goes_on);
                is_hex = false;
            }
            ',' => field = "",
            '@' if rest.starts_with("@@ -") => length = rest.find('\n').unwrap_or(rest.len()),
            '…' if may_be_value || by_lines => {
                lists.cut_short();
                // The count in `…(70)` is no byte.
                length += usize::from(rest.starts_with("…("));
            }
            '.' if (may_be_value || is_hex) && rest.starts_with("... ") => {
                lists.cut_short();
                is_hex = false;
            }
            // A string of events is read from the inside, where its quotes may be escaped.
            '"' | '\'' if by_lines && opens_events(rest.get(1..).unwrap_or_default()) => {}
            '"' | '\'' | '\\' if may_be_value => {
                let mut quotes = ["\"", "'", "\\\""].into_iter();
                let quote = quotes.find(|it| rest.starts_with(it) && !unclosed.contains(it));
                match quote.map(|quote| (quote.len(), closing(rest, quote))) {
                    Some((width, Some(end))) => {
                        let inner = rest.get(width..end).unwrap_or_default();
                        length = end + width;
                        match rest.as_bytes().get(length) {
                            Some(b':') => field = inner,
                            _ => lists.add(Some(field), inner.as_bytes(), at + width..at + end),
                        }
                    }
                    _ => unclosed.extend(quote),
                }
            }
            'd' | '\\' if by_lines && plain_event(rest).is_some() => {
                let line = plain_event(rest).unwrap_or(0..length);
                length = line.end;
                let inner = rest.get(line.clone()).unwrap_or_default();
                lists.add(Some("data"), inner.as_bytes(), at + line.start..at + length);
            }
            _ if is_word(c) => {
                let word = rest.split(|c| !is_word(c)).next().unwrap_or_default();
                length = word.len();
                lists.list += usize::from(matches!(word, "Expected" | "Received"));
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
    lists.all.into_values().map(Joined::finished).collect()
}

/// Playwright marks the end of a line with a dot, and Chai escapes it.
fn is_line_end(text: &str) -> bool {
    let text = text.trim_start_matches([',', '·', '\r']);
    ["\n", "\\n", "\\r"].iter().any(|end| text.starts_with(end))
}

fn opens_events(text: &str) -> bool {
    text.starts_with("data: ") || text.starts_with("event: ")
}

/// Where the data stands of the event that opens `text`, if it is not JSON.
fn plain_event(text: &str) -> Option<Range<usize>> {
    let line = text.strip_prefix("\\n").unwrap_or(text);
    let data = line.strip_prefix("data: ")?;
    let start = text.len() - data.len();
    let is_value = data.starts_with(['{', '[', '<', '"', '\'', '\\']) || data.starts_with("Buffer");
    let length = || data.find(['\n', '\r', '\\', '·']).unwrap_or(data.len());
    (!is_value).then(|| start..start + length())
}

fn is_word(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '_'
}

/// Where the string that opens `text` ends. Not every printer escapes a quote, so it is the first
/// that stands where a string can end.
fn closing(text: &str, quote: &str) -> Option<usize> {
    let mut quotes = text.match_indices(quote).skip(1).map(|(at, _)| at);
    quotes.find(|&at| {
        let after = text.get(at + quote.len()..).unwrap_or_default();
        let after = after.strip_prefix(' ').unwrap_or(after);
        let is_escaped = text
            .get(..at)
            .is_some_and(|it| it.ends_with('\\') && !it.ends_with("\\\\"));
        !is_escaped && after.chars().next().is_none_or(|c| ",:]})\n".contains(c))
    })
}
