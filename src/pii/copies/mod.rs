//! Finds the copies of a secret text, such as a system prompt, in another text.
//!
//! Only letters and digits are compared, so case, spacing and markup hide nothing. Shared runs
//! that stand close together make one copy, so neither does a changed word. The redactor hides
//! every copy, and `toLeak` decides which of them prove a leak.

mod automaton;
mod codes;
mod reading;

use std::ops::Range;

use automaton::{Automaton, Run};
pub use codes::{codes, is_key, named_codes};
pub use reading::Encoding;
use reading::Letters;

/// The kind under which a redactor learns a secret.
pub const KIND: &str = "secret";

/// All lengths are in letters. A secret shorter than this would be found everywhere.
pub const MIN_SECRET: usize = 4;
/// Any two texts share shorter runs.
const MIN_RUN: usize = 8;
/// About four words. Less is a copy only if it is the whole secret.
const MIN_COPY: usize = 20;
/// About three changed words.
const MAX_GAP: usize = 18;
/// Such as the number of an item in a list.
const TINY_GAP: usize = 2;
/// How far on in the secret a copy may resume after changed words.
const MAX_SKIP: usize = 3 * MAX_GAP;
/// Less of a code may be a prefix that all of its kind have.
const MIN_CODE_PART: usize = 10;

pub struct Secret {
    letters: Letters,
    automaton: Automaton,
}

#[derive(Debug)]
pub struct Copied {
    /// Bytes of the text that was searched.
    pub span: Range<usize>,
    pub encoding: Encoding,
    /// The bytes of the secret that each of its runs is from.
    pub runs: Vec<Range<usize>>,
    /// How many letters those hold.
    letters: usize,
}

/// How many letters of `text` count.
pub fn length(text: &str) -> usize {
    Letters::of(text).bytes.len()
}

/// For each of `secrets`, its copies in `text`.
pub fn find(secrets: &[Secret], text: &str) -> Vec<Vec<Copied>> {
    let mut found = Vec::from_iter(secrets.iter().map(|_| Vec::new()));
    if !secrets.is_empty() {
        reading::each(text, &mut |encoding, letters| {
            for (secret, found) in secrets.iter().zip(&mut found) {
                found.extend(secret.copies(letters, encoding));
            }
        });
    }
    found
}

impl Secret {
    /// None if it is too short to be told from other text.
    pub fn new(text: &str) -> Option<Self> {
        let letters = Letters::of(text);
        (letters.bytes.len() >= MIN_SECRET).then(|| Self {
            automaton: Automaton::new(&letters.bytes),
            letters,
        })
    }

    pub fn is_same(&self, other: &Self) -> bool {
        self.letters.bytes == other.letters.bytes
    }

    /// Whether it is a code or a few words, which count only when they are whole.
    pub fn is_short(&self) -> bool {
        self.letters.bytes.len() < MIN_COPY
    }

    /// For a code: where `text` has two thirds of it. A part with no digit may be ordinary words.
    pub fn parts_in(&self, text: &str) -> Vec<Range<usize>> {
        let least = (self.letters.bytes.len() * 2 / 3).clamp(MIN_CODE_PART, MIN_COPY);
        let text = Letters::of(text);
        let runs = self.automaton.runs(&text.bytes, least).into_iter();
        runs.filter(|run| text.bytes[run.text.clone()].iter().any(u8::is_ascii_digit))
            .map(|run| text.source(&run.text))
            .collect()
    }

    fn copies(&self, text: &Letters, encoding: Encoding) -> Vec<Copied> {
        let whole = self.letters.bytes.len();
        let least = if self.is_short() { whole } else { MIN_RUN };
        let (mut copies, mut reached) = (Vec::<Copied>::new(), 0);
        for run in self.automaton.runs(&text.bytes, least) {
            if self.is_short() && !self.stands_alone(&run, text, encoding) {
                continue;
            }
            let Run { text: span, from } = self.in_whole_words(run);
            let source = self.letters.source(&(from..from + span.len()));
            if span.len() < least {
                continue;
            }
            let resumed = self.resumes(reached, &text.bytes[span.clone()]);
            // Words between two copies are no part of either, unless they replace the secret's own.
            let joins = |copy: &Copied| {
                let is_one = resumed.is_some() || copy.letters.max(span.len()) < MIN_COPY;
                span.start <= copy.span.end + if is_one { MAX_GAP } else { TINY_GAP }
            };
            reached = resumed.unwrap_or(from) + span.len();
            match copies.last_mut() {
                Some(copy) if !self.is_short() && joins(copy) => {
                    copy.letters += span.end.saturating_sub(span.start.max(copy.span.end));
                    copy.span.end = copy.span.end.max(span.end);
                    copy.runs.push(source);
                }
                _ => copies.push(Copied {
                    letters: span.len(),
                    runs: vec![source],
                    span,
                    encoding,
                }),
            }
        }
        // A text on the same subject shares single words with the secret, and a copy phrases.
        copies.retain(|copy| {
            copy.letters >= MIN_COPY.min(whole)
                && (self.is_short() || copy.letters >= (MIN_RUN + 4) * copy.runs.len())
        });
        for copy in &mut copies {
            copy.span = text.source(&copy.span);
        }
        copies
    }

    /// Where `run` starts in the secret, if that is soon after the letter `reached`.
    fn resumes(&self, reached: usize, run: &[u8]) -> Option<usize> {
        let (rest, head) = (self.letters.bytes.get(reached..)?, run.get(..MIN_RUN)?);
        let mut near = rest.windows(MIN_RUN).take(MAX_SKIP);
        Some(reached + near.position(|it| it == head)?)
    }

    /// By the secret's words, since the other text's may be spaced in any way.
    fn in_whole_words(&self, Run { text, from }: Run) -> Run {
        // So much of one word is part of a key, and no accident.
        let is_edge = |at: &usize| self.letters.is_edge(from + at);
        let start = (0..MIN_RUN.min(text.len())).find(is_edge).unwrap_or(0);
        let ends = text.len().saturating_sub(MIN_RUN).max(start)..=text.len();
        let end = ends.rev().find(is_edge).unwrap_or(text.len());
        Run {
            text: text.start + start..text.start + end,
            from: from + start,
        }
    }

    /// "4471" is not in "144712" or "$44.71", but it is in "4 4 7 1".
    fn stands_alone(&self, run: &Run, text: &Letters, encoding: Encoding) -> bool {
        let (span, is_distinct) = (&run.text, run.text.len() >= MIN_RUN);
        let is_cut = |at: usize| text.is_edge(span.start + at);
        let is_as_written = (1..span.len()).all(|at| !is_cut(at) || self.letters.is_edge(at));
        match encoding {
            Encoding::Plain => {
                let is_spelt = (1..span.len()).all(is_cut);
                is_cut(0) && is_cut(span.len()) && (is_distinct || is_as_written || is_spelt)
            }
            Encoding::Base64 | Encoding::Hex => is_distinct || is_as_written,
            Encoding::Rot13 | Encoding::Reversed => is_distinct,
        }
    }
}
