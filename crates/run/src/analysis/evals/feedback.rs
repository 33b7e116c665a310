//! Reads what an evaluator returned, or a test logged, as feedback.
//!
//! A result may have no score, and then counts in no mean. A score that is not a number is an
//! error, never a zero.

use adjudge_verdict::{options, printable};
use serde::Deserialize;
use serde_json::{Map, Value};

use crate::record::{Feedback, FeedbackScore, Verdict};
use adjudge_verdict::{Error, Result};

const DIRECTION: &str = "lowerIsBetter";
const SHAPES: &str = "Return a number, a boolean, { key, score } or an array of those.";

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Plain {
    key: Option<String>,
    comment: Option<String>,
    lower_is_better: Option<bool>,
}

/// `name` is the key of a result that has none. With `renames`, it replaces a lone result's own.
pub fn from_evaluator(result: Value, name: &str, renames: bool) -> Result<Vec<Feedback>> {
    let results = match result {
        Value::Object(mut batch) if batch.get("results").is_some_and(Value::is_array) => {
            match batch.remove("results") {
                Some(Value::Array(results)) => results,
                _ => Vec::new(),
            }
        }
        result => vec![result],
    };
    let renames = renames && results.len() == 1;
    let read = |result| match read_result(result, name) {
        Ok(feedback) if renames => Ok(Feedback {
            key: name.to_owned(),
            ..feedback
        }),
        Ok(feedback) => Ok(feedback),
        Err(problem) => Err(invalid(&format!("The evaluator `{name}`"), &problem)),
    };
    results.into_iter().map(read).collect()
}

/// The argument of `logFeedback`, which has no name to fall back on.
pub fn from_test(feedback: Value) -> Result<Feedback> {
    let read = match feedback {
        Value::Object(fields) => read_fields(fields, ""),
        _ => Ok(Feedback::default()),
    };
    match read {
        Ok(feedback) if !feedback.key.is_empty() => Ok(feedback),
        Ok(_) => Err(invalid(
            "logFeedback",
            "it needs a key, as in { key: \"accuracy\", score: 1 }.",
        )),
        Err(problem) => Err(invalid("logFeedback", &problem)),
    }
}

fn invalid(source: &str, problem: &str) -> Error {
    Error::invalid(printable(&format!("{source}: {problem}")))
}

fn read_result(result: Value, name: &str) -> Result<Feedback, String> {
    const FIELDS: [&str; 7] = ["key", "name", "score", "value", "comment", "pass", "passed"];
    match result {
        Value::Object(fields) if fields.contains_key("thresholdSource") => {
            options::read("", Value::Object(fields)).map(|verdict| of_verdict(verdict, name))
        }
        Value::Object(fields) if FIELDS.iter().any(|name| fields.contains_key(*name)) => {
            read_fields(fields, name)
        }
        Value::Object(_) => Err(format!("its result has no `score` or `value`. {SHAPES}")),
        score => Ok(Feedback {
            key: name.to_owned(),
            score: read_score(score).map_err(|got| format!("it returned {got}. {SHAPES}"))?,
            ..Feedback::default()
        }),
    }
}

fn of_verdict(verdict: Verdict, name: &str) -> Feedback {
    Feedback {
        key: format!("{}{name}", if verdict.negated { "not." } else { "" }),
        score: verdict.score.map(FeedbackScore::Number),
        comment: Some(verdict.reasoning.clone()),
        verdict: Some(verdict),
        ..Feedback::default()
    }
}

fn read_fields(mut fields: Map<String, Value>, name: &str) -> Result<Feedback, String> {
    let ruling = ruling(&fields)?;
    // Kept as a detail, a slip would turn every gate round without a word.
    if let Some((name, _)) = fields.iter().find(|(name, value)| is_slip(name, value)) {
        return Err(format!(
            "unknown field `{name}`. Did you mean `{DIRECTION}`?"
        ));
    }
    let mut take = |name: &str| fields.shift_remove(name).filter(|value| !value.is_null());
    // autoevals calls the key `name`.
    let key = take("key").or_else(|| take("name"));
    let (comment, direction) = (take("comment"), take(DIRECTION));
    let plain = serde_json::json!({ "key": key, "comment": comment, DIRECTION: direction });
    let Plain {
        key,
        comment,
        lower_is_better,
    } = options::read("", plain)?;
    let score = read_score(take("score").unwrap_or_default()).map_err(|got| {
        format!("`score` must be a finite number or a boolean, got {got}. A label goes in `value`.")
    })?;
    Ok(Feedback {
        key: (key.filter(|key| !key.is_empty())).unwrap_or_else(|| name.to_owned()),
        score: score.or(ruling.map(FeedbackScore::Boolean)),
        lower_is_better,
        comment,
        value: take("value"),
        correction: take("correction"),
        details: (!fields.is_empty()).then_some(fields),
        ..Feedback::default()
    })
}

fn is_slip(name: &str, value: &Value) -> bool {
    let is_near = name.len() > 9 && options::nearest(name, &[DIRECTION]).is_some();
    let says_the_default = name.starts_with("higher") && *value == true;
    is_near && name != DIRECTION && value.is_boolean() && !says_the_default
}

