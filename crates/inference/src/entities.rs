//! Turns a tagger's probabilities for each token into entities made of whole words.
//!
//! A word takes the label of its first token, as in the tagger's training. Where windows overlap,
//! a token is read from the one in which it is further from the edge.

use std::ops::Range;

use serde::Serialize;

use crate::text::Token;

const OUTSIDE: &str = "O";

#[derive(Debug, PartialEq, Serialize)]
pub struct Entity {
    /// The kind, without `B-` or `I-`.
    pub label: String,
    /// UTF-8 byte offsets.
    pub start: usize,
    pub end: usize,
    /// The mean probability of the kind over the entity's words.
    pub confidence: f32,
}

/// `passes` has, for each window, a row for `[CLS]` and then one for each token.
pub fn find(
    labels: &[String],
    tokens: &[Token],
    windows: &[Range<usize>],
    passes: &[Vec<Vec<f32>>],
) -> Vec<Entity> {
    let mut rows: Vec<&[f32]> = Vec::with_capacity(tokens.len());
    for (window, pass) in windows.iter().zip(passes) {
        rows.truncate(window.start.midpoint(rows.len()));
        let own = pass
            .iter()
            .skip(1)
            .take(window.len())
            .skip(rows.len() - window.start);
        rows.extend(own.map(Vec::as_slice));
    }

    let mut entities: Vec<Entity> = Vec::new();
    let mut words_in_last = 0.0;
    for (token, row) in tokens
        .iter()
        .zip(rows)
        .filter(|(token, _)| token.starts_word)
    {
        let Reading {
            kind,
            confidence,
            begins,
        } = read(labels, row);
        if kind == OUTSIDE {
            words_in_last = 0.0;
            continue;
        }
        let Range { start, end } = token.word;
        // With no space between them, as in "O'Brien", two words are one name whatever the tag.
        let continues = |last: &&mut Entity| {
            words_in_last > 0.0 && last.label == kind && (!begins || last.end >= start)
        };
        if let Some(last) = entities.last_mut().filter(continues) {
            words_in_last += 1.0;
            last.confidence += (confidence - last.confidence) / words_in_last;
            last.end = end;
        } else {
            words_in_last = 1.0;
            entities.push(Entity {
                label: kind.into(),
                start,
                end,
                confidence,
            });
        }
    }
    entities
}

struct Reading<'a> {
    kind: &'a str,
    confidence: f32,
    begins: bool,
}

/// The likeliest kind, counting its `B-` and `I-` labels together.
fn read<'a>(labels: &'a [String], row: &[f32]) -> Reading<'a> {
    let mut best = Reading {
        kind: OUTSIDE,
        confidence: 0.0,
        begins: false,
    };
    for kind in labels.iter().map(|label| kind_of(label)) {
        let (mut confidence, mut beginning) = (0.0, 0.0);
        for (label, probability) in labels.iter().zip(row) {
            if kind_of(label) == kind {
                confidence += probability;
                beginning += if label.starts_with("B-") {
                    *probability
                } else {
                    0.0
                };
            }
        }
        if confidence > best.confidence {
            let begins = 2.0 * beginning > confidence;
            best = Reading {
                kind,
                confidence: f32::min(confidence, 1.0),
                begins,
            };
        }
    }
    best
}

fn kind_of(label: &str) -> &str {
    label
        .strip_prefix("B-")
        .or(label.strip_prefix("I-"))
        .unwrap_or(label)
}

#[cfg(test)]
mod tests {
    use super::*;

    const O: [f32; 3] = [1.0, 0.0, 0.0];
    const B: [f32; 3] = [0.0, 1.0, 0.0];
    const I: [f32; 3] = [0.0, 0.0, 1.0];

    /// Each pass is a window's start and its tokens' rows. Equal neighbouring spans are one word.
    fn spans(words: &[Range<usize>], passes: &[(usize, &[[f32; 3]])]) -> Vec<(usize, usize)> {
        let token = |(at, word): (usize, &Range<usize>)| Token {
            id: 0,
            word: word.clone(),
            starts_word: at == 0 || words[at - 1] != *word,
        };
        let tokens: Vec<_> = words.iter().enumerate().map(token).collect();
        let windows: Vec<_> = passes
            .iter()
            .map(|(at, rows)| *at..at + rows.len())
            .collect();
        let framed =
            |rows: &[[f32; 3]]| [&[B], rows, &[B]].concat().iter().map(Vec::from).collect();
        let passes: Vec<_> = passes.iter().map(|(_, rows)| framed(rows)).collect();
        let labels = ["O", "B-PER", "I-PER"].map(String::from);
        find(&labels, &tokens, &windows, &passes)
            .iter()
            .map(|it| (it.start, it.end))
            .collect()
    }

    #[test]
    fn joins_words_until_a_new_beginning_or_a_gap() {
        let words = [0..1, 2..3, 4..5, 6..7, 8..9];
        assert_eq!(
            spans(&words, &[(0, &[B, I, B, O, I])]),
            [(0, 3), (4, 5), (8, 9)]
        );
    }

    #[test]
    fn a_word_follows_its_first_token_and_touching_words_join() {
        let words = [0..4, 0..4, 4..5, 6..9, 6..9];
        assert_eq!(spans(&words, &[(0, &[B, O, B, O, B])]), [(0, 5)]);
    }

    #[test]
    fn a_kind_split_between_its_two_labels_still_wins() {
        assert_eq!(
            spans(&[0..1, 2..3], &[(0, &[[0.4, 0.3, 0.3], O])]),
            [(0, 1)]
        );
    }

    #[test]
    fn a_name_across_two_windows_is_found_once() {
        let words = [0..1, 2..3, 4..5, 6..7];
        assert_eq!(spans(&words, &[(0, &[O, B, O]), (1, &[O, I, O])]), [(2, 5)]);
    }
}
