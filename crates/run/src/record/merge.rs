//! Joins the shards of one run.
//!
//! Records that cannot be parts of one run are refused: a total over two runs, or with a test in
//! it twice, would look right and be wrong.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use serde::Deserialize;
use tsify::Tsify;

use super::read::refuse;
use super::{Run, RunError};
use crate::analysis::result::Standing;
use adjudge_verdict::{Error, Result};

/// A shard that the runner itself has merged.
#[derive(Debug, Deserialize, Tsify)]
pub struct MergedShard {
    /// Tells apart the machines that each ran the whole suite in shards.
    pub label: String,
    pub index: u32,
    pub count: u32,
}

/// Joins named records, with the first shard's id. A missing shard marks the result as interrupted, with an error.
pub fn merge(mut parts: Vec<(String, Run)>) -> Result<Run> {
    parts.sort_by_key(|(_, run)| run.shard.map(|shard| shard.index));
    check_fit(&parts)?;
    let shards = parts.iter().filter_map(|(_, run)| run.shard);
    let present = shards.map(|shard| shard.index).collect::<BTreeSet<_>>();
    let mut runs = parts.into_iter().map(|(_, run)| run);
    let mut whole = runs
        .next()
        .ok_or_else(|| Error::invalid("Name at least one run record."))?;
    for run in runs {
        whole.started_at = whole.started_at.min(run.started_at);
        whole.finished_at = whole.finished_at.max(run.finished_at);
        whole.interrupted |= run.interrupted;
        whole.errors.extend(run.errors);
        whole.cases.extend(run.cases);
    }
    // Every shard runs a set-up project. Such a test counts once, by its worst result.
    let mut places = HashMap::new();
    for case in std::mem::take(&mut whole.cases) {
        let place = *places.entry(case.id.clone()).or_insert(whole.cases.len());
        match whole.cases.get_mut(place) {
            Some(kept) if Standing::of(&case) < Standing::of(kept) => *kept = case,
            Some(_) => {}
            None => whole.cases.push(case),
        }
    }
    if let Some(shard) = whole.shard.take() {
        whole.note_shards(shard.count, &present);
    }
    whole.sort();
    whole.settle_directions();
    Ok(whole)
}

impl Run {
    /// Labels count apart only if one repeats another's shard, since each shard may have its own.
    pub fn note_merge(&mut self, shards: &[MergedShard]) {
        let shards = || {
            shards
                .iter()
                .filter(|it| (1..=it.count).contains(&it.index))
        };
        let distinct = BTreeSet::from_iter(shards().map(|it| (it.count, it.index)));
        let by_label = distinct.len() < shards().count();
        let mut sets = BTreeMap::<_, BTreeSet<u32>>::new();
        for shard in shards() {
            let label = by_label.then_some(&shard.label);
            sets.entry((label, shard.count))
                .or_default()
                .insert(shard.index);
        }
        for ((_, count), present) in sets {
            self.note_shards(count, &present);
        }
    }

    /// Marks a run as merged from the shards `present`, and as incomplete if one is missing.
    pub fn note_shards(&mut self, count: u32, present: &BTreeSet<u32>) {
        const NAMED: usize = 10;
        self.shards = Some(count);
        let missing = (1..=count).filter(|index| !present.contains(index));
        let named = Vec::from_iter(missing.take(NAMED + 1).map(|index| index.to_string()));
        let missing = match &named[..] {
            [] => return,
            [only] => format!("Shard {only} is"),
            [first @ .., _] if first.len() == NAMED => {
                format!("Shards {} and more are", first.join(", "))
            }
            [first @ .., last] => format!("Shards {} and {last} are", first.join(", ")),
        };
        self.interrupted = true;
        self.errors.push(RunError::missing_shard(format!(
            "Only {} of {count} shards were read. {missing} missing.",
            present.len()
        )));
    }
}

