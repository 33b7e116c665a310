//! The ingest payload as it is read. Unknown fields are dropped, as the format only ever adds.
//!
//! An [`Evaluation`] is also what the database holds, so its fields are a stored format.

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::validate::timestamp;
use crate::analysis::summary::counted;
use crate::record::{
    Ci, Git, Outcome, Problem, Run, RunError, Runner, Shard, ShardGroup, Status, VERSION,
};

#[derive(Debug, Deserialize)]
pub struct Payload {
    pub project_slug: String,
    pub run_id: String,
    pub batch_id: Option<String>,
    pub run: RunFields,
    pub evaluations: Vec<Evaluation>,
}

#[derive(Debug, Deserialize)]
#[serde(expecting = "an object with started_at")]
pub struct RunFields {
    pub started_at: String,
    pub finished_at: Option<String>,
    pub ci_provider: Option<String>,
    pub ci_run_url: Option<String>,
    pub branch: Option<String>,
    pub commit_sha: Option<String>,
    pub metadata: Option<Map<String, Value>>,
    #[serde(default)]
    pub adjudge: AddedToRun,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub struct AddedToRun {
    pub runner: Option<Runner>,
    pub shard: Option<Shard>,
    pub group: Option<ShardGroup>,
    pub interrupted: bool,
    /// The number in all of its batches.
    pub evaluations: Option<u32>,
    /// Failed tests that made no check, and errors outside tests.
    pub other_failures: usize,
}

#[derive(Debug, Serialize, Deserialize)]
#[serde(expecting = "an evaluation")]
pub struct Evaluation {
    pub assertion_type: String,
    pub test_name: String,
    pub test_file: Option<String>,
    pub input_text: String,
    pub context_text: Option<String>,
    pub expected_value: Option<String>,
    pub result: Outcome,
    pub score: Option<f64>,
    pub reasoning: String,
    pub judge_model: String,
    pub judge_latency_ms: u32,
    pub judge_input_tokens: Option<u32>,
    pub judge_output_tokens: Option<u32>,
    pub judge_cost_usd: Option<f64>,
    pub fallback_used: bool,
    pub threshold: f64,
    pub threshold_source: Option<String>,
    pub input_truncated: Option<bool>,
    pub judge_backoff_ms: Option<f64>,
    pub failure_reason: Option<String>,
    /// Only our own reporter sends it.
    pub adjudge: Option<Added>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Added {
    pub kind: String,
    pub matcher: String,
    pub negated: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub lower_is_better: Option<bool>,
    pub test_id: String,
    pub test_status: Option<Status>,
    pub project: Option<String>,
    pub suite: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub variant: Option<String>,
    pub sample: u32,
    pub attempts: u32,
    pub cached: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub no_claims: Option<bool>,
    pub votes: Option<Vec<f64>>,
    pub edits: Option<u32>,
    pub max_edits: Option<f64>,
    pub findings: Vec<AddedFinding>,
    /// The code of an error, which travels as an inconclusive.
    pub error: Option<String>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct AddedFinding {
    pub kind: String,
    pub quote: String,
    pub start: u32,
    pub end: u32,
    pub score: f64,
    pub reason: String,
    pub evidence: Option<String>,
}

impl Payload {
    /// Its run as a record with no cases.
    pub fn head(&self) -> Run {
        let (run, added) = (&self.run, &self.run.adjudge);
        let unnamed = || Runner {
            name: "LLMAssert format".into(),
            version: String::new(),
        };
        let unsent = (added.other_failures > 0).then(|| {
            let failures = counted(added.other_failures, "failure");
            let message = format!("The run had {failures} with no check. Its record says more.");
            RunError {
                problem: Problem::new(None, message),
                ..RunError::default()
            }
        });
        Run {
            version: VERSION,
            id: self.run_id.to_ascii_lowercase(),
            started_at: timestamp(&run.started_at).unwrap_or_default(),
            finished_at: (run.finished_at.as_deref().and_then(timestamp)).unwrap_or_default(),
            runner: added.runner.clone().unwrap_or_else(unnamed),
            shard: added.shard,
            group: added.group.clone(),
            interrupted: added.interrupted,
            ci: (run.ci_provider.as_ref().or(run.ci_run_url.as_ref())).map(|_| Ci {
                provider: run.ci_provider.as_deref().unwrap_or("unknown").into(),
                url: run.ci_run_url.clone(),
            }),
            git: Some(Git {
                commit: run.commit_sha.clone(),
                branch: run.branch.clone(),
                ..Git::default()
            }),
            metadata: run.metadata.clone().unwrap_or_default(),
            errors: unsent.into_iter().collect(),
            ..Run::default()
        }
    }
}

impl Evaluation {
    /// Every text that a test or a judge wrote. The output is first, to number the placeholders.
    pub fn texts(&mut self) -> Vec<&mut String> {
        let mut texts = vec![&mut self.input_text, &mut self.reasoning];
        texts.extend([&mut self.test_name, &mut self.judge_model]);
        texts.extend(&mut self.test_file);
        texts.extend(&mut self.context_text);
        texts.extend(&mut self.expected_value);
        if let Some(added) = &mut self.adjudge {
            texts.extend([&mut added.kind, &mut added.matcher]);
            texts.extend(added.project.iter_mut().chain(&mut added.suite));
            texts.extend(added.error.iter_mut().chain(&mut added.variant));
            for finding in &mut added.findings {
                texts.extend([&mut finding.kind, &mut finding.quote, &mut finding.reason]);
                texts.extend(&mut finding.evidence);
            }
        }
        texts
    }

    /// The same for a test in every run. LLMAssert sends no id, and a path that differs from one
    /// checkout to the next, so only the file's name and folder count.
    pub fn test_identity(&self) -> String {
        match self.adjudge.as_ref().filter(|it| !it.test_id.is_empty()) {
            Some(added) => added.test_id.clone(),
            None => format!("{}\n{}", self.file(), self.test_name),
        }
    }

    pub fn file(&self) -> String {
        let path = self.test_file.as_deref().unwrap_or_default();
        let path = path.replace('\\', "/");
        let is_absolute = path.starts_with('/') || path.get(1..3) == Some(":/");
        match path.rsplitn(3, '/').collect::<Vec<_>>()[..] {
            [name, folder, _] if is_absolute => format!("{folder}/{name}"),
            _ => path,
        }
    }
}
