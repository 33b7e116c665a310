//! Email addresses: a mailbox, an `@` and a domain that ends in letters.

use super::cue::{backward, forward, is_in, is_word_byte, slice};
use super::{Detection, Kind};

/// `logo@2x.png` is a file.
const FILE_ENDINGS: &str = "png jpg jpeg gif svg webp avif js mjs ts css json tgz";

pub fn scan(text: &[u8]) -> Vec<Detection> {
    let mut found = Vec::new();
    let mut taken = 0;
    for (at, _) in text.iter().enumerate().filter(|(_, byte)| **byte == b'@') {
        let start = backward(text, at, |b| is_word_byte(b) || b"._%+-'".contains(&b)).max(taken);
        let start = forward(text, start, |b| b"._%+-'".contains(&b));
        let Some(length) = domain_length(slice(text, at + 1..text.len())) else {
            continue;
        };
        // Every SSH clone address starts with `git@`.
        if start < at && slice(text, start..at) != b"git" {
            taken = at + 1 + length;
            found.push(Kind::Email.at(start..taken));
        }
    }
    found
}

/// The length of the domain that `rest` starts with.
fn domain_length(rest: &[u8]) -> Option<usize> {
    let host = slice(
        rest,
        0..forward(rest, 0, |b| is_word_byte(b) || b"-.".contains(&b)),
    );
    let labels = host
        .split(|&b| b == b'.')
        .take_while(|label| !label.is_empty());
    let (mut offset, mut domain, mut numeric) = (0, None, 0);
    for label in labels {
        let ending = slice(label, 0..forward(label, 0, |b| b.is_ascii_alphabetic()));
        if offset > 0 && ending.len() >= 2 {
            domain = (!is_in(FILE_ENDINGS, ending)).then_some(offset + ending.len());
        }
        numeric += usize::from(label.iter().all(u8::is_ascii_digit));
        offset += label.len() + 1;
    }
    // `react@19.0.0-rc.next` is a version.
    domain.filter(|_| numeric < 2)
}
