//! One test as a report lists it: how it stands, why, and its score for each key.

use std::collections::BTreeSet;

use serde::Serialize;
use tsify::Tsify;

use super::drop_wrong_places;
use crate::analysis::numbers::figure;
use crate::analysis::result::Standing;
use crate::analysis::stats;
use crate::record::{Case, Feedback, FeedbackScore, Outcome, Problem, Verdict};

const MAX_HEADLINE: usize = 200;
const MAX_LOW: usize = 5;

#[derive(Debug, Serialize, Tsify)]
pub struct Entry {
    pub standing: Standing,
    /// Why it stands so, in one line. Empty for a plain pass.
    pub headline: String,
    pub scores: Vec<EntryScore>,
    /// The sample and the index of each piece of feedback that is a low score.
    pub low: Vec<(usize, usize)>,
    pub test: Case,
}

/// A test's results for one key.
#[derive(Debug, Serialize, Tsify)]
pub struct EntryScore {
    pub key: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub mean: Option<f64>,
    /// Whether an assertion on it failed.
    pub failed: bool,
    /// Whether an evaluator gave a low score, and no assertion on it failed.
    pub low: bool,
    /// Its bar in the key's distribution.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub bin: Option<usize>,
}

impl Entry {
    pub fn new(mut test: Case) -> Self {
        drop_wrong_places(&mut test);
        let standing = Standing::of(&test);
        let failed = keys_that_failed(&test);
        let low = BTreeSet::from_iter(test.low_scores().map(|each| each.key.clone()));
        let mut keys = stats::by_key([&test.samples[..]]);
        keys.sort_by_key(stats::KeyStats::is_usage);
        let scores = keys.into_iter().map(|stats| EntryScore {
            failed: failed.binary_search(&stats.key).is_ok(),
            low: low.contains(&stats.key) && failed.binary_search(&stats.key).is_err(),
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
            low: low_places(&test),
            test,
        }
    }
}

fn low_places(test: &Case) -> Vec<(usize, usize)> {
    let places = test.samples.iter().enumerate().flat_map(|(at, sample)| {
        let low = sample
            .feedback
            .iter()
            .enumerate()
            .filter(|(_, it)| it.is_low());
        low.map(move |(index, _)| (at, index))
    });
    places.collect()
}

/// Sorted.
fn keys_that_failed(test: &Case) -> Vec<String> {
    let mut keys = Vec::new();
    for sample in &test.samples {
        let fails = |verdict: &Option<Verdict>| verdict.iter().any(|v| v.outcome == Outcome::Fail);
        let asserted = sample.assertions.iter().filter(|each| fails(&each.verdict));
        keys.extend(asserted.map(|each| each.key()));
        let missed = |each: &&Feedback| each.expectation.is_some_and(|it| !it.pass);
        keys.extend(
            sample
                .feedback
                .iter()
                .filter(missed)
                .map(|each| each.key.clone()),
        );
    }
    keys.sort_unstable();
    keys
}

fn scored(feedback: &Feedback) -> String {
    match feedback.score {
        Some(FeedbackScore::Boolean(holds)) => format!("{} is {holds}", feedback.key),
        score => format!(
            "{} is {}",
            feedback.key,
            figure(score.map(FeedbackScore::get))
        ),
    }
}

/// The first changed lines of a diff, where the message's own first line hides what differs.
fn difference(problem: &Problem) -> Option<String> {
    let first = problem.message.lines().next()?;
    if !first.contains('…') && !first.contains("expect(received)") {
        return None;
    }
    let diff = problem.diff.as_ref().unwrap_or(&problem.message);
    let (_, lines) = diff.split_once("\n+ Received")?;
    let side = |sign: &str| {
        let line = lines.lines().find_map(|line| line.strip_prefix(sign));
        line.map_or("nothing", |line| line.trim().trim_end_matches(','))
    };
    Some(format!("Expected {}, received {}", side("- "), side("+ ")))
}

fn headline(test: &Case, standing: Standing) -> Option<String> {
    if let Some(rate) = test.pass_rate {
        return Some(rate.decide().message);
    }
    match standing {
        Standing::Failed => {
            let problem = test.errors.first()?;
            let message = &problem.message;
            let feedback = test.samples.iter().flat_map(|sample| &sample.feedback);
            let mut missed = feedback.filter(|each| each.expectation.is_some_and(|it| !it.pass));
            if let Some(missed) = missed.next().filter(|_| message.contains("evaluatedBy")) {
                return Some(format!("evaluatedBy: {}", scored(missed)));
            }
            // A test may catch a failed check and then fail for another reason.
            let assertions = test.samples.iter().flat_map(|sample| &sample.assertions);
            let named = assertions.filter(|each| message.contains(&each.matcher));
            let mut verdicts = named.flat_map(|each| Some((each.key(), each.verdict.as_ref()?)));
            let cause = verdicts.find(|(_, verdict)| !verdict.pass);
            Some(cause.map_or(
                difference(problem).unwrap_or(message.clone()),
                |(key, v)| format!("{key}: {}", v.reasoning),
            ))
        }
        Standing::Inconclusive => {
            let outage = test.verdicts().find(|v| v.outcome == Outcome::Inconclusive);
            Some(outage?.reasoning.clone())
        }
        Standing::Low => {
            let scores = test.low_scores().take(MAX_LOW).map(scored);
            Some(format!("Low score: {}", Vec::from_iter(scores).join(", ")))
        }
        Standing::Passed | Standing::Skipped => None,
    }
}
