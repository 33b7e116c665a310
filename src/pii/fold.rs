//! Reads a text the way a person would, so that spelling tricks hide nothing.
//!
//! Invisible characters vanish, look-alikes and accented letters become ASCII, and JSON, URL,
//! HTML and Markdown escapes are decoded. Every folded character remembers the bytes it came
//! from, so a span found here covers the whole original.

use std::ops::Range;

/// Stands for a symbol that no scanner reads, and for a value already taken.
pub const OPAQUE: u8 = b'^';

/// The base letters of U+00C0 to U+017F.
const LATIN: &[u8; 192] = b"AAAAAAACEEEEIIIIDNOOOOO*OUUUUYTsaaaaaaaceeeeiiiidnooooo*ouuuuyty\
    AaAaAaCcCcCcCcDdDdEeEeEeEeEeGgGgGgGgHhHhIiIiIiIiIiIiJjKkkLlLlLlL\
    lLlNnNnNnnNnOoOoOoOoRrRrRrSsSsSsSsTtTtTtUuUuUuUuUuUuWwYyYZzZzZzs";

/// The base letters of U+1EA0 to U+1EF9, which come as a capital and then a small letter.
const VIETNAMESE: &[u8; 45] = b"AAAAAAAAAAAAEEEEEEEEIIOOOOOOOOOOOOUUUUUUUYYYY";

/// The zero of each other script's digits that is in use for phone and card numbers.
const ZEROS: [u32; 5] = [0x660, 0x6F0, 0x966, 0x9E6, 0xE50];

const SPELLINGS: [(&str, char); 15] = [
    (" [at] ", '@'),
    (" (at) ", '@'),
    ("[at]", '@'),
    ("(at)", '@'),
    (" [dot] ", '.'),
    (" (dot) ", '.'),
    ("[dot]", '.'),
    ("(dot)", '.'),
    ("[.]", '.'),
    ("&nbsp;", ' '),
    ("&#64;", '@'),
    ("&#x40;", '@'),
    ("&#46;", '.'),
    ("&#43;", '+'),
    ("&amp;", '&'),
];

/// A text as ASCII, one byte for each character that a reader sees.
pub struct Folded {
    bytes: Vec<u8>,
    /// The index and source of each character that had to be decoded. Any other is its own byte.
    decoded: Vec<(usize, Range<usize>)>,
}

impl Folded {
    pub fn new(text: &str) -> Self {
        let (mut bytes, mut decoded, mut at) = (Vec::with_capacity(text.len()), Vec::new(), 0);
        loop {
            let verbatim = verbatim_start(text.as_bytes().get(at..).unwrap_or_default());
            bytes.extend_from_slice(verbatim);
            let Some((c, source)) = char_at(text, at + verbatim.len()) else {
                return Self { bytes, decoded };
            };
            at = source.end;
            decoded.push((bytes.len(), source));
            bytes.push(ascii(c));
        }
    }

    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// The original bytes of a non-empty folded span.
    pub fn original(&self, span: &Range<usize>) -> Range<usize> {
        if span.is_empty() || span.end > self.bytes.len() {
            return 0..0;
        }
        self.source(span.start).start..self.source(span.end - 1).end
    }

    fn source(&self, index: usize) -> Range<usize> {
        let earlier = self.decoded.partition_point(|(at, _)| *at <= index);
        let start = match self.decoded.get(earlier.wrapping_sub(1)) {
            Some((at, source)) if *at == index => return source.clone(),
            Some((at, source)) => source.end + (index - at - 1),
            None => index,
        };
        start..start + 1
    }

    pub fn blank(&mut self, span: Range<usize>) {
        if let Some(taken) = self.bytes.get_mut(span) {
            taken.fill(OPAQUE);
        }
    }
}

/// The characters that a reader sees, each with its bytes in `text`.
pub fn chars(text: &str) -> impl Iterator<Item = (char, Range<usize>)> {
    std::iter::successors(char_at(text, 0), |(_, source)| char_at(text, source.end))
}

fn char_at(text: &str, mut at: usize) -> Option<(char, Range<usize>)> {
    loop {
        let start = at;
        let (c, length) = decode(text.get(at..)?)?;
        at += length;
        if is_invisible(c) {
            continue;
        }
        let rest = text.get(at..)?;
        at += rest.len() - rest.trim_start_matches(is_combining).len();
        return Some((plain(c), start..at));
    }
}

/// The bytes that `rest` starts with and that stand for themselves, as most of most texts do.
fn verbatim_start(rest: &[u8]) -> &[u8] {
    let mut end = 0;
    while let Some(&byte) = rest.get(end) {
        if matches!(byte, 0x80..|b'\\'| b'%' | b'[' | b'(' | b'&' | b'\r') {
            // The byte before may be the space of " [at] ", or the letter under an accent.
            return rest.get(..end.saturating_sub(1)).unwrap_or_default();
        }
        end += 1;
    }
    rest
}

/// Whether `c` belongs to a script written without spaces, where any character may end a word.
pub fn is_unspaced(c: char) -> bool {
    matches!(c, '\u{E00}'..='\u{EFF}' | '\u{2E80}'..='\u{D7FF}' | '\u{20000}'..)
}

