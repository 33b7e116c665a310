//! The mean scores of one run, apart for each variant and slice.
//!
//! A mean is over all of a line's scores. A difference is from the first variant, over the cases
//! that both have, by the statistics of `compare`. All the differences of a board share one level
//! of significance, so more variants and slices make no more false alarms.

mod lineup;
mod slicing;
#[cfg(test)]
mod tests;
pub mod text;

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap};

use serde::Serialize;
use tsify::Tsify;

use super::compare::{self, CompareOptions, KeyChange, KeyResult, Match, PASS_RATE};
use super::numbers::Scale;
use super::stats::{self, KeyStats};
use crate::record::{Case, Status};
pub use lineup::Lineup;
pub use slicing::Slicing;

const MAX_KEYS: usize = 20;

#[derive(Debug, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Board {
    /// Absent for the tests that are in no variant.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub suite: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub baseline: Option<String>,
    /// The pass rate, then the keys by name, with usage last.
    pub keys: Vec<BoardKey>,
    /// How many keys with fewer scores are left out.
    pub more_keys: usize,
    pub lines: Vec<BoardLine>,
}

#[derive(Debug, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct BoardKey {
    pub key: String,
    pub lower_is_better: bool,
}

#[derive(Debug, Serialize, Tsify)]
pub struct BoardLine {
    /// The slice's place in its slicing, or 0.
    pub slice: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub variant: Option<String>,
    /// Those that ran.
    pub tests: usize,
    /// One for each key.
    pub cells: Vec<BoardCell>,
}

#[derive(Debug, Serialize, Tsify)]
pub struct BoardCell {
    pub mean: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub error: Option<String>,
    /// The number of scores.
    pub count: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub difference: Option<Difference>,
}

#[derive(Debug, Serialize, Tsify)]
pub struct Difference {
    pub change: String,
    pub interval: String,
    pub pairs: usize,
    pub result: KeyResult,
    /// The result, as "worse" or "within noise".
    pub words: String,
}

fn has_run(case: &Case) -> bool {
    case.status != Status::Skipped
}

/// One line's figures, before they have a scale.
struct Measured {
    tests: usize,
    stats: HashMap<String, KeyStats>,
    passing: Vec<f64>,
    changes: Vec<KeyChange>,
}

impl Board {
    /// Nothing if none of its tests ran.
    pub fn new(cases: &[Case], lineup: &Lineup) -> Option<Self> {
        Self::sliced(cases, lineup, |_| &[0])
    }

    fn sliced<'s>(
        cases: &[Case],
        lineup: &Lineup,
        slices_of: impl Fn(usize) -> &'s [usize],
    ) -> Option<Self> {
        let mut groups = BTreeMap::<(usize, usize), Vec<Match>>::new();
        for row in &lineup.rows {
            for (column, at) in row.iter().enumerate() {
                let Some(at) = at.filter(|&at| has_run(&cases[at])) else {
                    continue;
                };
                let base = row[0].filter(|_| column > 0).map(|first| &cases[first]);
                for &slice in slices_of(at) {
                    let head = Some(&cases[at]);
                    groups
                        .entry((slice, column))
                        .or_default()
                        .push(Match { base, head });
                }
            }
        }
        let (places, groups): (Vec<_>, Vec<_>) = groups.into_iter().unzip();
        let changes = compare::in_groups(&groups, &CompareOptions::default());
        let measured = groups.iter().zip(changes).map(|(group, changes)| {
            let tests = || group.iter().filter_map(|each| each.head);
            let stats = stats::by_key(tests().map(|case| &case.samples[..]));
            Measured {
                tests: group.len(),
                stats: stats.into_iter().map(|it| (it.key.clone(), it)).collect(),
                passing: tests().filter_map(compare::pass_share).collect(),
                changes,
            }
        });
        let measured = Vec::from_iter(measured);
        let (keys, more_keys) = keys_of(&measured);
        let mut lines = Vec::from_iter(places.iter().zip(&groups).map(
            |(&(slice, column), group)| BoardLine {
                slice,
                variant: lineup.variants.get(column).cloned(),
                tests: group.len(),
                cells: Vec::new(),
            },
        ));
        for (at, key) in keys.iter().enumerate() {
            let cells = cells(&measured, Some(&*key.key).filter(|_| at > 0));
            lines
                .iter_mut()
                .zip(cells)
                .for_each(|(line, cell)| line.cells.push(cell));
        }
        let baseline = lineup.variants.first().cloned();
        (!lines.is_empty()).then(|| Self {
            suite: baseline.as_ref().map(|_| lineup.suite.clone()),
            baseline,
            keys,
            more_keys,
            lines,
        })
    }
}

/// Where there are too many, those with the most scores, and the number of the others.
fn keys_of(lines: &[Measured]) -> (Vec<BoardKey>, usize) {
    let mut keys = BTreeMap::<&str, (usize, bool, bool)>::new();
    for stats in lines.iter().flat_map(|line| line.stats.values()) {
        let (count, is_lower, is_usage) = keys.entry(&stats.key).or_default();
        (*count, *is_lower) = (*count + stats.count, *is_lower || stats.lower_is_better);
        *is_usage |= stats.is_usage();
    }
    let mut keys = Vec::from_iter(keys);
    let more = keys.len().saturating_sub(MAX_KEYS);
    keys.sort_by_key(|&(_, (count, ..))| Reverse(count));
    keys.truncate(MAX_KEYS);
    keys.sort_by_key(|&(key, (.., is_usage))| (is_usage, key));
    let keys = [(PASS_RATE, (0, false, false))].into_iter().chain(keys);
    let keys = keys.map(|(key, (_, lower_is_better, _))| BoardKey {
        key: key.into(),
        lower_is_better,
    });
    (keys.collect(), more)
}

/// Each line's cell for `key`, or with none for the pass rate.
fn cells(lines: &[Measured], key: Option<&str>) -> Vec<BoardCell> {
    let found = lines.iter().map(|line| {
        let is_it = |it: &&KeyChange| key == (!it.pass_rate).then_some(&*it.key);
        // Where every case is paired and none moved, the equal means say it all.
        let is_news = |it: &&KeyChange| it.has_moved() || (1..line.tests).contains(&it.pairs);
        let change = line.changes.iter().find(is_it).filter(is_news);
        (line, key.and_then(|key| line.stats.get(key)), change)
    });
    let found = Vec::from_iter(found);
    let scale = key.map_or(Scale::Share, |_| {
        let means = found.iter().filter_map(|(_, stats, _)| (*stats)?.mean);
        Scale::of(
            means,
            found.iter().filter_map(|(.., it)| (*it)?.clear_change()),
        )
    });
    let cell = |(line, stats, change): (&Measured, Option<&KeyStats>, Option<&KeyChange>)| {
        let (mean, count) = match key {
            Some(_) => stats.map_or((None, 0), |it| (it.mean, it.count)),
            None => (compare::mean(&line.passing), line.passing.len()),
        };
        let error = stats.and_then(|it| it.standard_error);
        BoardCell {
            mean: scale.level(mean),
            error: error.map(|_| scale.level(error)),
            count,
            difference: change.map(|it| Difference {
                change: scale.change(it.change),
                interval: scale.interval(it.interval),
                pairs: it.pairs,
                result: it.result,
                words: match it.is_borderline() {
                    true => "borderline".into(),
                    false => it.result_words(["worse", "better"]).into(),
                },
            }),
        }
    };
    found.into_iter().map(cell).collect()
}
