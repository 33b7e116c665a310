//! One test as a report lists it: how it stands, why, and its score for each key.

use serde::Serialize;
use tsify::Tsify;

use super::drop_wrong_places;
use crate::analysis::stats;
use crate::record::{Case, Outcome, SampleStatus, Status};

const MAX_HEADLINE: usize = 200;

/// In the order in which they need attention.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Tsify)]
#[serde(rename_all = "lowercase")]
pub enum Standing {
    Failed,
    /// The runner passed it, but a judge was out of reach.
    Inconclusive,
    Passed,
    Skipped,
}

#[derive(Debug, Serialize, Tsify)]
pub struct Entry {
    pub standing: Standing,
    /// Why it stands so, in one line. Empty for a plain pass.
    pub headline: String,
    pub scores: Vec<EntryScore>,
    pub test: Case,
}

/// A test's results for one key.
#[derive(Debug, Serialize, Tsify)]
pub struct EntryScore {
    pub key: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub mean: Option<f64>,
    /// Whether one of the key's verdicts failed.
    pub failed: bool,
    /// Its bar in the key's distribution.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub bin: Option<usize>,
}

impl Entry {
    pub fn new(mut test: Case) -> Self {
        drop_wrong_places(&mut test);
        let standing = standing(&test);
        let failed = keys_that_failed(&test);
        let keys = stats::by_key([&test.samples[..]]).into_iter();
        let scores = keys.map(|stats| EntryScore {
            failed: failed.binary_search(&stats.key).is_ok(),
            key: stats.key,
            mean: stats.mean,
            bin: None,
        });
        let headline = headline(&test, standing).unwrap_or_default();
        let mut letters = headline.trim().lines().next().unwrap_or_default().chars();
        let mut headline: String = letters.by_ref().take(MAX_HEADLINE).collect();
        headline.extend(letters.next().map(|_| '…'));
        Self {
            standing,
            headline,
            scores: scores.collect(),
            test,
        }
    }
}

fn standing(test: &Case) -> Standing {
    let mut statuses = test.samples.iter().map(|sample| sample.status);
    let is_unsure = statuses.any(|status| status == SampleStatus::Inconclusive)
        || test.verdicts().any(|v| v.outcome == Outcome::Inconclusive);
    match test.status {
        Status::Failed => Standing::Failed,
        Status::Skipped => Standing::Skipped,
        Status::Passed if is_unsure => Standing::Inconclusive,
        Status::Passed => Standing::Passed,
    }
}

/// Sorted.
fn keys_that_failed(test: &Case) -> Vec<String> {
    let mut keys = Vec::new();
    for sample in &test.samples {
        let asserted = sample.assertions.iter().map(|a| (a.key(), &a.verdict));
        let evaluated = sample.feedback.iter().map(|f| (f.key.clone(), &f.verdict));
        for (key, verdict) in asserted.chain(evaluated) {
            let failed = verdict.as_ref().is_some_and(|v| v.outcome == Outcome::Fail);
            keys.extend(failed.then_some(key));
        }
    }
    keys.sort_unstable();
    keys
}

fn headline(test: &Case, standing: Standing) -> Option<String> {
    if let Some(rate) = test.pass_rate {
        return Some(rate.decide().message);
    }
    match standing {
        Standing::Failed => {
            let message = &test.errors.first()?.message;
            // A test may catch a failed check and then fail for another reason.
            let assertions = test.samples.iter().flat_map(|sample| &sample.assertions);
            let named = assertions.filter(|each| message.contains(&each.matcher));
            let mut verdicts = named.flat_map(|each| Some((each.key(), each.verdict.as_ref()?)));
            let cause = verdicts.find(|(_, verdict)| !verdict.pass);
            Some(cause.map_or(message.clone(), |(key, v)| {
                format!("{key}: {}", v.reasoning)
            }))
        }
        Standing::Inconclusive => {
            let outage = test.verdicts().find(|v| v.outcome == Outcome::Inconclusive);
            Some(outage?.reasoning.clone())
        }
        Standing::Passed | Standing::Skipped => None,
    }
}
