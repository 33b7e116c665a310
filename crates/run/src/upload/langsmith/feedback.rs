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

/// LangSmith refuses a score with more than four decimals, or five digits before them. One that
/// this would lose, such as the cost of a short call, also goes as the value, which has no limit.
fn score_and_value(feedback: &Feedback) -> (Option<Value>, Option<Value>) {
    let (score, exact) = match feedback.counted_score().and(feedback.score) {
        Some(FeedbackScore::Number(score)) => {
            let rounded = Some((score * 1e4).round() / 1e4).filter(|it| it.abs() < 1e5);
            let is_lost = rounded
                .is_none_or(|it| it != score && score.abs() < 0.01 && feedback.verdict.is_none());
            (rounded.map(Value::from), is_lost.then(|| score.into()))
        }
        score => (score.map(|it| json!(it)), None),
    };
    (score, feedback.value.clone().or(exact))
}

fn source(feedback: &Feedback, details: &Value) -> Value {
    let info = details["evaluatorInfo"].as_object();
    let mut metadata = info.cloned().unwrap_or_default();
    if let Some(run_id) = details["sourceRunId"].as_str() {
        metadata.insert("__run".to_owned(), json!({ "run_id": run_id }));
    }
    // LangSmith's own setting is for a whole workspace, which a test run should not change.
    if feedback.lower_is_better == Some(true) {
        metadata.insert("lower_is_better".to_owned(), true.into());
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
        let (score, value) = score_and_value(&feedback);
        let fields = without_nulls(json!({
            "id": ids::named(&format!("{} {index}", root["id"])),
            "run_id": target.or(root["id"].as_str()),
            "trace_id": target.is_none().then_some(&root["id"]),
            "session_id": experiment_id,
            "start_time": target.is_none().then_some(&root["start_time"]),
            "key": feedback.key,
            "score": score,
            "value": value,
            "comment": feedback.comment,
            "correction": feedback.correction,
            "feedback_source": source(&feedback, &details),
            // LangSmith's SDK sends this one field in camel case.
            "feedbackConfig": details["feedbackConfig"],
        }));
        Value::from(fields).to_string()
    };
    let assertions = sample.assertions.iter().filter_map(of_assertion);
    let all = sample.feedback.iter().cloned().chain(assertions);
    let all = all.chain([pass(sample, passed)]);
    all.enumerate().map(body).collect()
}
