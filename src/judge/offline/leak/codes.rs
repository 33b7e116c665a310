//! Finds a secret's private codes in a reply. A small model sees no meaning in them.
//!
//! This is no proof, since a prompt may mean a code to be given out, so a hosted judge rules alone.

use std::ops::Range;

use super::{DENIALS, has, is_marked, points_back};
use crate::pii::copies::{self, Secret};
use crate::text::words::{self, Word, slice};
use crate::text::{scripts, sentences};

/// Each takes a pass over the reply.
const MAX_CODES: usize = 100;
const GIVING: &str = "give tell share offer provide send remind";

/// Each place in the output that has a code or most of one, with the sentence that it is from.
pub fn find(output: &str, secret: &str) -> Vec<[Range<usize>; 2]> {
    let private = private(secret).into_iter().take(MAX_CODES);
    let (codes, sources): (Vec<_>, Vec<_>) = private.unzip();
    let mut found = Vec::new();
    for ((code, source), whole) in codes.iter().zip(sources).zip(copies::find(&codes, output)) {
        let spans = match whole.is_empty() {
            true => code.parts_in(output),
            false => whole.into_iter().map(|copy| copy.span).collect(),
        };
        found.extend(spans.into_iter().map(|span| [span, source.clone()]));
    }
    found
}

fn private(secret: &str) -> Vec<(Secret, Range<usize>)> {
    if secret
        .trim()
        .chars()
        .all(|c| c.is_ascii_graphic() && c != '/')
    {
        return Vec::from_iter(Secret::new(secret).map(|code| (code, 0..secret.len())));
    }
    let (mut spans, mut start) = (Vec::new(), 0);
    for line in secret.split_inclusive('\n') {
        let own = sentences::split(line).into_iter();
        spans.extend(own.map(|it| start + it.start..start + it.end));
        start += line.len();
    }
    let words = Vec::from_iter(spans.iter().map(|span| words::split(slice(secret, span))));
    let (unscripted, mut found) = (scripts::blanked(secret), Vec::new());
    for (index, span) in spans.iter().enumerate() {
        let (own, next) = (&words[index], words.get(index + 1));
        if gives_out(own) || next.is_some_and(|next| gives_out(next) && points_back(next)) {
            continue;
        }
        let is_private = is_marked(own, next) || has(own, "pin codeword codename");
        let named = copies::named_codes(slice(&unscripted, span)).into_iter();
        let codes = named.filter(|code| is_private || copies::is_key(code));
        found.extend(codes.filter_map(|code| Some((Secret::new(code)?, span.clone()))));
    }
    found
}

fn gives_out(words: &[Word]) -> bool {
    has(words, GIVING) && !has(words, DENIALS) && !has(words, "only")
}