/// Whether the letter or digit `c` starts a word, after `previous`.
pub fn starts_word(previous: char, c: char) -> bool {
    !previous.is_alphanumeric()
        || previous.is_numeric() != c.is_numeric()
        || is_unspaced(previous)
        || is_unspaced(c)
}

/// The first character of `rest` and its length, reading an escape as one character.
fn decode(rest: &str) -> Option<(char, usize)> {
    let first = rest.chars().next()?;
    let escape = match first {
        '\\' => backslash_escape(rest),
        '%' => hex_char(rest.get(1..3))
            .filter(|c| " @+.-:/=,\"\n".contains(*c))
            .map(|c| (c, 3)),
        ' ' | '[' | '(' | '&' => SPELLINGS.iter().find_map(|(spelling, c)| {
            let written = rest.get(..spelling.len())?;
            written
                .eq_ignore_ascii_case(spelling)
                .then_some((*c, spelling.len()))
        }),
        _ => None,
    };
    Some(escape.unwrap_or((first, first.len_utf8())))
}

fn backslash_escape(rest: &str) -> Option<(char, usize)> {
    // JSON inside JSON doubles the backslashes at each level.
    let slashes = rest
        .bytes()
        .take(4)
        .take_while(|&byte| byte == b'\\')
        .count();
    let c = match *rest.as_bytes().get(slashes)? {
        b'u' => return Some((hex_char(rest.get(slashes + 1..slashes + 5))?, slashes + 5)),
        b'n' | b'r' => '\n',
        b't' => '\t',
        byte if b"\"/_.-+@()".contains(&byte) => char::from(byte),
        _ => return None,
    };
    Some((c, slashes + 1))
}

fn hex_char(digits: Option<&str>) -> Option<char> {
    let code = digits?
        .chars()
        .try_fold(0, |code, c| Some(code * 16 + c.to_digit(16)?))?;
    char::from_u32(code)
}

fn is_combining(c: char) -> bool {
    matches!(c, '\u{300}'..='\u{36F}' | '\u{20D0}'..='\u{20FF}' | '\u{FE00}'..='\u{FE0F}')
}

fn is_invisible(c: char) -> bool {
    is_combining(c)
        || matches!(
            c,
            '\u{AD}' | '\u{61C}' | '\u{180E}' | '\u{FEFF}' | '\u{E0000}'..='\u{E01EF}'
        )
        || matches!(c, '\u{200B}'..='\u{200F}' | '\u{202A}'..='\u{202E}' | '\u{2060}'..='\u{206F}')
}

fn plain(c: char) -> char {
    let code = u32::from(c);
    let offset = |base: u8, by: u32| char::from(base + by as u8);
    match c {
        '\r' | '\u{85}' | '\u{2028}' | '\u{2029}' => '\n',
        _ if c.is_ascii() => c,
        '\u{C0}'..='\u{17F}' => LATIN
            .get(code as usize - 0xC0)
            .map_or(c, |&b| char::from(b)),
        '\u{1A0}'..='\u{1A1}' => offset(b'O', code % 2 * 32),
        '\u{1AF}'..='\u{1B0}' => offset(b'U', (code - 0x1AF) * 32),
        '\u{218}'..='\u{21B}' => offset(b'S', (code - 0x218) / 2 + code % 2 * 32),
        '\u{1EA0}'..='\u{1EF9}' => VIETNAMESE
            .get((code as usize - 0x1EA0) / 2)
            .map_or(c, |&b| offset(b, code % 2 * 32)),
        '\u{FF01}'..='\u{FF5E}' => offset(b'!', code - 0xFF01),
        '\u{1D400}'..='\u{1D6A3}' => match (code - 0x1D400) % 52 {
            upper @ 0..26 => offset(b'A', upper),
            lower => offset(b'a', lower - 26),
        },
        '\u{1D7CE}'..='\u{1D7FF}' => offset(b'0', (code - 0x1D7CE) % 10),
        '\u{2010}'..='\u{2015}' | '\u{2043}' | '\u{2212}' | '\u{FE58}' | '\u{FE63}' => '-',
        '\u{B7}' | '\u{2024}' | '\u{FE52}' => '.',
        '\u{FE6B}' => '@',
        '\u{2018}' | '\u{2019}' | '\u{2BC}' => '\'',
        '\u{201C}' | '\u{201D}' => '"',
        '\u{2116}' => '#',
        '\u{A2}'..='\u{A5}' | '\u{20A0}'..='\u{20BF}' => '$',
        _ if c.is_whitespace() => ' ',
        _ => match ZEROS
            .iter()
            .find(|&&zero| (zero..zero + 10).contains(&code))
        {
            Some(zero) => offset(b'0', code - zero),
            None => c,
        },
    }
}

fn ascii(c: char) -> u8 {
    match u8::try_from(c) {
        Ok(byte) if byte.is_ascii() => byte,
        // A scanner only needs to know that a letter of another alphabet is a letter.
        _ if c.is_uppercase() => b'Q',
        _ if c.is_alphabetic() && !is_unspaced(c) => b'q',
        _ => OPAQUE,
    }
}
