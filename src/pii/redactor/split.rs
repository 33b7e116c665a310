//! Hides values that are split across the pieces of a text, or the items of a list.
//!
//! These come before [`Redactor::redact_recorded`], which may take one piece for a value of its own.

use std::ops::Range;

use super::{Hit, Redactor};
use crate::pii::pieces::{Reach, joined};
use crate::pii::{self, fragments};

/// In bytes. A shorter piece of a value may also be an ordinary word.
const TELLING_PIECE: usize = 6;

/// Whether a value that is whole at the end of one item has run on into the next one's first word.
fn only_takes_a_word(text: &str, value: &Range<usize>, crossed: &[Range<usize>]) -> bool {
    let [first, second] = crossed else {
        return false;
    };
    let mut rest = text
        .get(second.start..value.end)
        .unwrap_or_default()
        .chars();
    let is_word = rest.next().is_some_and(char::is_alphabetic) && rest.all(char::is_lowercase);
    let is_prose = text
        .get(second.clone())
        .is_some_and(|it| it.split_whitespace().nth(2).is_some());
    let found = || pii::detect(text.get(first.clone()).unwrap_or_default());
    is_word && is_prose && found().last().is_some_and(|it| it.span.end == first.len())
}

impl Redactor {
    /// As [`Self::redact_pieces`], for a text in which a runner may show only part of a list.
    pub fn redact_printed(&mut self, text: &str) -> String {
        self.redact_pieces(&fragments::left_out(text, &self.secrets, self.keep_pii))
    }

    pub fn redact_pieces(&mut self, text: &str) -> String {
        // Each list comes first, since the next one could spoil a value at its end.
        let text = self.pieces_within(text, Reach::List);
        self.pieces_within(&text, Reach::Lines)
    }

    fn pieces_within(&mut self, text: &str, reach: Reach) -> String {
        let lists = |text: &str| {
            let all = joined(text, reach).into_iter();
            all.filter(|list| list.has_neighbours || list.is_cut)
        };
        if lists(text).next().is_none() {
            return text.to_owned();
        }
        let text = &self.without_addresses(text);
        let mut hits = Vec::new();
        for list in lists(text) {
            let mut found = self.by_rule(&list.text);
            found.extend(self.all_by_memory(&list.text));
            found.extend(self.by_cut(&list.text, &found));
            let placed = |(span, id)| Some((list.source_of(span)?, id));
            hits.extend(found.into_iter().filter_map(placed));
        }
        self.render(text, 0..text.len(), &hits)
    }

    /// The items, each in its place, if a value runs from one to the next. Its pieces are
    /// remembered, since a judge may quote one.
    pub fn redact_items(&mut self, items: &[&str]) -> Option<Vec<String>> {
        if items.len() < 2 {
            return None;
        }
        let (mut text, mut spans) = (String::new(), Vec::new());
        for item in items {
            let start = text.len();
            text += &self.without_addresses(item);
            spans.push(start..text.len());
        }
        let found = [self.by_rule(&text), self.all_by_memory(&text)].concat();
        let mut hits: Vec<Vec<Hit>> = vec![Vec::new(); spans.len()];
        for (value, id) in super::merged(&found) {
            let first = spans.partition_point(|item| item.end <= value.start);
            let end = spans.partition_point(|item| item.start < value.end);
            let crossed = (spans.get(first..end))
                .filter(|crossed| crossed.len() > 1 && !only_takes_a_word(&text, &value, crossed));
            for (item, hits) in crossed.into_iter().flatten().zip(hits.get_mut(first..)?) {
                let piece = item.start.max(value.start)..item.end.min(value.end);
                if piece.len() >= TELLING_PIECE {
                    self.known.add(text.get(piece.clone())?, id);
                }
                hits.push((piece, id));
            }
        }
        let is_split = hits.iter().any(|hits| !hits.is_empty());
        let shown = spans.into_iter().zip(&hits);
        is_split.then(|| {
            shown
                .map(|(item, hits)| self.render(&text, item, hits))
                .collect()
        })
    }

    /// An address that is whole already would swallow the items on both sides of it.
    fn without_addresses(&mut self, text: &str) -> String {
        if !text.contains('@') {
            return text.to_owned();
        }
        let mut whole = self.by_rule(text);
        whole.retain(|(span, _)| text.get(span.clone()).is_some_and(|it| it.contains('@')));
        self.render(text, 0..text.len(), &whole)
    }
}
