//! Decides what the HTML report says: the order of its tests, and every total.
//!
//! A test that passed only because its judge was out of reach is not counted as passed.

mod distribution;
mod entry;
mod place;
#[cfg(test)]
mod tests;

use std::cmp::Reverse;
use std::collections::BTreeMap;

use serde::Serialize;
use tsify::Tsify;

use crate::analysis::result::{RunResult, RunTotals};
use crate::analysis::{stats, summary};
use crate::record::{AppCost, Case, Cost, Outcome, PassRate, Run};
use distribution::KeyDistribution;
pub use entry::Entry;
pub use place::drop_wrong_places;

#[derive(Debug, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct RunOverview {
    /// Without its cases, or the error that `missing` gives.
    pub run: Run,
    pub totals: RunTotals,
    pub result: RunResult,
    /// The first line of the terminal's summary.
    pub words: String,
    /// Which shards it lacks.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub missing: Option<String>,
    /// Of the tests that passed or failed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub pass_rate: Option<f64>,
    pub nothing_checked: bool,
    pub keys: Vec<KeyDistribution>,
    /// Inconclusive checks by cause, the most frequent first.
    pub outages: Vec<(String, usize)>,
    /// Verdicts by judge, the most frequent first.
    pub judges: Vec<(String, usize)>,
    pub cost: Cost,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub app_cost: Option<AppCost>,
}

/// The entries are ordered by standing, and otherwise as in the record.
pub fn report(mut run: Run) -> (RunOverview, Vec<Entry>) {
    let (totals, words) = (RunTotals::of(&run), summary::first_line(&run));
    let missing = run.errors.extract_if(.., |error| error.is_missing_shard());
    let missing = missing.last().map(|error| error.problem.message);
    let cases = std::mem::take(&mut run.cases);
    let keys = stats::by_key(cases.iter().map(|case| &case.samples[..]));
    let verdicts = cases.iter().flat_map(Case::verdicts);
    let (unsure, given): (Vec<_>, Vec<_>) =
        verdicts.partition(|verdict| verdict.outcome == Outcome::Inconclusive);
    let outages = tally(unsure.iter().map(|verdict| verdict.cause()));
    let judges = tally(given.iter().map(|verdict| verdict.judge.as_str()));
    let cost = cases.iter().map(|case| case.cost).sum();
    let app_cost = AppCost::sum(cases.iter().filter_map(|case| case.app_cost));

    let mut entries = Vec::from_iter(cases.into_iter().map(Entry::new));
    entries.sort_by_key(|entry| entry.standing);
    let decided = PassRate {
        passed: totals.passed,
        failed: totals.failed,
        ..PassRate::default()
    };
    let overview = RunOverview {
        run,
        totals,
        result: totals.result(),
        words,
        missing,
        pass_rate: decided.rate(),
        nothing_checked: stats::nothing_checked(&keys),
        keys: distribution::distribute(keys, &mut entries),
        outages,
        judges,
        cost,
        app_cost,
    };
    (overview, entries)
}

fn tally<'a>(names: impl Iterator<Item = &'a str>) -> Vec<(String, usize)> {
    let mut counts = BTreeMap::<&str, usize>::new();
    for name in names {
        *counts.entry(name).or_default() += 1;
    }
    let mut counts = Vec::from_iter(counts.into_iter().map(|(name, n)| (name.to_owned(), n)));
    counts.sort_by_key(|&(_, count)| Reverse(count));
    counts
}
