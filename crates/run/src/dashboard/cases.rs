//! Turns stored evaluations back into the run record's cases, which the report's components and
//! the comparison read.

use std::collections::BTreeMap;

use serde::Serialize;
use serde_json::Map;
use tsify::Tsify;

use super::evaluation::Standing;
use super::wire::{AddedFinding, Evaluation};
use crate::analysis::report::drop_wrong_places;
use crate::analysis::stats::{self, KeyStats};
use crate::record::{
    Assertion, Case, Citation, Cost, Finding, Outcome, Problem, Sample, SampleStatus, Spent,
    Status, Verdict,
};
use crate::upload::ingest::expected_argument;
use adjudge_verdict::{Error, Result};

/// Gathers evaluations by test, in the order in which the tests first come.
#[derive(Default)]
pub struct Cases {
    cases: Vec<(Case, BTreeMap<u32, Sample>)>,
    places: BTreeMap<String, usize>,
}

/// One test in one run.
#[derive(Debug, Serialize, Tsify)]
pub struct StoredTest {
    pub case: Case,
    pub keys: Vec<KeyStats>,
}

impl StoredTest {
    pub fn new(mut case: Case) -> Self {
        drop_wrong_places(&mut case);
        let keys = stats::by_key([&case.samples[..]]);
        Self { case, keys }
    }
}

impl Cases {
    /// A comparison reads whole runs, and does without their texts.
    pub fn add(&mut self, id: &str, json: &str, with_texts: bool) -> Result<()> {
        let mut evaluation: Evaluation = serde_json::from_str(json)
            .map_err(|error| Error::invalid(format!("A stored evaluation is damaged: {error}")))?;
        if !with_texts {
            evaluation.input_text = String::new();
            (evaluation.context_text, evaluation.expected_value) = (None, None);
        }
        let place = *self.places.entry(id.into()).or_insert_with(|| {
            self.cases
                .push((evaluation.empty_case(id), BTreeMap::new()));
            self.cases.len() - 1
        });
        let (case, samples) = &mut self.cases[place];
        if evaluation.test_standing() == Standing::Failed {
            case.status = Status::Failed;
        }
        // The runner's message is not uploaded, so a comparison quotes the first failed check.
        if !with_texts && case.errors.is_empty() && evaluation.standing() == Standing::Failed {
            let message = format!("{}: {}", evaluation.key(), evaluation.reasoning);
            case.errors.push(Problem::new(None, message));
        }
        let index = evaluation.adjudge.as_ref().map_or(0, |it| it.sample);
        let sample = samples.entry(index).or_default();
        sample.status = match (sample.status, evaluation.standing()) {
            (SampleStatus::Failed, _) | (_, Standing::Failed) => SampleStatus::Failed,
            (_, Standing::Inconclusive) => SampleStatus::Inconclusive,
            (status, Standing::Passed) => status,
        };
        sample.assertions.push(evaluation.into_assertion());
        Ok(())
    }

    pub fn finish(self) -> Vec<Case> {
        let complete = |(case, samples): (Case, BTreeMap<u32, Sample>)| Case {
            cost: Cost::of(samples.values()),
            samples: samples.into_values().collect(),
            ..case
        };
        self.cases.into_iter().map(complete).collect()
    }
}

impl Evaluation {
    pub fn empty_case(&self, id: &str) -> Case {
        let added = self.adjudge.as_ref();
        Case {
            id: id.into(),
            project: added.and_then(|it| it.project.clone()),
            file: self.file(),
            suite: added.map(|it| it.suite.clone()).unwrap_or_default(),
            name: self.test_name.clone(),
            attempts: added.map_or(1, |it| it.attempts),
            ..Case::default()
        }
    }

    fn into_assertion(self) -> Assertion {
        let (kind, matcher) = self.names();
        let (kind, matcher) = (kind.to_owned(), matcher.to_owned());
        let score = self.score.filter(|_| self.result != Outcome::Inconclusive);
        let usage = self.usage();
        let added = self.adjudge.unwrap_or_default();
        // For a check with no such argument, the format repeats the threshold here.
        let is_bound =
            |text: &String| text.starts_with("score >= ") || text.starts_with("score < ");
        let expected = self.expected_value.filter(|text| !is_bound(text));
        let given = [
            ("context", self.context_text),
            (expected_argument(&kind), expected),
        ];
        let arguments = given.into_iter();
        let arguments = arguments.filter_map(|(name, text)| Some((name.into(), text?.into())));
        let error = added
            .error
            .map(|code| Problem::new(Some(code), self.reasoning.clone()));
        let cost_usd = self.judge_cost_usd;
        let spent = (usage.filter(|_| error.is_some())).map(|usage| Spent { usage, cost_usd });
        let verdict = error.is_none().then(|| Verdict {
            pass: self.result != Outcome::Fail,
            outcome: self.result,
            negated: added.negated,
            score,
            reasoning: self.reasoning,
            threshold: added.max_edits.unwrap_or(self.threshold),
            threshold_source: self.threshold_source.unwrap_or_else(|| "unknown".into()),
            judge: self.judge_model,
            findings: added.findings.into_iter().map(finding).collect(),
            edits: added.edits,
            latency_ms: self.judge_latency_ms,
            usage,
            cost_usd,
            fallback_used: self.fallback_used,
            failure_reason: self.failure_reason,
            backoff_ms: self.judge_backoff_ms.unwrap_or_default() as u32,
            input_truncated: self.input_truncated.unwrap_or_default(),
            cached: added.cached,
            no_claims: added.no_claims,
            votes: added.votes,
            ..Verdict::default()
        });
        Assertion {
            matcher,
            kind,
            negated: added.negated,
            spent,
            output: Some(self.input_text),
            arguments: arguments.collect::<Map<_, _>>(),
            verdict,
            error,
            reply: Vec::new(),
        }
    }
}

/// The format has no place for where the evidence stands, so its line is 0.
fn finding(sent: AddedFinding) -> Finding {
    let evidence = sent.evidence.map(|quote| Citation {
        quote,
        ..Citation::default()
    });
    Finding {
        turn: None,
        kind: sent.kind,
        quote: sent.quote,
        start: sent.start,
        end: sent.end,
        pass: false,
        score: sent.score,
        evidence,
        reason: sent.reason,
    }
}
