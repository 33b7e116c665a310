//! Plain text that was gathered from marked-up text, and still knows where each byte came from.

use std::ops::Range;

use super::citations;
use super::words::slice;

#[derive(Default)]
pub struct Prose {
    pub text: String,
    /// For each byte of `text`, its offset in the source.
    origins: Vec<u32>,
}

impl Prose {
    /// Adds `text`, which stands for `origin`. The two differ in length if it was escaped.
    pub fn push(&mut self, text: &str, origin: Range<usize>) {
        let last = origin.end.saturating_sub(1).max(origin.start);
        self.text.push_str(text);
        self.origins
            .extend((0..text.len()).map(|at| (origin.start + at).min(last) as u32));
        if let Some(end) = self.origins.last_mut().filter(|_| !text.is_empty()) {
            *end = last as u32;
        }
    }

    /// The part of `source` that `span` of this text came from.
    pub fn origin(&self, span: &Range<usize>, source: &str) -> Range<usize> {
        let offset = |at: usize| self.origins.get(at).map_or(source.len(), |&at| at as usize);
        let start = (0..=offset(span.start)).rfind(|&at| source.is_char_boundary(at));
        let end = (offset(span.end.saturating_sub(1)) + 1..source.len())
            .find(|&at| source.is_char_boundary(at));
        start.unwrap_or_default()..end.unwrap_or(source.len())
    }

    pub fn truncate(&mut self, length: usize) {
        if self.text.is_char_boundary(length) {
            self.text.truncate(length);
            self.origins.truncate(length);
        }
    }

    pub fn part(&self, span: Range<usize>) -> Self {
        let mut part = Self::default();
        part.copy(self, span);
        part
    }

    pub fn without_citations(&self) -> Self {
        let (mut kept, mut start) = (Self::default(), 0);
        for mark in citations::marks(&self.text) {
            let before = slice(&self.text, &(start..mark.start)).trim_end();
            let is_word_next =
                slice(&self.text, &(mark.end..self.text.len())).starts_with(char::is_alphanumeric);
            kept.copy(
                self,
                start..if is_word_next {
                    mark.start
                } else {
                    start + before.len()
                },
            );
            start = mark.end;
        }
        kept.copy(self, start..self.text.len());
        kept
    }

    fn copy(&mut self, other: &Self, span: Range<usize>) {
        if let (Some(text), Some(origins)) = (other.text.get(span.clone()), other.origins.get(span))
        {
            self.text.push_str(text);
            self.origins.extend_from_slice(origins);
        }
    }
}
