//! Decides which shards are one run, and how a run stands while its parts arrive.
//!
//! A shard in the wrong run could make that run look complete, and a shard in a run of its own
//! only looks incomplete. So in doubt a shard begins another run.

use std::collections::BTreeMap;
use std::time::Duration;

use serde::{Deserialize, Serialize};
use tsify::Tsify;

use super::cases::{self, STANDINGS};
use crate::analysis::result::{RunResult, RunTotals, Standing};
use crate::record::{self, Run};
use adjudge_verdict::Result;

/// Where nothing names their CI run, shards that are further apart are of different runs.
const MAX_PAUSE: Duration = Duration::from_secs(3600);

#[derive(Debug, Deserialize, Tsify)]
#[tsify(missing_as_null)]
pub struct Part {
    pub head: String,
    /// The number of its items, if the sender says.
    pub expected: Option<u32>,
    pub received: u32,
}

#[derive(Debug, Deserialize, Tsify)]
pub struct StoredParts {
    pub run: u32,
    pub parts: Vec<Part>,
}

/// What a list says of a run.
#[derive(Debug, Serialize, Tsify)]
#[tsify(missing_as_null)]
pub struct RunState {
    pub result: RunResult,
    pub totals: RunTotals,
    /// The totals as the reporter's summary words them.
    pub words: String,
    pub commit: Option<String>,
    /// How many shards have begun to arrive, and how many there are.
    pub shards: Option<(usize, u32)>,
    /// How many items of those shards are still to come.
    pub awaited: u32,
}

/// The run without its cases.
pub fn join(parts: &[Part]) -> Result<Run> {
    let named = heads(parts)?.into_iter().map(|it| (it.id.clone(), it));
    let mut run = record::merge(named.collect())?;
    run.interrupted |= awaited(parts) > 0;
    Ok(run)
}

impl RunState {
    /// `standings` holds the number of tests for each stored standing.
    pub fn of(parts: &[Part], standings: &str) -> Result<Self> {
        let run = join(parts)?;
        let standings: BTreeMap<usize, u32> = cases::read(standings)?;
        let count = |wanted| {
            let number = STANDINGS.iter().position(|it| *it == wanted);
            number.and_then(|it| standings.get(&it)).map_or(0, |it| *it)
        };
        let totals = RunTotals {
            passed: count(Standing::Passed).saturating_add(count(Standing::Low)),
            low: count(Standing::Low),
            failed: count(Standing::Failed),
            inconclusive: count(Standing::Inconclusive),
            skipped: count(Standing::Skipped),
            ..RunTotals::of(&run)
        };
        let is_merged_here = heads(parts)?.iter().any(|head| head.shard.is_some());
        let shards = run.shards.filter(|_| is_merged_here);
        Ok(Self {
            result: totals.result(),
            words: totals.words(),
            totals,
            commit: run.git.and_then(|git| git.commit),
            shards: shards.map(|count| (parts.len(), count)),
            awaited: awaited(parts),
        })
    }
}

/// `runs` are of the lineage of `new`, newest first. If the run has this shard, `new` replaces it.
pub fn place(new: &Run, runs: &[StoredParts]) -> Result<Option<u32>> {
    // With no CI run to go by, an older run that lost a shard must not take a later one's.
    let open = if new.group.is_some() { runs.len() } else { 1 };
    let mut fitting = Vec::new();
    for StoredParts { run, parts } in runs.iter().take(open) {
        let heads = heads(parts)?;
        let earlier = heads.iter().find(|head| head.shard == new.shard);
        let fits = match earlier {
            Some(earlier) => is_retry(new, earlier),
            None => new.group.is_some() || heads.iter().any(|head| are_near(new, head)),
        };
        // The legs of a matrix may share a CI job, and differ in their metadata.
        let is_alike = heads.iter().any(|head| head.metadata == new.metadata);
        fitting.extend(fits.then_some(((!is_alike, earlier.is_some()), *run)));
    }
    let best = fitting.into_iter().min_by_key(|(rank, _)| *rank);
    Ok(best.map(|(_, run)| run))
}

/// Where CI does not count its attempts, another leg of a matrix must not pass for one.
fn is_retry(new: &Run, earlier: &Run) -> bool {
    let is_counted = (new.group.as_ref()).is_some_and(|group| group.attempt.is_some());
    let repeats = new.started_at >= earlier.finished_at && new.metadata == earlier.metadata;
    new.retries(earlier) && (is_counted || repeats)
}

fn are_near(a: &Run, b: &Run) -> bool {
    let time = |text: &str| humantime::parse_rfc3339(text).ok();
    let starts_soon_after = |later: &Run, run: &Run| {
        let end = time(&run.finished_at).or_else(|| time(&run.started_at))?;
        let pause = time(&later.started_at)?.duration_since(end);
        Some(pause.unwrap_or_default() <= MAX_PAUSE)
    };
    starts_soon_after(a, b) == Some(true) && starts_soon_after(b, a) == Some(true)
}

fn heads(parts: &[Part]) -> Result<Vec<Run>> {
    parts.iter().map(|part| cases::read(&part.head)).collect()
}

fn awaited(parts: &[Part]) -> u32 {
    let lacking = |part: &Part| (part.expected.unwrap_or(0)).saturating_sub(part.received);
    parts.iter().map(lacking).fold(0, u32::saturating_add)
}
