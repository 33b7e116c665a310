//! Gathers items into the run record's cases, which the report and the comparison read.

use std::collections::BTreeMap;

use serde::Serialize;
use serde::de::DeserializeOwned;
use tsify::Tsify;

use super::tally::Tallies;
use super::wire::Evaluation;
use crate::analysis::result::Standing;
use crate::record::{Case, Cost, Problem, Sample, Status};
use adjudge_verdict::{Error, Result};

/// A standing is stored as its place here, so the worst is the least.
pub const STANDINGS: [Standing; 5] = [
    Standing::Failed,
    Standing::Inconclusive,
    Standing::Low,
    Standing::Passed,
    Standing::Skipped,
];

const UNEXPLAINED: &str = "No check failed, but the test did. The runner's log says why.";

/// Tests by their hash, in the order in which they first come.
#[derive(Default)]
pub struct Cases {
    tests: Vec<Test>,
    places: BTreeMap<String, usize>,
    /// Of a test that several shards ran, as each runs a set-up project, all but the worst result.
    repeats: Vec<Case>,
}

struct Test {
    hash: String,
    case: Case,
    /// Made of evaluations, by repetition.
    samples: BTreeMap<u32, Sample>,
}

/// What the lists and charts keep of some cases.
#[derive(Debug, Serialize, Tsify)]
pub struct Counts {
    pub tests: Vec<TestRow>,
    /// Each kind of check and its tally. The kind "" is all of them.
    pub tallies: Vec<(String, String)>,
}

#[derive(Debug, Serialize, Tsify)]
pub struct TestRow {
    pub hash: String,
    pub title: String,
    pub standing: usize,
}

pub fn read<T: DeserializeOwned>(json: &str) -> Result<T> {
    serde_json::from_str(json)
        .map_err(|error| Error::invalid(format!("A stored row is damaged: {error}")))
}

impl Cases {
    pub fn add_stored(&mut self, hash: &str, json: &str, checks_only: bool) -> Result<()> {
        match checks_only {
            true => self.add_evaluation(hash, read(json)?),
            false => self.add_case(hash, read(json)?),
        }
        Ok(())
    }

    pub(super) fn add_case(&mut self, hash: &str, mut case: Case) {
        let is_known = self.places.contains_key(hash);
        let kept = &mut self.test(hash).case;
        if !is_known || Standing::of(&case) < Standing::of(kept) {
            std::mem::swap(kept, &mut case);
        }
        self.repeats.extend(is_known.then_some(case));
    }

    pub(super) fn add_evaluation(&mut self, hash: &str, evaluation: Evaluation) {
        let Test { case, samples, .. } = self.test(hash);
        if samples.is_empty() {
            *case = evaluation.empty_case(hash);
        }
        if evaluation.fails_its_test() {
            case.status = Status::Failed;
            // The runner's message is not in the format, so the first failed check stands in.
            if case.errors.is_empty() && evaluation.is_failure() {
                let message = format!("{}: {}", evaluation.key(), evaluation.reasoning);
                case.errors.push(Problem::new(None, message));
            }
        }
        let index = evaluation.adjudge.as_ref().map_or(0, |it| it.sample);
        evaluation.add_to(samples.entry(index).or_default());
    }

    fn test(&mut self, hash: &str) -> &mut Test {
        let place = *self.places.entry(hash.into()).or_insert_with(|| {
            self.tests.push(Test {
                hash: hash.into(),
                case: Case::default(),
                samples: BTreeMap::new(),
            });
            self.tests.len() - 1
        });
        &mut self.tests[place]
    }

    /// The id of a case that is made of checks is its test's hash.
    pub fn finish(self) -> Vec<Case> {
        self.tests.into_iter().map(|it| it.finish().1).collect()
    }

    pub fn counts(self) -> Counts {
        let mut tallies = Tallies::new();
        self.repeats.iter().for_each(|case| tallies.add(case));
        let finished = self.tests.into_iter().map(Test::finish);
        let tests = finished.map(|(hash, case)| {
            tallies.add(&case);
            let standing = STANDINGS.iter().position(|it| *it == Standing::of(&case));
            TestRow {
                hash,
                title: case.title().trim_start_matches(" > ").into(),
                standing: standing.unwrap_or_default(),
            }
        });
        Counts {
            tests: tests.collect(),
            tallies: tallies.rows(),
        }
    }
}

impl Test {
    fn finish(self) -> (String, Case) {
        let mut case = self.case;
        if !self.samples.is_empty() {
            case.cost = Cost::of(self.samples.values());
            case.samples = self.samples.into_values().collect();
            if case.status == Status::Failed && case.errors.is_empty() {
                case.errors.push(Problem::new(None, UNEXPLAINED.into()));
            }
        }
        (self.hash, case)
    }
}
