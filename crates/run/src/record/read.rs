//! Opens stored records, and joins the shards of one run.
//!
//! The version is read before anything else, so a newer record asks for an upgrade rather than
//! naming some field. Records that cannot be parts of one run are refused: a total over two
//! commits, or with a test in it twice, would look right and be wrong.

use std::collections::{BTreeSet, HashMap};

use adjudge_verdict::printable;
use serde::Deserialize;

use super::{Run, RunError, VERSION};
use adjudge_verdict::{Error, Result};

#[derive(Deserialize)]
struct Versioned {
    version: u32,
}

/// `name` is what errors call the file.
pub fn read(name: &str, json: &[u8]) -> Result<Run> {
    let unreadable = |problem: String| {
        refuse(format!(
            "{name} is not a run record: {problem}. Run the tests again to write a new one."
        ))
    };
    let Versioned { version } =
        serde_json::from_slice(json).map_err(|error| unreadable(error.to_string()))?;
    if version > VERSION {
        return Err(refuse(format!(
            "{name} has format version {version}, and this adjudge reads up to {VERSION}. \
             Upgrade adjudge."
        )));
    }
    if version == 0 {
        return Err(unreadable("there is no version 0".into()));
    }
    serde_path_to_error::deserialize(&mut serde_json::Deserializer::from_slice(json))
        .map_err(|error| unreadable(error.to_string()))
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
    if let Some(shard) = whole.shard.take() {
        whole.note_shards(shard.count, &present);
    }
    whole.sort();
    Ok(whole)
}

impl Run {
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
            return apart(a, b, "they are from different runners, CI runs or jobs");
        }
    }
    let mut holders = HashMap::new();
    for (name, run) in parts {
        for case in &run.cases {
            if let Some(other) = holders.insert(&case.id, name) {
                return apart(other, name, &format!("both hold \"{}\"", case.title()));
            }
        }
    }
    Ok(())
}

fn refuse(message: String) -> Error {
    Error::invalid(printable(&message))
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::record::{Git, Shard, ShardGroup};
    use crate::testing::{case, run};

    fn shard(index: u32, count: u32, files: &[&str]) -> (String, Run) {
        let mut run = run(files.iter().map(|file| case(file, &[Some(0.5)])).collect());
        run.shard = Some(Shard { index, count });
        (format!("{index}.json"), run)
    }

    fn problem(json: &str) -> String {
        read("a.json", json.as_bytes()).unwrap_err().message
    }

    #[test]
    fn keeps_every_value_and_ignores_later_fields() {
        let mut written = run(vec![case("a", &[Some(0.1 + 0.2), None])]);
        written.cases[0].input = Some(json!(null));
        let mut stored = json!(written);
        stored["cases"][0]["addedLater"] = json!([1]);
        assert_eq!(read("a", stored.to_string().as_bytes()), Ok(written));
    }

    #[test]
    fn says_what_is_wrong_with_a_file() {
        assert!(problem(r#"{"cases":7,"version":2}"#).contains("Upgrade adjudge"));
        assert!(problem(r#"{"version":0}"#).contains("no version 0"));
        assert!(problem("{}").starts_with("a.json is not a run record: missing field `version`"));
        assert!(problem(r#"{"version":1,"cases":[{"id":4}]}"#).contains("cases[0].id"));
        let deep = format!(
            r#"{{"version":1,"metadata":{{"a":{0}{1}}}}}"#,
            "[".repeat(9999),
            "]".repeat(9999)
        );
        assert!(problem(&deep).contains("recursion limit"));
    }

    #[test]
    fn a_cut_off_file_never_reads() {
        let whole = json!(run(vec![case("a", &[Some(1.0)])])).to_string();
        assert!((0..whole.len()).all(|end| read("a", &whole.as_bytes()[..end]).is_err()));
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
    fn refuses_parts_of_different_runs() {
        let why = |other| merge(vec![shard(1, 2, &["a"]), other]).unwrap_err().message;
        assert!(why(shard(1, 2, &["b"])).contains("the same shard"));
        assert!(why(shard(2, 3, &["b"])).contains("numbers of shards"));
        assert!(why(shard(2, 2, &["a"])).contains("both hold"));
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
