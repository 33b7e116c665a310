//! One test as a report lists it: how it stands, why, and its score for each key.

use serde::Serialize;
use tsify::Tsify;

use super::drop_wrong_places;
use crate::analysis::result::Standing;
use crate::analysis::stats;
use crate::analysis::summary::scores::figure;
use crate::record::{Case, FeedbackScore, Outcome};

const MAX_HEADLINE: usize = 200;
const MAX_LOW: usize = 5;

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
        let standing = Standing::of(&test);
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
        Standing::Low => {
            let scores = test
                .low_scores()
                .take(MAX_LOW)
                .map(|each| match each.score {
                    Some(FeedbackScore::Boolean(holds)) => format!("{} {holds}", each.key),
                    score => format!("{} {}", each.key, figure(score.map(FeedbackScore::get))),
                });
            Some(format!("Low score: {}", Vec::from_iter(scores).join(", ")))
        }
        Standing::Passed | Standing::Skipped => None,
    }
}
