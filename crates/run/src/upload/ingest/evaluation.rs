//! Turns each assertion and score of a run into one evaluation of the wire format.
//!
//! The format has five types and no errors. Any other check goes as `fuzzy`, and an error as
//! `inconclusive`; the added field `adjudge` says what they really were.

use serde_json::{Map, Value, json};

use super::{
    EVALUATOR, FAILURE_REASONS, FEEDBACK, THRESHOLD_SOURCES, TYPES, expected_argument, fit, limits,
};
use crate::record::{
    Assertion, Case, Feedback, FeedbackScore, Finding, Outcome, Sample, SampleStatus, Verdict,
    of_variant,
};
use crate::upload::without_nulls;

/// Leaves room in a request for the run's own fields.
const MAX_BYTES: usize = 900_000;
const MAX_FINDINGS: usize = 20;
const MAX_SUITES: usize = 20;
/// Carries the direction of feedback that stands in as an assertion.
const DIRECTION: &str = "lowerIsBetter";

/// Each is JSON. Only a retried test's last attempt is in the record, so only that one counts.
pub fn of_case(case: &Case) -> Vec<String> {
    let mut all = Vec::new();
    for (index, sample) in case.samples.iter().enumerate() {
        let scores = sample.feedback.iter();
        let scores: Vec<_> = scores.filter_map(|it| as_assertion(it, sample)).collect();
        let assertions = sample.assertions.iter().chain(&scores);
        all.extend(assertions.map(|assertion| fitted(case, index, assertion)));
    }
    all
}

/// A label, or a number on another scale than 0 to 1, has no place in the format.
fn as_assertion(feedback: &Feedback, sample: &Sample) -> Option<Assertion> {
    let verdict = feedback.verdict.clone().or_else(|| {
        let score = feedback.score.filter(|_| feedback.is_share())?;
        // A number has no threshold of its own, so its test's result stands in.
        let pass = match score {
            FeedbackScore::Boolean(holds) => holds != feedback.is_lower_better(),
            FeedbackScore::Number(_) => sample.status != SampleStatus::Failed,
        };
        Some(Verdict {
            outcome: if pass { Outcome::Pass } else { Outcome::Fail },
            score: Some(score.get()),
            reasoning: feedback.comment.clone().unwrap_or_default(),
            judge: EVALUATOR.into(),
            ..Verdict::default()
        })
    })?;
    Some(Assertion {
        matcher: feedback.key.clone(),
        kind: FEEDBACK.into(),
        negated: verdict.negated,
        arguments: without_nulls(json!({ DIRECTION: feedback.lower_is_better })),
        output: (feedback.output.as_ref().or(sample.output.as_ref())).map(as_text),
        verdict: Some(verdict),
        ..Assertion::default()
    })
}

/// Texts within their own limits can still be too many bytes, as an escape takes six.
fn fitted(case: &Case, sample: usize, assertion: &Assertion) -> String {
    let whole = fit::json(&evaluation(case, sample, assertion, limits::TEXT));
    match whole.len() <= MAX_BYTES {
        true => whole,
        false => fit::json(&evaluation(case, sample, assertion, limits::TEXT / 2)),
    }
}

