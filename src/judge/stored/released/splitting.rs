//! How version 0.1.0 split an output for a hosted judge.
//!
//! A recording of grounding is named by those sentences, so this is needed to find one. It must
//! never change.

use std::ops::Range;

use crate::text::json::is_json;
use crate::text::sentences::{self, Stops};
use crate::text::words::slice;

pub fn split(text: &str) -> Vec<Range<usize>> {
    let mut units = Units {
        text,
        spans: Vec::new(),
    };
    match is_json(text) {
        true => units.json(0..text.len()),
        false => units.document(),
    }
    units.spans
}

struct Units<'a> {
    text: &'a str,
    spans: Vec<Range<usize>>,
}

impl Units<'_> {
    fn document(&mut self) {
        let mut paragraph = 0..0;
        let mut fence: Option<Range<usize>> = None;
        let mut previous = "";
        for line in self.text.split_inclusive('\n') {
            let span = paragraph.end..paragraph.end + line.len();
            if let Some(opening) = fence.take_if(|_| is_fence(line)) {
                self.code(opening, span.clone());
                paragraph.start = span.end;
            } else if fence.is_none() && !continues(previous, line) {
                self.prose(paragraph.clone());
                paragraph.start = span.start;
                fence = is_fence(line).then_some(span.clone());
            }
            paragraph.end = span.end;
            previous = line;
        }
        self.prose(paragraph);
    }

    fn code(&mut self, opening: Range<usize>, closing: Range<usize>) {
        let body = opening.end..closing.start;
        if is_json(slice(self.text, &body)) {
            self.push(opening);
            self.json(body);
            self.push(closing);
        } else {
            self.push(opening.start..closing.end);
        }
    }

    /// Cuts valid JSON between members, and at line breaks inside its strings.
    fn json(&mut self, span: Range<usize>) {
        let (mut start, mut quoted, mut escaped) = (span.start, false, false);
        for (at, byte) in span.clone().zip(slice(self.text, &span).bytes()) {
            let ends = match byte {
                b'n' => escaped,
                b',' | b'{' | b'}' | b'[' | b']' => !quoted,
                _ => false,
            };
            if ends {
                self.prose(start..at + usize::from(escaped));
                start = at + 1;
            }
            quoted ^= byte == b'"' && !escaped;
            escaped = byte == b'\\' && !escaped;
        }
    }

    fn prose(&mut self, span: Range<usize>) {
        let line = slice(self.text, &span);
        if line.trim_start().starts_with('|') {
            return self.push(span);
        }
        let mut start = 0;
        for end in sentences::ends(line, marker_length(line), Stops::English) {
            self.push(span.start + start..span.start + end);
            start = end;
        }
        self.push(span.start + start..span.end);
    }

    fn push(&mut self, span: Range<usize>) {
        let unit = slice(self.text, &span);
        if unit
            .chars()
            .any(|c| !c.is_ascii_punctuation() && !c.is_whitespace())
        {
            let start = span.end - unit.trim_start().len();
            self.spans.push(start..start + unit.trim().len());
        }
    }
}

fn continues(previous: &str, line: &str) -> bool {
    sentences::is_wrapped(previous, line)
        && !previous.trim().starts_with(['#', '|'])
        && marker_length(line) == 0
}

/// Whether `line` opens or closes a block of code.
fn is_fence(line: &str) -> bool {
    let line = line.trim_start();
    ["```", "~~~"].iter().any(|fence| {
        line.strip_prefix(fence)
            .is_some_and(|rest| !rest.trim_start_matches(['`', '~']).contains(fence))
    })
}

/// The bytes taken by a leading bullet, item number, "#" or ">", or else 0.
fn marker_length(line: &str) -> usize {
    let Some((marker, rest)) = line.trim_start().split_once([' ', '\t']) else {
        return 0;
    };
    let number = marker.trim_start_matches('*').strip_suffix(['.', ')']);
    let is_marker = matches!(marker, "-" | "*" | "+" | "•" | "–" | ">")
        || marker.bytes().all(|byte| byte == b'#')
        || number.is_some_and(|number| number.parse::<u8>().is_ok());
    if is_marker {
        line.len() - rest.trim_start().len()
    } else {
        0
    }
}
