//! Says what limits a comparison.
//!
//! A gap makes it incomplete; a caution only colours it. A few outages are a caution, as they
//! don't fail a test run either.

use std::collections::HashSet;

use serde::Serialize;

use super::pairing::{Match, Pairing, ran};
use super::{KeyChange, KeyResult};
use crate::analysis::summary::{counted, first, one_line};
use crate::record::{Case, Run, RunError};

const MAX_NAMES: usize = 5;
/// A key that loses fewer cases than this could not have shown a regression with them.
const MIN_LOST: usize = 6;

/// Our words are kept apart from the user's names, which a layout may have to quote.
#[derive(Clone, Debug, Serialize)]
#[serde(into = "String")]
pub struct Note {
    words: String,
    names: String,
}

impl Note {
    fn when(applies: bool, words: &str) -> Option<Self> {
        let (words, names) = (words.into(), String::new());
        applies.then_some(Self { words, names })
    }

    fn naming(words: &str, names: String) -> Option<Self> {
        Self::when(!names.is_empty(), words).map(|note| Self { names, ..note })
    }

    pub fn worded(&self, quote: impl Fn(&str) -> String) -> String {
        match self.names.as_str() {
            "" => format!("{}.", self.words),
            names => format!("{}: {}.", self.words, quote(names)),
        }
    }
}

impl From<Note> for String {
    fn from(note: Note) -> Self {
        note.worded(str::to_owned)
    }
}

fn list<'a>(names: impl IntoIterator<Item = &'a String>) -> String {
    let names = Vec::from_iter(names);
    let shown = |name: &&String| match name.as_str() {
        "" => "\"\"".into(),
        name => one_line(name, 60),
    };
    first(names.iter().map(shown), MAX_NAMES).join(", ")
}

/// A note about the keys that `applies` to, if there are any.
fn about(keys: &[KeyChange], words: &str, applies: impl Fn(&KeyChange) -> bool) -> Option<Note> {
    let names = keys.iter().filter(|key| applies(key)).map(KeyChange::label);
    Note::naming(words, list(&Vec::from_iter(names)))
}

fn is_mostly_lost(key: &KeyChange) -> bool {
    key.unchecked > key.pairs && key.unchecked >= MIN_LOST
}

fn unpaired(count: usize) -> Option<Note> {
    let tests = counted(count, "test");
    let words = format!(
        "{tests} could not be paired, for lack of a title, id or input of their own. Give each \
         one of those"
    );
    Note::when(count > 0, &words)
}

pub fn new_errors(errors: &[&RunError]) -> Option<Note> {
    let described = errors.iter().map(|error| {
        let place = Vec::from_iter(error.file.iter().chain(&error.suite).map(String::as_str));
        let message = match &error.missed[..] {
            [] => error
                .problem
                .message
                .lines()
                .next()
                .unwrap_or_default()
                .trim_end_matches('.')
                .to_owned(),
            missed => {
                let named = missed
                    .iter()
                    .map(|it| format!("{} of {}", it.option, it.key));
                Vec::from_iter(named).join(" and ")
            }
        };
        let variant = error.variant.as_ref().map(|name| format!(" in \"{name}\""));
        let message = message + &variant.unwrap_or_default();
        one_line(format!("{} {message}", place.join(" > ")).trim(), 120)
    });
    Note::naming(
        "New failures outside tests",
        first(described, MAX_NAMES).join(", "),
    )
}

