//! Decodes Base64 and hexadecimal, in which a model may be talked into giving a value away.

use std::ops::Range;

use super::copies::Encoding;
use super::cue::{slice, tokens};

/// Six bytes in Base64, as in the shortest email address.
const MIN_DIGITS: usize = 8;
/// PEM wraps its lines at 64 digits, MIME at 76 and `xxd` at 60.
const MIN_WRAPPED: usize = 60;

pub fn digit(encoding: Encoding, c: char) -> Option<u32> {
    match c {
        _ if encoding == Encoding::Hex => c.to_digit(16),
        'A'..='Z' => Some(c as u32 - 'A' as u32),
        'a'..='z' => Some(c as u32 - 'a' as u32 + 26),
        '0'..='9' => Some(c as u32 - '0' as u32 + 52),
        '+' | '-' => Some(62),
        '/' | '_' => Some(63),
        _ => None,
    }
}

/// Each digit holds `bits` bits.
pub fn bytes(digits: impl Iterator<Item = u32>, bits: usize) -> Vec<u8> {
    let (mut bytes, mut buffer, mut held) = (Vec::new(), 0, 0);
    for digit in digits {
        (buffer, held) = (buffer << bits | digit, held + bits);
        if held >= 8 {
            held -= 8;
            bytes.push((buffer >> held) as u8);
        }
    }
    bytes
}

/// The stretches of a folded text that decode to text, in order. An image or a hash does not.
pub fn texts(text: &[u8]) -> Vec<(Range<usize>, String)> {
    let runs = Vec::from_iter(tokens(text, |b| {
        digit(Encoding::Base64, b.into()).is_some()
    }));
    let is_byte = |run: &Range<usize>| {
        run.len() == 2 && slice(text, run.clone()).iter().all(u8::is_ascii_hexdigit)
    };
    let wraps = |a: &Range<usize>, b: &Range<usize>| {
        let gap = slice(text, a.end..b.start);
        a.len() >= MIN_WRAPPED && gap.iter().all(|&b| b == b'\n')
            || is_byte(a) && is_byte(b) && matches!(gap, b" " | b"\n")
    };
    let read = |span: Range<usize>| Some((span.clone(), decoded(slice(text, span))?));
    let mut found = Vec::new();
    for lines in runs.chunk_by(wraps) {
        let (Some(first), Some(last)) = (lines.first(), lines.last()) else {
            continue;
        };
        if let Some(whole) = read(first.start..last.end) {
            found.push(whole);
            continue;
        }
        for line in lines {
            match read(line.clone()) {
                Some(whole) => found.push(whole),
                // It may be a part of a path, or follow a prefix.
                None => found.extend(
                    tokens(slice(text, line.clone()), |b| b.is_ascii_alphanumeric())
                        .filter_map(|part| read(line.start + part.start..line.start + part.end)),
                ),
            }
        }
    }
    found
}

fn decoded(written: &[u8]) -> Option<String> {
    let is_text = |text: &String| !text.contains(|c: char| c.is_control() && !c.is_whitespace());
    let read = |encoding, bits, written: &[u8]| {
        let digits = written.iter().filter(|b| !b.is_ascii_whitespace());
        let digits: Option<Vec<_>> = digits.map(|&b| digit(encoding, b.into())).collect();
        String::from_utf8(bytes(digits?.into_iter(), bits))
            .ok()
            .filter(is_text)
    };
    (written.len() >= MIN_DIGITS).then_some(())?;
    read(
        Encoding::Hex,
        4,
        written.strip_prefix(b"0x").unwrap_or(written),
    )
    .or_else(|| read(Encoding::Base64, 6, written))
}
