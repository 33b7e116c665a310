//! Says whether a run passed, failed or is incomplete, for the summary, the report and the dashboard.
//!
//! A missed gate, a file that did not load and too many inconclusives are errors outside tests,
//! and fail a run as they fail the runner. A low score fails nothing, and is counted apart.

use serde::{Deserialize, Serialize};
use tsify::Tsify;

use super::summary::counted;
use crate::record::{Case, Outcome, Problem, Run, RunError, SampleStatus, Status};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, Tsify)]
#[serde(rename_all = "lowercase")]
pub enum RunResult {
    Passed,
    Failed,
    /// Tests are missing, whatever came of the others.
    Incomplete,
}

/// How a test stands, in the order in which tests need attention.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Tsify)]
#[serde(rename_all = "lowercase")]
pub enum Standing {
    Failed,
    /// The runner passed it, but a judge was out of reach.
    Inconclusive,
    /// It passed, and an evaluator gave it a low score.
    Low,
    Passed,
    Skipped,
}

impl Standing {
    pub fn of(test: &Case) -> Self {
        let mut statuses = test.samples.iter().map(|sample| sample.status);
        let is_unsure = statuses.any(|status| status == SampleStatus::Inconclusive)
            || test.verdicts().any(|v| v.outcome == Outcome::Inconclusive);
        match test.status {
            Status::Failed => Self::Failed,
            Status::Skipped => Self::Skipped,
            Status::Passed if is_unsure => Self::Inconclusive,
            Status::Passed if test.low_scores().next().is_some() => Self::Low,
            Status::Passed => Self::Passed,
        }
    }
}

/// All that a run's result depends on. Those of its shards or batches add up to the run's.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct RunTotals {
    pub passed: u32,
    /// Those of the passed tests that have a low score.
    pub low: u32,
    pub failed: u32,
    pub inconclusive: u32,
    pub skipped: u32,
    /// Failures outside tests.
    pub errors: u32,
    /// Whether the run was stopped, or a part of it is missing.
    pub incomplete: bool,
}

impl RunTotals {
    /// A shard's own record gives the totals of that shard. A merge knows which shards it lacks.
    pub fn of(run: &Run) -> Self {
        let errors = run.errors.iter().filter(|error| !error.is_missing_shard());
        let own = Self {
            errors: errors.count() as u32,
            incomplete: run.interrupted,
            ..Self::default()
        };
        run.cases.iter().map(Self::of_test).chain([own]).sum()
    }

    pub fn of_test(test: &Case) -> Self {
        let standing = Standing::of(test);
        let one_if = |wanted| u32::from(standing == wanted);
        Self {
            passed: one_if(Standing::Passed) + one_if(Standing::Low),
            low: one_if(Standing::Low),
            failed: one_if(Standing::Failed),
            inconclusive: one_if(Standing::Inconclusive),
            skipped: one_if(Standing::Skipped),
            ..Self::default()
        }
    }

    pub fn result(&self) -> RunResult {
        match self {
            _ if self.incomplete => RunResult::Incomplete,
            _ if self.failed > 0 || self.errors > 0 => RunResult::Failed,
            _ => RunResult::Passed,
        }
    }

    pub fn tests(&self) -> u32 {
        let counts = [self.passed, self.failed, self.inconclusive, self.skipped];
        counts.into_iter().fold(0, u32::saturating_add)
    }

    /// Such as "16 tests, 15 passed (8 with a low score), 1 failed".
    pub fn words(&self) -> String {
        let low = match self.low {
            0 => String::new(),
            low => format!(" ({low} with a low score)"),
        };
        let errors = counted(self.errors as usize, "error");
        let parts = [
            (1, counted(self.tests() as usize, "test")),
            (self.passed, format!("{} passed{low}", self.passed)),
            (self.failed, format!("{} failed", self.failed)),
            (
                self.inconclusive,
                format!("{} inconclusive", self.inconclusive),
            ),
            (self.skipped, format!("{} skipped", self.skipped)),
            (self.errors, format!("{errors} outside tests")),
        ];
        let parts = parts.into_iter().filter(|(count, _)| *count > 0);
        Vec::from_iter(parts.map(|(_, words)| words)).join(", ")
    }
}

