//! Names the files in a folder of records, and chooses which are the latest and which to delete.
//!
//! A name holds the run's end, id and shard, so no file is opened for either choice. Each shard
//! has its own history: however many share a folder, none prunes another away. A file with any
//! other name is the user's, and is left alone.

use std::collections::BTreeMap;

use crate::record::Run;

const KEEP_RUNS: u32 = 50;

/// `0` stands for a digit, and `f` for a hex digit.
const STEM: &str = "0000-00-00T00-00-00-000Z-ffffffff";

pub fn file_name(run: &Run) -> String {
    let time = run.finished_at.replace([':', '.'], "-");
    let shard = run
        .shard
        .map(|shard| format!("-shard-{}-of-{}", shard.index, shard.count));
    format!("{time}-{:.8}{}.json", run.id, shard.unwrap_or_default())
}

/// The records to delete now that `written` is there. It stays even if the clock went back.
pub fn expired<'a>(names: &'a [String], written: &str, keep: Option<u32>) -> Vec<&'a str> {
    let others = records(names).into_iter().rev();
    let others =
        others.filter(|&(name, shard)| name != written && Some(shard) == shard_of(written));
    let kept = keep.unwrap_or(KEEP_RUNS).saturating_sub(1);
    others.skip(kept as usize).map(|(name, _)| name).collect()
}

/// The newest record or, if that is a shard, the newest record of each of its sibling shards.
pub fn latest(names: &[String]) -> Vec<&str> {
    let records = records(names);
    let Some(&(_, (_, newest_count))) = records.last() else {
        return Vec::new();
    };
    let siblings = records
        .into_iter()
        .filter(|(_, (_, count))| *count == newest_count);
    let mut by_index = BTreeMap::new();
    by_index.extend(siblings.map(|(name, (index, _))| (index, name)));
    by_index.into_values().collect()
}

/// Of the opened records that [`latest`] named, drops those that an earlier run left behind.
pub fn drop_earlier_runs(parts: &mut Vec<(String, Run)>, names: &[String]) {
    let newest = parts
        .iter()
        .map(|(_, run)| run)
        .max_by_key(|run| &run.finished_at);
    let key = newest.and_then(Run::shard_key);
    parts.retain(|(_, run)| run.shard_key() == key);
    if parts.iter().any(|(_, run)| run.group.is_some()) {
        return;
    }
    // With nothing to say which run a shard is from, a run ends where one of its shards runs again.
    let mut history = BTreeMap::<_, Vec<&str>>::new();
    for (name, shard) in records(names) {
        history.entry(shard).or_default().push(name);
    }
    let place = |run: &Run| run.shard.map_or((0, 0), |it| (it.index, it.count));
    let again = parts.iter().filter_map(|(_, run)| {
        let before = *history.get(&place(run))?.iter().nth_back(1)?;
        Some((before, place(run), run.started_at.clone()))
    });
    let again = Vec::from_iter(again);
    parts.retain(|(_, run)| {
        let name = file_name(run);
        // Shards that run one after another count upwards.
        !again.iter().any(|(before, shard, started_at)| {
            name.as_str() < *before || (*shard < place(run) && run.finished_at < *started_at)
        })
    });
}

/// Oldest first.
fn records(names: &[String]) -> Vec<(&str, (u32, u32))> {
    let records = names
        .iter()
        .filter_map(|name| Some((name.as_str(), shard_of(name)?)));
    let mut records: Vec<_> = records.collect();
    records.sort_unstable();
    records
}

/// The index and count in a record's name, which are both 0 for a whole run.
fn shard_of(name: &str) -> Option<(u32, u32)> {
    let (stem, rest) = name.strip_suffix(".json")?.split_at_checked(STEM.len())?;
    let fits = stem
        .bytes()
        .zip(STEM.bytes())
        .all(|(byte, shape)| match shape {
            b'0' => byte.is_ascii_digit(),
            b'f' => byte.is_ascii_hexdigit(),
            _ => byte == shape,
        });
    if !fits || rest.is_empty() {
        return fits.then_some((0, 0));
    }
    let (index, count) = rest.strip_prefix("-shard-")?.split_once("-of-")?;
    Some((index.parse().ok()?, count.parse().ok()?))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::record::Shard;

    fn name(second: u32, shard: Option<(u32, u32)>) -> String {
        file_name(&Run {
            id: "0a1b2c3d-0000-4000-8000-000000000000".into(),
            finished_at: format!("2026-05-04T03:02:{second:02}.000Z"),
            shard: shard.map(|(index, count)| Shard { index, count }),
            ..Run::default()
        })
    }

    #[test]
    fn prunes_only_older_records_of_the_same_shard() {
        let mut names: Vec<_> = (1..=4).map(|second| name(second, None)).collect();
        names.extend([
            name(0, Some((1, 2))),
            name(5, Some((2, 2))),
            "0.json".into(),
        ]);
        names.push(name(0, None).replace(".json", "-baseline.json"));
        assert_eq!(expired(&names, &names[3], Some(2)), [&names[1], &names[0]]);
        assert_eq!(expired(&names, &names[0], Some(3)), [&names[1]]);
        assert!(expired(&names, &names[5], Some(1)).is_empty());
    }

    #[test]
    fn a_shard_of_an_earlier_run_does_not_complete_the_latest() {
        let kept = |indices: &[u32]| {
            let runs = Vec::from_iter((0..).zip(indices).map(|(second, &index)| {
                let time = format!("2026-05-04T03:02:{second:02}.000Z");
                Run {
                    id: "0a1b2c3d".into(),
                    started_at: time.clone(),
                    finished_at: time,
                    shard: Some(Shard { index, count: 2 }),
                    ..Run::default()
                }
            }));
            let names = Vec::from_iter(runs.iter().map(file_name));
            let is_latest = |run: &Run| latest(&names).contains(&&*file_name(run));
            let parts = runs.into_iter().filter(is_latest);
            let mut parts = Vec::from_iter(parts.map(|run| (String::new(), run)));
            drop_earlier_runs(&mut parts, &names);
            parts.len()
        };
        for whole in [&[1, 2][..], &[2, 1], &[1, 2, 1, 2], &[2, 1, 2], &[1, 1, 2]] {
            assert_eq!(kept(whole), 2, "{whole:?}");
        }
        for partial in [[1, 2, 1], [1, 2, 2], [2, 1, 1]] {
            assert_eq!(kept(&partial), 1, "{partial:?}");
        }
    }

    #[test]
    fn the_latest_run_is_one_record_or_one_of_each_shard() {
        let shards = [
            None,
            Some((1, 2)),
            Some((3, 3)),
            Some((2, 2)),
            Some((1, 2)),
            None,
        ];
        let names: Vec<_> = (0..)
            .zip(shards)
            .map(|(second, shard)| name(second, shard))
            .collect();
        assert_eq!(latest(&names), [&names[5]]);
        assert_eq!(latest(&names[..5]), [&names[4], &names[3]]);
        assert!(latest(&["notes.json".into()]).is_empty());
    }
}