fn check_fit(parts: &[(String, Run)]) -> Result<()> {
    let apart = |a: &str, b: &str, why: &str| {
        Err(refuse(format!(
            "{a} and {b} are not parts of one run: {why}. Name the records of a single run."
        )))
    };
    let commit = |run: &Run| run.git.as_ref().and_then(|git| git.commit.clone());
    for ((a, left), (b, right)) in parts.iter().zip(parts.iter().skip(1)) {
        if left.shard.map(|shard| shard.count) != right.shard.map(|shard| shard.count) {
            return apart(a, b, "they were split into different numbers of shards");
        }
        if left.shard.is_some() && left.shard == right.shard {
            return apart(a, b, "they are the same shard");
        }
        if commit(left) != commit(right) {
            return apart(a, b, "they are from different commits");
        }
        if left.shard.is_none() {
            return apart(a, b, "each is a whole run, and not a shard");
        }
        if left.shard_key() != right.shard_key() {
            return apart(
                a,
                b,
                "they are from different runners, CI runs or jobs (jobs that share a run need one ADJUDGE_RUN_ID)",
            );
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::record::{Git, Shard, ShardGroup, Status};
    use crate::testing::{case, run};

    fn shard(index: u32, count: u32, files: &[&str]) -> (String, Run) {
        let mut run = run(files.iter().map(|file| case(file, &[Some(0.5)])).collect());
        run.shard = Some(Shard { index, count });
        (format!("{index}.json"), run)
    }

    #[test]
    fn shards_in_any_order_make_the_whole_run() {
        let merged = merge(vec![shard(2, 2, &["b"]), shard(1, 2, &["a", "c"])]).unwrap();
        assert_eq!(
            merged,
            Run {
                shards: Some(2),
                ..run(shard(1, 1, &["a", "b", "c"]).1.cases)
            }
        );
    }

    #[test]
    fn a_test_that_every_shard_ran_counts_once_by_its_worst_result() {
        let mut failed = shard(2, 2, &["a"]);
        failed.1.cases[0].status = Status::Failed;
        let merged = merge(vec![shard(1, 2, &["a", "b"]), failed]).unwrap();
        let statuses: Vec<_> = merged.cases.iter().map(|case| case.status).collect();
        assert_eq!(statuses, [Status::Failed, Status::Passed]);
    }

    #[test]
    fn a_missing_shard_is_marked() {
        let merged = merge(vec![shard(1, 3, &["a"]), shard(3, 3, &["c"])]).unwrap();
        assert!(
            merged.interrupted
                && merged.errors[0]
                    .problem
                    .message
                    .contains("Shard 2 is missing")
        );
    }

    #[test]
    fn a_runner_s_own_merge_needs_every_shard_of_each_machine() {
        let is_whole = |shards: &[(&str, u32, u32)]| {
            let shard = |&(label, index, count): &(&str, _, _)| MergedShard {
                label: label.into(),
                index,
                count,
            };
            let mut run = Run::default();
            run.note_merge(&Vec::from_iter(shards.iter().map(shard)));
            !run.interrupted
        };
        assert!(is_whole(&[]) && is_whole(&[("a", 2, 2), ("b", 1, 2)]));
        assert!(!is_whole(&[("", 1, u32::MAX)]));
        assert!(!is_whole(&[("a", 1, 2), ("a", 2, 2), ("b", 1, 2)]));
    }

    #[test]
    fn refuses_parts_of_different_runs() {
        let why = |other| merge(vec![shard(1, 2, &["a"]), other]).unwrap_err().message;
        assert!(why(shard(1, 2, &["b"])).contains("the same shard"));
        assert!(why(shard(2, 3, &["b"])).contains("numbers of shards"));
        let mut later = shard(2, 2, &["b"]);
        later.1.git = Some(Git {
            commit: Some("f00".into()),
            ..Git::default()
        });
        assert!(why(later).contains("different commits"));
        let mut other_job = shard(2, 2, &["b"]);
        other_job.1.group = Some(ShardGroup::default());
        assert!(why(other_job).contains("CI runs or jobs"));
        let whole = |file| (String::new(), run(vec![case(file, &[])]));
        let refused = merge(vec![whole("a"), whole("b")]).unwrap_err();
        assert!(refused.message.contains("each is a whole run"));
    }
}
