//! A sample's feedback: what it logged, the scores of its assertions, and `pass`.
//!
//! Unscored is not zero, and not a pass: an inconclusive has a value in place of a score.

use serde_json::{Value, json};

use super::{ids, without_nulls};
use crate::record::{Assertion, Feedback, FeedbackScore, Outcome, Sample, SampleStatus};

fn inconclusive(is: bool) -> Option<Value> {
    is.then(|| json!("inconclusive"))
}

fn of_assertion(assertion: &Assertion) -> Option<Feedback> {
    let verdict = assertion.verdict.as_ref()?;
    let prefix = if assertion.negated { "not." } else { "" };
    Some(Feedback {
        key: format!("{prefix}{}", assertion.matcher),
        score: verdict.counted_score().map(FeedbackScore::Number),
        value: inconclusive(verdict.outcome == Outcome::Inconclusive),
        comment: Some(verdict.reasoning.clone()),
        ..Feedback::default()
    })
}

fn pass(sample: &Sample, passed: bool) -> Feedback {
    let unknown = passed && sample.status == SampleStatus::Inconclusive;
    Feedback {
        key: "pass".to_owned(),
        score: (!unknown).then_some(FeedbackScore::Boolean(passed)),
        value: inconclusive(unknown),
        ..Feedback::default()
    }
}

/// LangSmith refuses more than four decimals.
fn rounded(score: FeedbackScore) -> Value {
    match score {
        FeedbackScore::Boolean(holds) => json!(holds),
        FeedbackScore::Number(score) => json!((score * 1e4).round() / 1e4),
    }
}

fn source(details: &Value) -> Value {
    let info = details["evaluatorInfo"].as_object();
    let mut metadata = info.cloned().unwrap_or_default();
    if let Some(run_id) = details["sourceRunId"].as_str() {
        metadata.insert("__run".to_owned(), json!({ "run_id": run_id }));
    }
    let kind = details["feedbackSourceType"].as_str().unwrap_or("model");
    json!({ "type": kind, "metadata": metadata })
}

/// The request bodies, for the run `root`.
pub fn of(sample: &Sample, passed: bool, root: &Value, experiment_id: &str) -> Vec<String> {
    let body = |(index, feedback): (usize, Feedback)| {
        let details = json!(feedback.details);
        let target = details["targetRunId"]
            .as_str()
            .or(details["run_id"].as_str());
        let target = target.filter(|&id| root["id"] != id);
        without_nulls(json!({
            "id": ids::named(&format!("{} {index}", root["id"])),
            "run_id": target.or(root["id"].as_str()),
            "trace_id": target.is_none().then_some(&root["id"]),
            "session_id": experiment_id,
            "start_time": target.is_none().then_some(&root["start_time"]),
            "key": feedback.key,
            "score": feedback.counted_score().and(feedback.score).map(rounded),
            "value": feedback.value,
            "comment": feedback.comment,
            "correction": feedback.correction,
            "feedback_source": source(&details),
            // LangSmith's SDK sends this one field in camel case.
            "feedbackConfig": details["feedbackConfig"],
        }))
        .to_string()
    };
    let assertions = sample.assertions.iter().filter_map(of_assertion);
    let all = sample.feedback.iter().cloned().chain(assertions);
    let all = all.chain([pass(sample, passed)]);
    all.enumerate().map(body).collect()
}
