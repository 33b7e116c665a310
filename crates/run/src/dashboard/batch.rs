//! Turns an accepted payload into rows: redacted, without what is stored already, and tallied.
//!
//! Our reporter says where in its run each evaluation stands. That place, and not the batch, is
//! what is stored once, so a file replayed after the upload, or a batch resent in halves, adds
//! nothing twice. Without it, two equal evaluations may both be real, so both are kept.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use serde::Serialize;
use serde_json::Value;
use tsify::Tsify;

use super::Tally;
use super::evaluation::Standing;
use super::validate::{self, Issue};
use super::wire::{Evaluation, Payload};
use crate::record::{Runner, Shard};
use crate::upload::ingest::fit;
use adjudge_verdict::{Error, Result};

/// Hides keys and personal data in the texts. The hints are only read, for cues.
pub type Redact<'a> = &'a dyn Fn(Vec<String>, Vec<String>) -> Result<Vec<String>>;

pub struct Batch(Payload);

/// Stored as JSON.
#[derive(Debug, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
#[tsify(missing_as_null)]
pub struct RunInfo {
    pub id: String,
    pub started_at: String,
    pub finished_at: Option<String>,
    /// Empty if there is none.
    pub branch: String,
    pub commit: Option<String>,
    pub ci_provider: Option<String>,
    /// Always http or https, so it is safe as a link.
    pub ci_url: Option<String>,
    pub runner: Option<Runner>,
    pub shard: Option<Shard>,
    pub interrupted: bool,
    pub metadata: Vec<(String, String)>,
}

#[derive(Debug, Serialize, Tsify)]
pub struct Rows {
    pub run: RunInfo,
    /// The day on which the run started, in UTC.
    pub day: String,
    pub tests: Vec<TestRows>,
    /// Each kind of check and its tally. The kind "" is all of them.
    pub tallies: Vec<(String, String)>,
    pub count: usize,
}

#[derive(Debug, Serialize, Tsify)]
pub struct TestRows {
    /// Not redacted: store only its hash.
    pub identity: String,
    pub title: String,
    pub standing: u8,
    pub evaluations: Vec<EvaluationRow>,
}

#[derive(Debug, Serialize, Tsify)]
#[tsify(missing_as_null)]
pub struct EvaluationRow {
    pub position: Option<u32>,
    pub standing: u8,
    pub json: String,
}

impl Batch {
    pub fn read(json: &str) -> Result<Self, Vec<Issue>> {
        validate::read(json).map(Self)
    }

    pub fn project_slug(&self) -> &str {
        &self.0.project_slug
    }

    pub fn run_id(&self) -> String {
        self.0.run_id.to_ascii_lowercase()
    }

    pub fn count(&self) -> usize {
        self.0.evaluations.len()
    }

    pub fn positions(&self) -> Option<Range<u32>> {
        validate::first_position(&self.0).map(|first| first..first + self.count() as u32)
    }

    /// Empties the batch. `stored` are those of [`Self::positions`] that the run has already.
    pub fn rows(&mut self, stored: &BTreeSet<u32>, redact: Redact) -> Result<Rows> {
        let run = self.run_info(redact)?;
        let mut positions = self.positions();
        let (mut tests, mut places) = (Vec::<TestRows>::new(), BTreeMap::new());
        let mut tallies = BTreeMap::<String, Tally>::new();
        for mut evaluation in std::mem::take(&mut self.0.evaluations) {
            let position = positions.as_mut().and_then(Range::next);
            if position.is_some_and(|it| stored.contains(&it)) {
                continue;
            }
            let identity = evaluation.test_identity();
            redact_evaluation(&mut evaluation, redact)?;
            let tally = Tally::of(&evaluation);
            tallies.entry(evaluation.key()).or_default().add(&tally);
            let overall = if evaluation.is_negated() {
                tally.without_scores()
            } else {
                tally
            };
            tallies.entry(String::new()).or_default().add(&overall);

            let place = *places.entry(identity.clone()).or_insert_with(|| {
                let (title, standing) = (evaluation.title(), Standing::Passed as u8);
                tests.push(TestRows {
                    identity,
                    title,
                    standing,
                    evaluations: Vec::new(),
                });
                tests.len() - 1
            });
            let test = &mut tests[place];
            test.standing = test.standing.min(evaluation.test_standing() as u8);
            let (standing, json) = (evaluation.standing() as u8, fit::json(&evaluation));
            test.evaluations.push(EvaluationRow {
                position,
                standing,
                json,
            });
        }
        Ok(Rows {
            day: run.started_at.chars().take(10).collect(),
            run,
            count: tests.iter().map(|test| test.evaluations.len()).sum(),
            tests,
            tallies: (tallies
                .into_iter()
                .map(|(kind, tally)| (kind, tally.json())))
            .collect(),
        })
    }

