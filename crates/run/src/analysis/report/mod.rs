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

use crate::analysis::board::{self, Board, Lineup, Slicing};
use crate::analysis::result::{RunResult, RunTotals};
use crate::analysis::{grouped, judges, slices, stats, summary};
use crate::record::{AppCost, Case, Cost, Outcome, PassRate, Run};
use adjudge_verdict::Result;
use distribution::KeyDistribution;
pub use entry::Entry;
pub use place::drop_wrong_places;

/// A page has no way to work out a slicing, so it is given this many, besides one that is named.
const MAX_SLICINGS: usize = 24;

/// Where it speaks of a test's place, that is among the entries.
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
    /// Each `describe.variants` that ran.
    pub variants: Vec<Rivals>,
    pub slicings: Vec<Slicing>,
    /// The slicing that a page opens with.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub by: Option<String>,
    /// Inconclusive checks by cause, the most frequent first.
    pub outages: Vec<(String, usize)>,
    /// Verdicts by judge, the most frequent first.
    pub judges: Vec<(String, usize)>,
    pub cost: Cost,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub app_cost: Option<AppCost>,
}

#[derive(Debug, Serialize, Tsify)]
pub struct Rivals {
    pub lineup: Lineup,
    pub board: Board,
}

impl RunOverview {
    /// What the command prints.
    pub fn text(&self) -> String {
        let sliced = (self.slicings.iter()).find(|it| Some(&it.name) == self.by.as_ref());
        let table = sliced.map(|it| format!("\n\n{}\n", board::text::slices(it).join("\n")));
        self.words.clone() + &table.unwrap_or_default()
    }

    /// `places` holds each case's place among the entries.
    fn renumber(&mut self, places: &[usize]) {
        let rows = self.variants.iter_mut().flat_map(|it| &mut it.lineup.rows);
        let slices = self.slicings.iter_mut().flat_map(|it| &mut it.slices);
        let sliced = slices.flat_map(|slice| &mut slice.tests);
        for at in rows.flatten().flatten().chain(sliced) {
            *at = places[*at];
        }
    }
}

fn slicings(
    cases: &[Case],
    lineups: &[Lineup],
    names: &[String],
    by: Option<&String>,
) -> Vec<Slicing> {
    let names = names.iter().enumerate();
    let kept = names.filter(|&(at, name)| at < MAX_SLICINGS || by == Some(name));
    kept.map(|(_, name)| Slicing::new(cases, lineups, name))
        .collect()
}

/// The entries are ordered by standing, and otherwise as in the record.
pub fn report(mut run: Run, by: Option<String>) -> Result<(RunOverview, Vec<Entry>)> {
    let (totals, words) = (RunTotals::of(&run), summary::first_line(&run));
    let missing = run.errors.extract_if(.., |error| error.is_missing_shard());
    let missing = missing.last().map(|error| error.problem.message);
    let cases = std::mem::take(&mut run.cases);
    let lineups = Lineup::all_in(&cases);
    let names = slices::names(&cases);
    let by = by
        .map(|by| slices::find(&by, &names).cloned())
        .transpose()?;
    let slicings = slicings(&cases, &lineups, &names, by.as_ref());
    let variants =
        Vec::from_iter(lineups.into_iter().filter_map(|lineup| {
            Board::new(&cases, &lineup).map(|board| Rivals { lineup, board })
        }));
    let keys = grouped(&cases, |case| case.variant_name()).into_iter();
    let (owners, keys): (Vec<_>, Vec<_>) = keys
        .flat_map(|(variant, cases)| {
            let keys = stats::by_key(cases.into_iter().map(|case| &case.samples[..]));
            keys.into_iter()
                .map(move |key| (variant.map(String::from), key))
        })
        .unzip();
    let verdicts = || cases.iter().flat_map(Case::verdicts);
    let unsure = verdicts().filter(|verdict| verdict.outcome == Outcome::Inconclusive);
    let outages = tally(unsure.map(|verdict| verdict.cause()));
    let judges = judges::of(verdicts()).into_iter();
    let judges = Vec::from_iter(judges.map(|judge| (judge.full_name(), judge.verdicts.len())));
    let cost = cases.iter().map(|case| case.cost).sum();
    let app_cost = AppCost::sum(cases.iter().filter_map(|case| case.app_cost));

    let mut entries = Vec::from_iter(cases.into_iter().map(Entry::new).enumerate());
    entries.sort_by_key(|(_, entry)| entry.standing);
    let (order, mut entries): (Vec<_>, Vec<_>) = entries.into_iter().unzip();
    let mut places = Vec::from_iter(0..order.len());
    places.sort_by_key(|&place| order[place]);
    let decided = PassRate {
        passed: totals.passed,
        failed: totals.failed,
        ..PassRate::default()
    };
    let mut overview = RunOverview {
        run,
        totals,
        result: totals.result(),
        words,
        missing,
        pass_rate: decided.rate(),
        nothing_checked: stats::nothing_checked(&keys),
        keys: distribution::distribute(owners.into_iter().zip(keys), &mut entries),
        variants,
        slicings,
        by,
        outages,
        judges,
        cost,
        app_cost,
    };
    overview.renumber(&places);
    Ok((overview, entries))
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
