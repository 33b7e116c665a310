//! Reads the marks that the model gives a claim's tokens.

use std::collections::BTreeMap;
use std::ops::Range;

use super::margin::log_odds;
use crate::host::Marked;

/// A claim's least supported word.
#[derive(Debug, PartialEq)]
pub struct Weakest {
    /// The log-odds that it is supported.
    pub odds: f32,
    /// Its bytes in the claim, with those of the words beside it that are unsupported too.
    pub doubted: Range<usize>,
}

impl Weakest {
    /// `claim` is a part of the marked text. Each word counts in the window that does best for it.
    pub fn of(windows: &[Marked], claim: Range<usize>) -> Self {
        let mut words = BTreeMap::new();
        for window in windows {
            let tokens = Vec::from_iter(window.starts.iter().zip(&window.marks));
            for word in tokens.chunk_by(|a, b| a.0 == b.0) {
                let least = word.iter().map(|token| *token.1).fold(f32::MAX, f32::min);
                let best = words.entry(*word[0].0).or_insert(least);
                *best = best.max(least);
            }
        }
        let words = words.split_off(&claim.start);
        let Some((&at, &odds)) = words.iter().min_by(|a, b| a.1.total_cmp(b.1)) else {
            return Self {
                odds: log_odds(0.0),
                doubted: 0..0,
            };
        };
        let is_doubted = |word: &(&usize, &f32)| *word.1 < 0.0;
        let first = words.range(..at).rev().take_while(is_doubted).last();
        let next = words.range(at..).skip(1).find(|word| !is_doubted(word));
        let [start, end] = [
            first.map_or(at, |it| *it.0),
            next.map_or(claim.end, |it| *it.0),
        ];
        Self {
            odds,
            doubted: start - claim.start..end - claim.start,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn window(marks: [f32; 6]) -> Marked {
        Marked {
            starts: vec![0, 4, 8, 8, 15, 20],
            marks: marks.to_vec(),
        }
    }

    #[test]
    fn the_doubt_runs_from_the_weakest_word_to_the_nearest_supported_ones() {
        for (marks, odds, doubted) in [
            ([-9.0, 2.0, 1.0, -3.0, -1.0, 2.0], -3.0, 4..16),
            ([-9.0, -1.5, -1.5, -1.5, -2.0, -1.5], -2.0, 0..21),
            ([-9.0, -1.0, 2.0, 2.0, 3.0, -4.0], -4.0, 16..21),
            ([-9.0, 3.0, 2.0, 2.0, 0.5, 4.0], 0.5, 11..16),
        ] {
            assert_eq!(
                Weakest::of(&[window(marks)], 4..25),
                Weakest { odds, doubted }
            );
        }
    }

    #[test]
    fn words_may_be_supported_by_different_windows() {
        let windows = [
            [2.0, 2.0, 2.0, 2.0, -5.0, -5.0],
            [-5.0, -5.0, -5.0, -5.0, 1.0, 3.0],
        ];
        assert_eq!(Weakest::of(&windows.map(window), 0..25).odds, 1.0);
        assert!(Weakest::of(&[], 0..25).odds < -9.0);
    }
}
