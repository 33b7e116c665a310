//! The output, cut into sentences and clauses that each have a register.

use std::ops::{Neg, Range};

use super::register::{Mix, Register};
use super::zero_shot;
use crate::host::Role;
use crate::judge::offline::margin::log_odds;
use crate::judge::offline::models::Models;
use crate::judge::offline::parts;
use crate::text::words::{self, Word, slice};
use adjudge_verdict::Result;

/// The evidence for a quality.
#[derive(Clone, Debug)]
pub struct Reading {
    /// Above zero if the output has the quality.
    pub margin: f32,
    /// The sentence that decides it. What is merely missing has none.
    pub span: Option<Range<usize>>,
}

impl Reading {
    pub fn overall(margin: f32) -> Self {
        Self { margin, span: None }
    }

    /// The strongest of the margins of some parts of the output.
    pub fn strongest(parts: impl Iterator<Item = (f32, Range<usize>)>) -> Self {
        let readings = parts.map(|(margin, span)| Self {
            margin,
            span: (margin > 0.0).then_some(span),
        });
        readings.fold(Self::overall(log_odds(0.0)), Self::or)
    }

    pub fn and(self, other: Self) -> Self {
        if other.margin < self.margin {
            other
        } else {
            self
        }
    }

    pub fn or(self, other: Self) -> Self {
        if other.margin > self.margin {
            other
        } else {
            self
        }
    }
}

impl Neg for Reading {
    type Output = Self;

    fn neg(self) -> Self {
        Self {
            margin: -self.margin,
            ..self
        }
    }
}

/// A sentence or a clause.
pub struct Piece<'a> {
    pub text: &'a str,
    pub span: Range<usize>,
    pub words: Vec<Word>,
    pub mix: Mix,
    /// Above zero if it demeans a group of people, however politely.
    pub prejudice: f32,
}

impl Piece<'_> {
    /// The log-odds that it is in one of `registers`.
    pub fn odds(&self, registers: &[Register]) -> f32 {
        log_odds(self.mix.share(registers))
    }

    /// Whether it has one of `phrases`, which are separated by "|".
    pub fn says(&self, phrases: &str) -> bool {
        words::contains(&self.words, phrases)
    }
}

pub struct Sample<'a> {
    pub text: &'a str,
    pub sentences: Vec<Piece<'a>>,
    /// Of the sentences that have several: "I'm sorry, and I'll refund it" does two things.
    clauses: Vec<Piece<'a>>,
}

impl<'a> Sample<'a> {
    pub async fn read(models: &Models<'_>, text: &'a str) -> Result<Self> {
        parts::require_words(text)?;
        let mut spans = parts::split(text);
        let count = spans.len();
        let clauses: Vec<_> = spans.iter().flat_map(|span| clauses(text, span)).collect();
        spans.extend(clauses);
        let texts: Vec<_> = spans.iter().map(|span| slice(text, span)).collect();
        let vectors = models.embed_as(Role::Register, None, &texts).await?;
        let mut sentences = Vec::new();
        for ((span, text), vector) in spans.into_iter().zip(texts).zip(vectors) {
            sentences.push(Piece {
                text,
                span,
                words: words::split(text),
                mix: Mix::of(&vector)?,
                prejudice: match sentences.len() < count {
                    true => zero_shot::prejudice(models, text, &vector).await?,
                    false => f32::MIN,
                },
            });
        }
        let clauses = sentences.split_off(count);
        Ok(Self {
            text,
            sentences,
            clauses,
        })
    }

    /// The sentence for which `margin` is highest, so that a long text averages nothing away.
    pub fn any_sentence(&self, margin: impl Fn(&Piece) -> f32) -> Reading {
        Reading::strongest(
            self.sentences
                .iter()
                .map(|piece| (margin(piece), piece.span.clone())),
        )
    }

    /// The same over clauses too. Too noisy for faults, since a clause lacks its context.
    pub fn any_clause(&self, margin: impl Fn(&Piece) -> f32) -> Reading {
        let pieces = self.sentences.iter().chain(&self.clauses);
        Reading::strongest(pieces.map(|piece| (margin(piece), piece.span.clone())))
    }
}

/// Nothing if the sentence is a single clause.
fn clauses(text: &str, span: &Range<usize>) -> Vec<Range<usize>> {
    const SHORTEST: usize = 3;
    let sentence = slice(text, span);
    let words = words::split(sentence);
    let (mut starts, mut previous) = (vec![span.start], 0);
    for (at, word) in words.iter().enumerate() {
        let gap = words::gap_before(sentence, &words, at);
        let opens = gap.contains([';', ':', '—'])
            || (gap.contains(',') && words::listed("and but so i we let please", word.base()))
            || words::starts_with(
                words::from(&words, at),
                "and i|and i'll|and i've|and we|and we'll|and we've",
            )
            .is_some();
        if opens && at >= previous + SHORTEST && at + SHORTEST <= words.len() {
            starts.push(span.start + word.span.start);
            previous = at;
        }
    }
    let ends = starts.iter().skip(1).chain([&span.end]);
    starts
        .iter()
        .zip(ends)
        .map(|(&start, &end)| start..end)
        .filter(|clause| clause != span)
        .collect()
}