/// Whether the evaluator itself says that the output passes, as promptfoo's graders do.
pub fn ruling(fields: &Map<String, Value>) -> Result<Option<bool>, String> {
    let given = ["pass", "passed"]
        .into_iter()
        .filter_map(|name| fields.get(name));
    match given.into_iter().find(|value| !value.is_null()) {
        // A count of what passed is a detail like any other.
        Some(Value::Number(_)) if !fields.contains_key("pass") => Ok(None),
        Some(value) => value
            .as_bool()
            .map(Some)
            .ok_or_else(|| "`pass` must be true or false.".to_owned()),
        None => Ok(None),
    }
}

/// Two verdicts under one key would be averaged, and a good one would hide a bad one.
pub fn require_own_keys(by_evaluator: &[Vec<Feedback>]) -> Result<()> {
    let mut owners = std::collections::BTreeMap::new();
    for (evaluator, feedback) in by_evaluator.iter().enumerate() {
        for each in feedback {
            let (owner, first) = *owners.entry(&each.key).or_insert((evaluator, each));
            if owner != evaluator && (first.verdict.is_some() || each.verdict.is_some()) {
                return Err(Error::invalid(printable(&format!(
                    "Two evaluators have the key `{}`, so their scores would be averaged. Give each \
                     its own, as in asEvaluator.named(\"brief\").toSatisfyRubric(...), or with \
                     wrapEvaluator(evaluator, {{ key }}).",
                    each.key
                ))));
            }
        }
    }
    Ok(())
}

/// The error says what the value was, without quoting text that may be private.
fn read_score(score: Value) -> Result<Option<FeedbackScore>, String> {
    match score {
        Value::Null => Ok(None),
        Value::Bool(holds) => Ok(Some(FeedbackScore::Boolean(holds))),
        Value::Number(number) => Ok(number.as_f64().map(FeedbackScore::Number)),
        // JSON has no such numbers, so they arrive as text.
        Value::String(text) if ["NaN", "Infinity", "-Infinity"].contains(&&*text) => Err(text),
        Value::String(_) => Err("a string".into()),
        Value::Array(_) => Err("an array".into()),
        Value::Object(_) => Err("an object".into()),
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn read(result: Value, renames: bool) -> Value {
        match from_evaluator(result, "own", renames) {
            Ok(feedback) => json!(feedback),
            Err(error) => json!(error.message),
        }
    }

    #[test]
    fn every_shape_is_read() {
        for (result, feedback) in [
            (json!(0), json!([{ "key": "own", "score": 0.0 }])),
            (json!(false), json!([{ "key": "own", "score": false }])),
            (json!(null), json!([{ "key": "own" }])),
            (
                json!({ "name": "Exact", "score": null, "metadata": { "a": 1 } }),
                json!([{ "key": "Exact", "details": { "metadata": { "a": 1 } } }]),
            ),
            (
                json!({ "results": [{ "key": "ms", "score": 250 }, { "value": "x" }] }),
                json!([{ "key": "ms", "score": 250.0 }, { "key": "own", "value": "x" }]),
            ),
        ] {
            assert_eq!(read(result, false), feedback);
        }
        assert_eq!(read(json!({ "key": "a" }), true), json!([{ "key": "own" }]));
    }

    #[test]
    fn a_score_is_low_in_its_own_direction() {
        let turned =
            |score: Value| json!({ "key": "toxic", "score": score, "lowerIsBetter": true });
        for (feedback, is_lower_better, is_low) in [
            (turned(json!(0.3)), true, false),
            (turned(json!(0.31)), true, true),
            (turned(json!(250)), true, false),
            (turned(json!(true)), true, true),
            (turned(json!(false)), true, false),
            (
                json!({ "key": "toxic", "pass": true, "lowerIsBetter": true }),
                true,
                false,
            ),
            (
                json!({ "key": "costUsd", "score": 0.5, "lowerIsBetter": true }),
                true,
                false,
            ),
            (json!({ "key": "cost", "score": 0.00004 }), true, false),
            (
                json!({ "key": "cost", "score": 0.1, "lowerIsBetter": false }),
                false,
                true,
            ),
            (json!({ "key": "latency", "score": false }), false, true),
            (
                json!({ "key": "latency", "score": 0, "pass": false }),
                false,
                true,
            ),
        ] {
            let read = from_test(feedback.clone()).unwrap();
            assert_eq!(
                (read.is_lower_better(), read.is_low()),
                (is_lower_better, is_low),
                "{feedback}"
            );
        }
    }

    #[test]
    fn what_is_no_score_is_refused() {
        for (result, words) in [
            (json!("NaN"), "it returned NaN"),
            (json!({ "score": "0.8" }), "got a string"),
            (json!({ "ok": true }), "no `score`"),
            (json!({ "pass": "no", "score": 1 }), "`pass` must be"),
            (
                json!({ "score": 1, "lowerIsBetter": "yes" }),
                "`lowerIsBetter`",
            ),
            (
                json!({ "score": 1, "lower_is_better": true }),
                "Did you mean",
            ),
            (json!({ "key": 1, "score": 1 }), "`key`"),
        ] {
            let message = read(result, false);
            assert!(message.as_str().unwrap().contains(words), "{message}");
        }
        assert!(from_test(json!({ "score": 1 })).is_err());
    }
}