fn evaluation(case: &Case, sample: usize, assertion: &Assertion, limit: usize) -> Value {
    let unjudged = Verdict {
        outcome: Outcome::Inconclusive,
        reasoning: (assertion.error.iter().map(|it| it.message.as_str())).collect(),
        judge: "none".into(),
        ..Verdict::default()
    };
    let verdict = assertion.verdict.as_ref().unwrap_or(&unjudged);
    let argument = |name: &str| assertion.arguments.get(name).map(as_text);
    let output = assertion.output.as_deref().unwrap_or_default();
    let context = argument("context");
    let expected = argument(expected_argument(&assertion.kind));
    let is_cut = fit::exceeds(output, limit)
        || context.iter().any(|text| fit::exceeds(text, 2 * limit))
        || expected.iter().any(|text| fit::exceeds(text, limit));
    let max_edits = max_edits(assertion, verdict);
    let threshold = max_edits.map_or(verdict.threshold, |edits| {
        let lengths = expected.as_deref().into_iter().chain([output]);
        let longest = lengths.fold(1, |longest, text| text.chars().count().max(longest));
        1.0 - edits / longest as f64
    });
    let relation = if assertion.negated { "<" } else { ">=" };
    let expected =
        expected.or_else(|| (threshold > 0.0).then(|| format!("score {relation} {threshold}")));
    let wire_type = TYPES.iter().find(|(kind, _)| *kind == assertion.kind);
    let spent = verdict.spent().or(assertion.spent);
    let tokens = |count: u32| (count > 0).then(|| count.min(limits::MAX_TOKENS));
    let among = |known: &[&str], value: &String| known.contains(&value.as_str());
    let suites = case.suite.iter().take(MAX_SUITES);
    let findings = verdict.findings.iter().take(MAX_FINDINGS);

    let added = without_nulls(json!({
        "kind": assertion.kind,
        "matcher": fit::text(&assertion.matcher, limits::ADDED_NAME),
        "negated": assertion.negated,
        "lower_is_better": assertion.arguments.get(DIRECTION),
        "test_id": fit::text(&case.id, limits::ADDED_NAME),
        "test_status": case.status,
        "project": case.project.as_ref().map(|name| fit::text(name, limits::ADDED_NAME)),
        "suite": suites.map(|name| fit::text(name, limits::ADDED_NAME)).collect::<Vec<_>>(),
        "variant": case.variant_name().map(|name| fit::text(name, limits::ADDED_NAME)),
        "sample": sample,
        "attempts": case.attempts,
        "cached": verdict.cached,
        "no_claims": verdict.no_claims,
        "votes": verdict.votes,
        "edits": verdict.edits,
        "max_edits": max_edits,
        "findings": findings.map(finding).collect::<Vec<_>>(),
        "error": assertion.error.as_ref().map(|it| it.code.as_deref().unwrap_or("unknown")),
        "texts_cut": is_cut,
    }));
    let mut fields = without_nulls(json!({
        "assertion_type": wire_type.map_or("fuzzy", |(_, name)| name),
        "test_name": fit::required(&of_variant(&case.name, case.variant_name()), limits::TEST_NAME),
        "test_file": fit::text(&case.file, limits::TEST_FILE),
        "input_text": fit::required(output, limit),
        "context_text": context.map(|text| fit::text(&text, 2 * limit)),
        "expected_value": expected.map(|text| fit::text(&text, limit)),
        "result": verdict.outcome,
        "reasoning": fit::required(&verdict.reasoning, limits::REASONING),
        "judge_model": fit::required(&verdict.judge, limits::JUDGE_MODEL),
        "judge_latency_ms": verdict.latency_ms,
        "judge_input_tokens": spent.and_then(|it| tokens(it.usage.input_tokens)),
        "judge_output_tokens": spent.and_then(|it| tokens(it.usage.output_tokens)),
        "judge_cost_usd": spent.and_then(|it| it.cost_usd).map(|usd| usd.clamp(0.0, limits::MAX_COST_USD)),
        "fallback_used": verdict.fallback_used,
        "threshold": threshold.clamp(0.0, 1.0),
        "threshold_source": Some(&verdict.threshold_source)
            .filter(|it| among(&THRESHOLD_SOURCES, it)),
        "input_truncated": verdict.input_truncated,
        "rate_limited": was_rate_limited(verdict),
        "judge_backoff_ms": verdict.backoff_ms,
        "failure_reason": verdict.failure_reason.as_ref().filter(|it| among(&FAILURE_REASONS, it)),
    }));
    fields.insert("score".into(), verdict.score.into());
    fields.insert("adjudge".into(), added.into());
    fields.into()
}

pub fn was_rate_limited(verdict: &Verdict) -> bool {
    match verdict.failure_reason.as_deref() {
        Some(reason) => reason == "rate_limited",
        None => verdict.backoff_ms > 0,
    }
}

/// The threshold, where it counts edits and is not a score.
fn max_edits(assertion: &Assertion, verdict: &Verdict) -> Option<f64> {
    let is_absolute = assertion.matcher == "toBeAbsoluteCloseTo";
    let is_count = verdict.score.is_some() && verdict.threshold.fract() == 0.0;
    (is_absolute && is_count).then_some(verdict.threshold)
}

fn finding(finding: &Finding) -> Map<String, Value> {
    without_nulls(json!({
        "kind": fit::text(&finding.kind, 50),
        "quote": fit::text(&finding.quote, 500),
        "start": finding.start,
        "end": finding.end,
        "score": finding.score,
        "reason": fit::text(&finding.reason, 500),
        "evidence": finding.evidence.as_ref().map(|it| fit::text(&it.quote, 500)),
    }))
}

/// Passages are set apart by a blank line.
fn as_text(value: &Value) -> String {
    let items = value
        .as_array()
        .map_or(std::slice::from_ref(value), |it| it);
    let texts: Option<Vec<&str>> = items.iter().map(Value::as_str).collect();
    let texts = texts.filter(|texts| !texts.is_empty());
    texts.map_or_else(|| value.to_string(), |texts| texts.join("\n\n"))
}