pub fn gaps(head: &Run, pairing: &Pairing, keys: &[KeyChange]) -> Vec<Note> {
    let matches = &pairing.matches;
    let scoring = || keys.iter().filter(|key| !key.pass_rate);
    let has_no_scores = scoring().any(|key| key.traits.in_base) && scoring().all(|k| k.pairs == 0);
    let nothing = if matches.iter().all(|each| each.both().is_none()) {
        Note::when(
            true,
            "No test ran in both. Tests are paired by their project, file and titles",
        )
    } else {
        let is_blank = has_no_scores || keys.iter().all(|key| key.pairs == 0);
        Note::when(
            is_blank,
            "No test has a score in both runs, so no score was compared",
        )
    };

    let stopping = head
        .errors
        .iter()
        .filter(|error| error.missed.is_empty() && !error.is_missing_shard());
    let failed: HashSet<_> = stopping.map(|error| error.file.as_ref()).collect();
    let mut files = Vec::from_iter(missing(matches).map(|case| &case.file));
    // The crash of a worker names no file.
    files.retain(|file| failed.contains(&Some(file)) || failed.contains(&None));
    files.dedup();
    let gaps = [
        nothing,
        unpaired(pairing.ambiguous).filter(|_| pairing.ambiguous >= MIN_LOST),
        about(
            keys,
            "Most cases were inconclusive, broken or skipped in the head run for",
            is_mostly_lost,
        ),
        Note::when(
            head.interrupted,
            "The head run was stopped early, or one of its shards is missing",
        ),
        Note::naming(
            "In the head run, an error kept tests from running in",
            list(files),
        ),
    ];
    gaps.into_iter().flatten().collect()
}

fn missing<'a>(matches: &[Match<'a>]) -> impl Iterator<Item = &'a Case> {
    let gone = matches.iter().filter(|each| ran(each.head).is_none());
    gone.filter_map(|each| ran(each.base))
}

pub fn cautions(base: &Run, head: &Run, pairing: &Pairing, keys: &[KeyChange]) -> Vec<Note> {
    let matches = &pairing.matches;
    let pairs = matches.iter().filter_map(Match::both);
    let edited = pairs.filter(|(a, b)| {
        // Redaction may hide more of one input in one run.
        let [before, after] =
            [a, b].map(|it| it.identity.as_ref().and_then(|it| it.input.as_ref()));
        let is_edited = before
            .zip(after)
            .map_or(a.input != b.input, |(a, b)| a != b);
        is_edited || a.expected != b.expected
    });
    let of_count = |count: usize, words: &str, noun: &str| {
        Note::when(count > 0, &format!("{words} {}", counted(count, noun)))
    };
    let may_be_backwards = |key: &KeyChange| {
        key.result.is_beyond_noise() && key.traits.unbounded && !key.lower_is_better
    };
    let borderline = "The interval excludes zero, but with this many keys and changed cases, \
                      chance is not ruled out for";
    let notes = [
        Note::when(
            !base.id.is_empty() && base.id == head.id,
            "Both are the same run",
        ),
        unpaired(pairing.ambiguous).filter(|_| pairing.ambiguous < MIN_LOST),
        of_count(
            pairing.by_order,
            "For lack of a title, id or input of their own, their order alone pairs",
            "test",
        ),
        Note::naming(
            "The judge changed, which can move scores by itself",
            judges(keys),
        ),
        about(
            keys,
            "The threshold changed, which moves the pass rate, for",
            |key| key.traits.threshold_changed,
        ),
        about(keys, "Too few cases to tell for", |key| {
            key.result == KeyResult::TooFew
        }),
        about(
            keys,
            "Cases with no score in the head run are left out of",
            |key| key.unchecked > 0 && !is_mostly_lost(key),
        ),
        about(keys, "Nothing could be compared for", |key| {
            key.traits.in_base && key.pairs == 0
        }),
        about(keys, borderline, KeyChange::is_borderline),
        about(
            keys,
            "Without --lower-is-better, higher counts as better for",
            may_be_backwards,
        ),
        about(
            keys,
            "Repetitions beyond the other run's number are left out of",
            |key| key.traits.uneven_repeats,
        ),
        of_count(
            edited.count(),
            "The input or expected value changed in",
            "paired case",
        ),
        of_count(missing(matches).count(), "The head run lacks", "test"),
        of_count(
            head.errors.len(),
            "Outside its tests, the head run has",
            "error",
        ),
        Note::when(base.interrupted, "The base run is incomplete"),
    ];
    notes.into_iter().flatten().collect()
}

fn judges(keys: &[KeyChange]) -> String {
    let changed = Vec::from_iter(keys.iter().filter(|key| key.judge_changed));
    let named = |judges: &[String]| match judges {
        [] => "none".into(),
        _ => list(judges),
    };
    let changes = changed.iter().map(|key| {
        let (before, after) = (named(&key.base_judges), named(&key.head_judges));
        format!("{} (was {before}; now {after})", one_line(&key.label(), 60))
    });
    first(changes, MAX_NAMES).join(", ")
}
