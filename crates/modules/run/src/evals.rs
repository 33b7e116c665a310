//! The exports that a worker calls while an eval runs.

use serde_json::Value;
use wasm_bindgen::prelude::*;

use adjudge_bridge::{from_js, respond};
use adjudge_run::analysis::evals::{assertion, feedback, gates, limits, options};
use adjudge_run::record::{Feedback, PassRate, Sample};
use adjudge_verdict::{Error, Result};

#[wasm_bindgen(js_name = readEvaluation, unchecked_return_type = "Feedback[]")]
pub fn read_evaluation(result: JsValue, name: &str, renames: bool) -> Result<JsValue, JsValue> {
    respond(from_js(result).and_then(|result| feedback::from_evaluator(result, name, renames)))
}

#[wasm_bindgen(js_name = readFeedback, unchecked_return_type = "Feedback")]
pub fn read_feedback(logged: JsValue) -> Result<JsValue, JsValue> {
    respond(from_js(logged).and_then(feedback::from_test))
}

#[wasm_bindgen(js_name = requireOwnKeys)]
pub fn require_own_keys(by_evaluator: JsValue) -> Result<(), JsValue> {
    let require = |all: Vec<Vec<Feedback>>| feedback::require_own_keys(&all);
    respond(from_js(by_evaluator).and_then(require)).map(drop)
}

/// Decides a bare `evaluatedBy`.
#[wasm_bindgen(js_name = judgeFeedback, unchecked_return_type = "FeedbackJudgement")]
pub fn judge_feedback(all: JsValue, options: JsValue, negated: bool) -> Result<JsValue, JsValue> {
    let judge = |all: Vec<Feedback>| assertion::judge(&all, from_js(options)?, negated);
    respond(from_js(all).and_then(judge))
}

#[wasm_bindgen(js_name = refusedOutage, unchecked_return_type = "string | null")]
pub fn refused_outage(all: JsValue) -> Result<JsValue, JsValue> {
    respond(from_js(all).map(|all: Vec<Feedback>| assertion::refused_outage(&all)))
}

#[wasm_bindgen(js_name = scoresToChain, unchecked_return_type = "(number | boolean)[]")]
pub fn scores_to_chain(all: JsValue) -> Result<JsValue, JsValue> {
    respond(from_js(all).and_then(|all: Vec<Feedback>| {
        let scores = assertion::scores(&all)?.into_iter();
        Ok(scores.map(|(_, score)| score).collect::<Vec<_>>())
    }))
}

#[wasm_bindgen(js_name = judgePassRate, unchecked_return_type = "RateDecision")]
pub fn judge_pass_rate(
    #[wasm_bindgen(unchecked_param_type = "PassRate")] counts: JsValue,
) -> Result<JsValue, JsValue> {
    respond(from_js(counts).map(|counts: PassRate| counts.decide()))
}

/// `tests` holds each test's samples as JSON, which crosses faster than objects do.
#[wasm_bindgen(js_name = checkGates, unchecked_return_type = "Shortfall")]
pub fn check_gates(
    options: JsValue,
    tests: Vec<String>,
    filtered: bool,
    all_failed: bool,
) -> Result<JsValue, JsValue> {
    let parse = |json: String| serde_json::from_str(&json);
    let tests: serde_json::Result<Vec<Vec<Sample>>> = tests.into_iter().map(parse).collect();
    let tests = tests.map_err(|error| Error::invalid(error.to_string()));
    respond(tests.and_then(|tests| {
        let gates = limits::read_gates(&from_js(options)?).map_err(Error::invalid)?;
        Ok(gates::check(&gates, tests, filtered, all_failed))
    }))
}

#[wasm_bindgen(js_name = checkOptions)]
pub fn check_options(is_suite: bool, names: Vec<String>, numbers: JsValue) -> Result<(), JsValue> {
    let check = |numbers: Value| options::check(is_suite, &names, numbers);
    respond(from_js(numbers).and_then(check)).map(drop)
}

#[wasm_bindgen(js_name = checkEvaluatorOptions)]
pub fn check_evaluator_options(given: JsValue) -> Result<(), JsValue> {
    respond(from_js(given).and_then(options::check_evaluator)).map(drop)
}
