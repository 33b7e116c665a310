//! Turns a finished test into runs: one for each sample, with its traced steps as children.
//!
//! The runner has the last word on whether a test passed, since a soft failure, a timeout or a
//! hook can fail it after its body has returned.

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};
use tsify::Tsify;

use super::switches::Hidden;
use super::{as_object, feedback, without_nulls};
use crate::record::{Sample, SampleStatus};

const BATCH_RUNS: usize = 100;
/// Well under LangSmith's 24 MiB, so that a slow link sends a batch within a request's time.
const BATCH_BYTES: usize = 4 << 20;

/// The last attempt at a test.
#[derive(Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct FinishedTest {
    pub example_id: String,
    pub failed: bool,
    /// What the runner reported.
    #[serde(default)]
    pub error: Option<String>,
    pub traces: Vec<Trace>,
}

/// One sample, and the runs that it is made of.
#[derive(Debug, Deserialize)]
pub struct Trace {
    pub sample: Sample,
    pub root: Map<String, Value>,
    pub steps: Vec<Map<String, Value>>,
}

#[derive(Debug, Deserialize)]
pub struct Experiment {
    pub id: String,
    pub name: String,
}

#[derive(Debug, Default, Serialize, Tsify)]
pub struct Upload {
    /// Request bodies for `/runs/batch`.
    pub batches: Vec<String>,
    /// Request bodies for `/feedback`.
    pub feedback: Vec<String>,
}

impl FinishedTest {
    /// Why `sample` counts as failed, if it does.
    fn failure(&self, sample: &Sample, any_sample_failed: bool) -> Option<String> {
        let own = sample.error.as_ref().map(|error| error.message.clone());
        let reason = match self.traces.len() {
            1 => self.failed.then(|| self.error.clone().or(own)),
            _ if sample.status == SampleStatus::Failed => Some(own.or(self.error.clone())),
            _ => (self.failed && !any_sample_failed).then(|| self.error.clone()),
        };
        reason.map(|message| message.unwrap_or_else(|| "The test failed.".to_owned()))
    }
}

fn root_run(trace: &Trace, example_id: &str, failure: Option<&str>, hidden: Hidden) -> Value {
    let Sample {
        output, outputs, ..
    } = &trace.sample;
    let last = output.as_ref().or(outputs.last());
    let mut run = json!(trace.root);
    run["reference_example_id"] = json!(example_id);
    run["inputs"] = as_object(trace.root.get("inputs"), "input");
    run["outputs"] = as_object(last, "result");
    run["error"] = json!(failure);
    let has_others = outputs.len() > 1 || outputs.first().is_some_and(|one| Some(one) != last);
    let metadata = run.pointer_mut("/extra/metadata");
    if let Some(Value::Object(metadata)) = metadata.filter(|_| has_others && !hidden.outputs) {
        metadata.insert("logged_outputs".to_owned(), json!(outputs));
    }
    run
}

/// A step that its test outlived would show as running for ever.
fn step_run(step: &Map<String, Value>, root: &Value) -> Value {
    let mut run = json!(step);
    if run["end_time"].is_null() {
        run["end_time"] = root["end_time"].clone();
        run["error"] = json!("The step had not finished when its test was uploaded.");
    }
    run
}

fn publish(mut run: Value, project: &str, hidden: Hidden) -> String {
    run["session_name"] = json!(project);
    for (hide, field) in [
        (hidden.inputs, "/inputs"),
        (hidden.outputs, "/outputs"),
        (hidden.metadata, "/extra/metadata"),
    ] {
        if let Some(value) = run.pointer_mut(field).filter(|_| hide) {
            *value = json!({});
        }
    }
    // A streamed step keeps its tokens in its events.
    if hidden.outputs {
        run["events"] = Value::Null;
    }
    Value::from(without_nulls(run)).to_string()
}

fn batches(runs: &[String]) -> Vec<String> {
    let mut groups: Vec<Vec<&str>> = Vec::new();
    let mut bytes = 0;
    for run in runs {
        bytes += run.len();
        match groups.last_mut() {
            Some(group) if group.len() < BATCH_RUNS && bytes <= BATCH_BYTES => group.push(run),
            _ => {
                groups.push(vec![run]);
                bytes = run.len();
            }
        }
    }
    let body = |group: &Vec<&str>| format!(r#"{{"post":[{}],"patch":[]}}"#, group.join(","));
    groups.iter().map(body).collect()
}

pub fn upload(tests: &[FinishedTest], experiment: &Experiment, hidden: Hidden) -> Upload {
    let (mut runs, mut feedback) = (Vec::new(), Vec::new());
    for test in tests {
        let failed = |trace: &Trace| trace.sample.status == SampleStatus::Failed;
        let any_sample_failed = test.traces.iter().any(failed);
        for trace in &test.traces {
            let failure = test.failure(&trace.sample, any_sample_failed);
            let root = root_run(trace, &test.example_id, failure.as_deref(), hidden);
            let (sample, passed) = (&trace.sample, failure.is_none());
            feedback.extend(feedback::of(sample, passed, &root, &experiment.id));
            let steps: Vec<_> = trace.steps.iter().map(|s| step_run(s, &root)).collect();
            let all = [root].into_iter().chain(steps);
            runs.extend(all.map(|run| publish(run, &experiment.name, hidden)));
        }
    }
    let batches = batches(&runs);
    Upload { batches, feedback }
}

/// Request bodies for steps that belong to no sample, under a run that stands for their test.
pub fn loose(
    root: Map<String, Value>,
    steps: &[Map<String, Value>],
    project: &str,
    hidden: Hidden,
) -> Vec<String> {
    let root = Value::Object(root);
    let steps: Vec<_> = steps.iter().map(|step| step_run(step, &root)).collect();
    let all = [root].into_iter().chain(steps);
    batches(
        &all.map(|run| publish(run, project, hidden))
            .collect::<Vec<_>>(),
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn batches_keep_every_run_within_both_limits() {
        let sizes = |runs: Vec<String>| -> Vec<usize> {
            let parse = |body: &String| serde_json::from_str::<Value>(body).unwrap();
            let count = |body| parse(body)["post"].as_array().unwrap().len();
            batches(&runs).iter().map(count).collect()
        };
        assert_eq!(sizes(vec!["{}".to_owned(); 250]), [100, 100, 50]);
        let large = json!("x".repeat(BATCH_BYTES * 2 / 5)).to_string();
        assert_eq!(sizes(vec![large; 5]), [2, 2, 1]);
    }
}
