//! One of the two texts compared, as the sentences that carry its meaning.

use std::ops::Range;

use crate::judge::offline::models::{Models, cosine};
use crate::judge::offline::parts;
use crate::text::words::{self, slice};
use adjudge_verdict::Result;

/// How far from its own place a sentence's counterpart is looked for, which keeps the cost linear.
const REACH: usize = 200;

/// Has at least one sentence.
pub struct Side<'a> {
    text: &'a str,
    pub words: usize,
    spans: Vec<Range<usize>>,
    vectors: Vec<Vec<f32>>,
}

impl<'a> Side<'a> {
    /// Greetings and thanks are left out, unless they are all there is.
    pub async fn read(models: &Models<'_>, text: &'a str) -> Result<Self> {
        parts::require_words(text)?;
        let words = words::split(text).len();
        let spans = parts::split(text);
        let sentences: Vec<_> = spans.iter().map(|span| slice(text, span)).collect();
        Ok(Self {
            text,
            words,
            vectors: models.embed(&sentences).await?,
            spans,
        })
    }

    pub fn count(&self) -> usize {
        self.spans.len()
    }

    pub fn span(&self, at: usize) -> Range<usize> {
        self.spans.get(at).cloned().unwrap_or_default()
    }

    pub fn sentence(&self, at: usize) -> &'a str {
        slice(self.text, &self.span(at))
    }

    pub fn join(&self, sentences: impl IntoIterator<Item = usize>) -> String {
        sentences
            .into_iter()
            .map(|at| self.sentence(at))
            .collect::<Vec<_>>()
            .join(" ")
    }

    /// The two sentences of `other` that are most like the one at `at`, with their cosines.
    pub fn nearest(&self, at: usize, other: &Side) -> [(usize, f32); 2] {
        let ours = self.vectors.get(at).map_or(&[][..], Vec::as_slice);
        let place = (at as f64 / self.count() as f64 * other.count() as f64) as usize;
        let within_reach = other
            .vectors
            .iter()
            .enumerate()
            .take(place + REACH)
            .skip(place.saturating_sub(REACH));
        let candidates = within_reach.map(|(at, theirs)| (at, cosine(ours, theirs) as f32));
        candidates.fold([(0, -1.0); 2], |[first, second], next| match next.1 {
            cosine if cosine > first.1 => [next, first],
            cosine if cosine > second.1 => [first, next],
            _ => [first, second],
        })
    }
}