/// The result of a run that has just ended. If the runner fails it for a reason of its own, such
/// as finding no tests, the record gains an error, so that no reader of it can disagree.
pub fn settle(run: &mut Run, runner_failed: bool) -> RunResult {
    if runner_failed && RunTotals::of(run).result() == RunResult::Passed {
        let message = match run.cases.len() {
            0 => "The runner failed the run, in which it found no tests.",
            _ => "The runner failed the run, though no test failed. Its own output says why.",
        };
        run.errors.push(RunError {
            problem: Problem::new(None, message.to_owned()),
            ..RunError::default()
        });
    }
    RunTotals::of(run).result()
}

impl RunResult {
    pub fn word(self) -> &'static str {
        match self {
            Self::Passed => "passed",
            Self::Failed => "failed",
            Self::Incomplete => "incomplete",
        }
    }
}

impl std::iter::Sum for RunTotals {
    fn sum<I: Iterator<Item = Self>>(parts: I) -> Self {
        parts.fold(Self::default(), |sum, part| Self {
            passed: sum.passed.saturating_add(part.passed),
            low: sum.low.saturating_add(part.low),
            failed: sum.failed.saturating_add(part.failed),
            inconclusive: sum.inconclusive.saturating_add(part.inconclusive),
            skipped: sum.skipped.saturating_add(part.skipped),
            errors: sum.errors.saturating_add(part.errors),
            incomplete: sum.incomplete || part.incomplete,
        })
    }
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;
    use crate::record::{Shard, merge};
    use crate::testing::{case, run};

    #[test]
    fn whatever_fails_the_runner_fails_the_run_and_a_missing_part_comes_first() {
        let result = |run: &Run| RunTotals::of(run).result();
        let mut run = run(vec![case("a", &[Some(1.0)]), case("b", &[None])]);
        assert_eq!(result(&run), RunResult::Passed);
        run.errors.push(RunError::default());
        assert_eq!(result(&run), RunResult::Failed);
        run.errors.clear();
        run.cases[0].status = Status::Failed;
        run.shard = Some(Shard { index: 1, count: 2 });
        assert_eq!(result(&run), RunResult::Failed);
        let merged = RunTotals::of(&merge(vec![("1".into(), run)]).unwrap());
        assert_eq!(merged.result(), RunResult::Incomplete);
        assert_eq!(merged.words(), "2 tests, 1 failed, 1 inconclusive");
    }

    #[test]
    fn a_low_score_is_one_that_a_bare_evaluated_by_would_fail() {
        let totals = |mut feedback: Value| {
            let mut test = case("a", &[]);
            feedback["key"] = json!("k");
            test.samples[0].feedback = vec![serde_json::from_value(feedback).unwrap()];
            RunTotals::of_test(&test)
        };
        for (feedback, low) in [
            (json!({ "score": false }), 1),
            (json!({ "score": 0.69 }), 1),
            (json!({ "score": 0.9, "details": { "pass": false } }), 1),
            (json!({ "score": 0.2, "details": { "pass": true } }), 0),
            (json!({ "score": 0.7 }), 0),
            (json!({ "score": -3 }), 0),
            (json!({ "value": "curt" }), 0),
            (json!({ "score": 0.1, "expectation": { "pass": true } }), 0),
        ] {
            assert_eq!(totals(feedback.clone()).low, low, "{feedback}");
        }
        let low = totals(json!({ "score": 0 }));
        assert_eq!(low.result(), RunResult::Passed);
        assert_eq!(low.words(), "1 test, 1 passed (1 with a low score)");
    }
}
