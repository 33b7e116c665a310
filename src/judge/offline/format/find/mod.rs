//! Finds the things that a description can name in a text, in order and in linear time.

mod blocks;
mod data;
mod inline;
mod yaml;

use std::ops::Range;

use super::rule::{Kind, Layout, Thing};
use crate::text::sentences::trimmed;
use crate::text::words::slice;
pub use blocks::prose_at_edge;
pub use data::json;
pub use inline::{blanks, postscript_marker};

#[derive(Clone, Debug)]
pub struct Found {
    /// With its markup, such as an item's bullet.
    pub outer: Range<usize>,
    /// What it holds.
    pub inner: Range<usize>,
}

impl From<Range<usize>> for Found {
    fn from(span: Range<usize>) -> Self {
        Self {
            outer: span.clone(),
            inner: span,
        }
    }
}

pub fn all(thing: &Thing, text: &str, layout: &Layout) -> Vec<Found> {
    if let (Thing::Of(Kind::Section), Some(word)) = (thing, &layout.series) {
        let starts: Vec<_> = inline::series(text, word)
            .iter()
            .map(|span| span.start)
            .collect();
        return up_to_next(text, &starts)
            .into_iter()
            .map(Found::from)
            .collect();
    }
    let spans = match (thing, &layout.divider) {
        (Thing::Of(kind), Some((divided, mark))) if kind == divided => pieces(text, mark),
        (Thing::Of(Kind::List), Some((Kind::Item, _))) => vec![trimmed(text, 0..text.len())],
        (Thing::Text(words), _) => inline::occurrences(text, words),
        (Thing::Series(word), _) => inline::series(text, word),
        (Thing::Mark(marks), _) => inline::marks(text, marks),
        (Thing::Pattern(pattern), _) => inline::dates(text, pattern),
        (Thing::Postscript(letters), _) => inline::postscript(text, letters),
        (Thing::Of(kind), _) => {
            match inline::all(*kind, text).or_else(|| data::all(*kind, text, layout)) {
                Some(spans) => spans,
                None => return blocks::all(thing, text, layout),
            }
        }
        (Thing::Level(_) | Thing::Code(_), _) => return blocks::all(thing, text, layout),
    };
    spans.into_iter().map(Found::from).collect()
}

fn up_to_next(text: &str, starts: &[usize]) -> Vec<Range<usize>> {
    let ends = starts.iter().skip(1).copied().chain([text.len()]);
    starts
        .iter()
        .zip(ends)
        .map(|(&start, end)| trimmed(text, start..end))
        .collect()
}

/// The lines that are not blank, trimmed.
fn lines(text: &str) -> Vec<Range<usize>> {
    pieces(text, "\n")
}

/// What lies between marks. An empty mark stands for any horizontal rule.
fn pieces(text: &str, mark: &str) -> Vec<Range<usize>> {
    let cuts: Vec<_> = match mark {
        "" => all(&Kind::Divider.into(), text, &Layout::default())
            .into_iter()
            .map(|found| found.outer)
            .collect(),
        _ => text
            .match_indices(mark)
            .map(|(at, _)| at..at + mark.len())
            .collect(),
    };
    let mut start = 0;
    let cuts = cuts.into_iter().chain(Some(text.len()..text.len()));
    let pieces = cuts.map(|cut| trimmed(text, std::mem::replace(&mut start, cut.end)..cut.start));
    pieces
        .filter(|piece| !slice(text, piece).is_empty())
        .collect()
}
