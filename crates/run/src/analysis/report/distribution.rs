//! Sorts each key's scores into ten bars.
//!
//! A test counts once, by its mean, so a bar holds exactly the tests that selecting it lists.

use std::collections::BTreeMap;

use serde::Serialize;
use tsify::Tsify;

use super::entry::{Entry, EntryScore};
use crate::analysis::stats::KeyStats;
use crate::record::names_measure;

const BINS: usize = 10;

#[derive(Debug, Serialize, Tsify)]
pub struct KeyDistribution {
    pub stats: KeyStats,
    /// Empty if the key has no score.
    pub bins: Vec<ScoreBin>,
}

/// Holds `from` and not `to`, except that the last holds both.
#[derive(Debug, Serialize, Tsify)]
pub struct ScoreBin {
    pub from: f64,
    pub to: f64,
    pub count: usize,
    pub failed: usize,
    pub low: usize,
}

/// Also tells each entry its bars. Keys with the most failures come first.
pub fn distribute(keys: Vec<KeyStats>, entries: &mut [Entry]) -> Vec<KeyDistribution> {
    let mut by_key = BTreeMap::<String, Vec<&mut EntryScore>>::new();
    for score in entries.iter_mut().flat_map(|entry| &mut entry.scores) {
        by_key.entry(score.key.clone()).or_default().push(score);
    }
    let mut keys = Vec::from_iter(keys.into_iter().map(|stats| {
        let bins = bins(by_key.remove(&stats.key).unwrap_or_default(), &stats);
        KeyDistribution { stats, bins }
    }));
    keys.sort_by_key(|key| std::cmp::Reverse(key.bins.iter().map(|b| b.failed).sum::<usize>()));
    keys
}

/// The scale is 0 to 1, widened for feedback that lies outside it. A cost ends at its greatest.
fn bins(scores: Vec<&mut EntryScore>, stats: &KeyStats) -> Vec<ScoreBin> {
    let means = || scores.iter().flat_map(|score| score.mean);
    if means().next().is_none() {
        return Vec::new();
    }
    let (low, high) = (means().fold(0.0, f64::min), means().fold(0.0, f64::max));
    let is_measure = stats.lower_is_better && names_measure(&stats.key);
    let high = if is_measure && high > 0.0 {
        high
    } else {
        high.max(1.0)
    };
    // A division gives the very number that `0.7` stands for, where seven steps of 0.1 don't.
    let edge = |index: usize| {
        let share = index as f64 / BINS as f64;
        low * (1.0 - share) + high * share
    };
    let mut bins = Vec::from_iter((0..BINS).map(|index| ScoreBin {
        from: edge(index),
        to: edge(index + 1),
        count: 0,
        failed: 0,
        low: 0,
    }));
    for score in scores {
        let Some(mean) = score.mean else { continue };
        score.bin = bins.iter().rposition(|bin| bin.from <= mean);
        if let Some(bin) = score.bin.and_then(|index| bins.get_mut(index)) {
            bin.count += 1;
            bin.failed += usize::from(score.failed);
            bin.low += usize::from(score.low);
        }
    }
    bins
}