    fn run_info(&self, redact: Redact) -> Result<RunInfo> {
        let run = &self.0.run;
        let as_text = |value: &Value| value.as_str().map_or_else(|| value.to_string(), Into::into);
        let metadata = run.metadata.iter().flatten();
        let mut info = RunInfo {
            id: self.run_id(),
            started_at: validate::timestamp(&run.started_at).unwrap_or_default(),
            finished_at: run.finished_at.as_deref().and_then(validate::timestamp),
            branch: run.branch.clone().unwrap_or_default(),
            commit: run.commit_sha.clone(),
            ci_provider: run.ci_provider.clone(),
            ci_url: run.ci_run_url.as_deref().and_then(web_address),
            runner: run.adjudge.runner.clone(),
            shard: run.adjudge.shard,
            interrupted: run.adjudge.interrupted,
            metadata: metadata
                .map(|(name, it)| (name.clone(), as_text(it)))
                .collect(),
        };
        let hints = info
            .metadata
            .iter()
            .map(|(name, it)| format!("{name}: {it}"))
            .collect();
        let mut texts = vec![&mut info.branch];
        // A hash is no secret, and might be taken for one.
        let is_hash = |text: &str| text.bytes().all(|it| it.is_ascii_hexdigit());
        texts.extend(info.commit.iter_mut().filter(|it| !is_hash(it)));
        texts.extend(&mut info.ci_provider);
        texts.extend(
            info.runner
                .iter_mut()
                .flat_map(|it| [&mut it.name, &mut it.version]),
        );
        texts.extend(info.metadata.iter_mut().flat_map(|(name, it)| [name, it]));
        replace(texts, hints, redact)?;
        Ok(info)
    }
}

fn redact_evaluation(evaluation: &mut Evaluation, redact: Redact) -> Result<()> {
    // The rest of an absolute path names a person's home, and the id may be made of the title.
    evaluation.test_file = Some(evaluation.file());
    evaluation
        .adjudge
        .iter_mut()
        .for_each(|it| it.test_id.clear());
    replace(evaluation.texts(), Vec::new(), redact)
}

fn replace(texts: Vec<&mut String>, hints: Vec<String>, redact: Redact) -> Result<()> {
    let redacted = redact(texts.iter().map(|text| (*text).clone()).collect(), hints)?;
    if redacted.len() != texts.len() {
        return Err(Error::invalid("Redaction lost a text."));
    }
    texts
        .into_iter()
        .zip(redacted)
        .for_each(|(text, hidden)| *text = hidden);
    Ok(())
}

/// `None` for any other scheme. Credentials and the query may be secret, so they are left out.
fn web_address(url: &str) -> Option<String> {
    let (scheme, rest) = url.split(['?', '#']).next()?.split_once("://")?;
    let (authority, path) = rest.split_once('/').unwrap_or((rest, ""));
    let host = authority.rsplit('@').next()?;
    (matches!(scheme, "http" | "https") && !host.is_empty())
        .then(|| format!("{scheme}://{host}/{path}"))
}
