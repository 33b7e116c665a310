//! Sorts each key's scores into ten bars.
//!
//! A test counts once, by its mean, so a bar holds exactly the tests that selecting it lists.
//! Each variant has its own bars, on the scale of all.

use std::cmp::Reverse;
use std::collections::HashMap;

use serde::Serialize;
use tsify::Tsify;

use super::entry::{Entry, EntryScore};
use crate::analysis::stats::KeyStats;

const BINS: usize = 10;

#[derive(Debug, Serialize, Tsify)]
pub struct KeyDistribution {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub variant: Option<String>,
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

/// Also tells each entry its bars.
pub fn distribute(
    keys: impl Iterator<Item = (Option<String>, KeyStats)>,
    entries: &mut [Entry],
) -> Vec<KeyDistribution> {
    let mut by_key = HashMap::<_, Vec<&mut EntryScore>>::new();
    let mut ranges = HashMap::<String, (f64, f64)>::new();
    for Entry { test, scores, .. } in entries {
        for score in scores {
            let mean = score.mean.unwrap_or_default();
            let (low, high) = ranges.entry(score.key.clone()).or_default();
            (*low, *high) = (low.min(mean), high.max(mean));
            let owner = (test.variant_name().map(String::from), score.key.clone());
            by_key.entry(owner).or_default().push(score);
        }
    }
    let mut keys = Vec::from_iter(keys.map(|(variant, stats)| {
        let scores = by_key.remove(&(variant.clone(), stats.key.clone()));
        let (low, high) = ranges.get(&stats.key).copied().unwrap_or_default();
        // The scale is 0 to 1, widened for feedback that lies outside it. A cost ends at its greatest.
        let is_measure = high > 0.0 && stats.is_usage();
        let high = if is_measure { high } else { high.max(1.0) };
        let bins = bins(scores.unwrap_or_default(), low, high);
        KeyDistribution {
            variant,
            stats,
            bins,
        }
    }));
    order(&mut keys);
    keys
}

/// By failures, then by low scores, with usage last. The variants of a key stay together.
fn order(keys: &mut [KeyDistribution]) {
    let mut troubles = HashMap::<String, (usize, usize)>::new();
    for key in keys.iter() {
        let (failed, low) = troubles.entry(key.stats.key.clone()).or_default();
        for bin in &key.bins {
            (*failed, *low) = (*failed + bin.failed, *low + bin.low);
        }
    }
    keys.sort_by_cached_key(|KeyDistribution { stats, .. }| {
        let trouble = troubles.get(&stats.key).copied();
        (Reverse(trouble), stats.is_usage(), stats.key.clone())
    });
}

fn bins(scores: Vec<&mut EntryScore>, low: f64, high: f64) -> Vec<ScoreBin> {
    if scores.iter().all(|score| score.mean.is_none()) {
        return Vec::new();
    }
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
