//! Decides `evaluatedBy`. Bare, every score must reach the threshold; chained, the runner's own
//! matcher gets the scores.
//!
//! With no score nothing was checked, so that is an error, under `.not` too. An inconclusive
//! verdict is the exception that it is everywhere.

use adjudge_verdict::{Score, options, printable};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use tsify::Tsify;

use super::beside;
use crate::record::{Expectation, Feedback, FeedbackScore, Outcome, Verdict};
use adjudge_verdict::{Error, Result};

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields)]
struct Options {
    threshold: Option<f64>,
}

fn invalid(problem: &str) -> Error {
    Error::invalid(printable(&format!("evaluatedBy: {problem}")))
}

fn outages(feedback: &[Feedback]) -> impl Iterator<Item = &Verdict> {
    let verdicts = feedback.iter().filter_map(|each| each.verdict.as_ref());
    verdicts.filter(|verdict| verdict.outcome == Outcome::Inconclusive)
}

/// Why the test fails, if one of the verdicts is an outage that may not pass.
pub fn refused_outage(feedback: &[Feedback]) -> Option<String> {
    let cause = &outages(feedback).find(|verdict| !verdict.pass)?.reasoning;
    Some(printable(&format!(
        "the check was inconclusive, and `onInconclusive` is \"fail\" or an earlier try failed \
         it. {cause}"
    )))
}

/// Empty only in an outage.
pub fn scores(feedback: &[Feedback]) -> Result<Vec<(&Feedback, FeedbackScore)>> {
    if let Some(problem) = refused_outage(feedback) {
        return Err(invalid(&problem));
    }
    let scored = feedback.iter().filter_map(|each| Some((each, each.score?)));
    let scored: Vec<_> = scored.collect();
    if scored.is_empty() && outages(feedback).next().is_none() {
        return Err(invalid(
            "the evaluator gave no score, so nothing was checked. \
             Return a number, a boolean or { score }.",
        ));
    }
    Ok(scored)
}

#[derive(Debug, Serialize, Tsify)]
pub struct FeedbackJudgement {
    #[tsify(type = "string | null")]
    pub failure: Option<String>,
    /// One for each piece of feedback that has a score.
    pub expectations: Vec<Expectation>,
}

pub fn judge(feedback: &[Feedback], options: Value, negated: bool) -> Result<FeedbackJudgement> {
    let options: Option<Options> = options::read("", options).map_err(|why| invalid(&why))?;
    let inline = options.unwrap_or_default().threshold;
    if let Some(threshold) = inline.filter(|value| !(0.0..=1.0).contains(value)) {
        let problem = format!("`threshold` must be from 0 to 1, got {threshold}.");
        return Err(invalid(&problem));
    }
    let scored = scores(feedback)?;
    let (mut met, mut missed, mut expectations) = (Vec::new(), Vec::new(), Vec::new());
    for &(each, score) in &scored {
        let (holds, threshold, evidence) = assess(each, score, inline)?;
        expectations.push(Expectation {
            pass: holds || negated,
            negated,
            threshold,
        });
        if holds { &mut met } else { &mut missed }.push(evidence);
    }
    // An outage may hide the very score that would have fallen short.
    let undecided = missed.is_empty() && outages(feedback).next().is_some();
    let (call, headline, evidence) = match (negated, missed.is_empty()) {
        (false, false) => ("", "The evaluator did not pass the output.", missed),
        (true, true) if !undecided => (
            ".not",
            "The evaluator passed the output, but it should not.",
            met,
        ),
        _ => {
            return Ok(FeedbackJudgement {
                failure: None,
                expectations,
            });
        }
    };
    let evidence = evidence.join("\n\n");
    for expectation in &mut expectations {
        expectation.pass &= !negated;
    }
    let failure = Some(printable(&format!(
        "expect(received){call}.evaluatedBy(evaluator)\n\n{headline}\n\n{evidence}"
    )));
    Ok(FeedbackJudgement {
        failure,
        expectations,
    })
}

/// Whether the score holds, the threshold that it was held to, and the evidence.
fn assess(
    each: &Feedback,
    score: FeedbackScore,
    inline: Option<f64>,
) -> Result<(bool, Option<f64>, String)> {
    let (key, mut held_to) = (&each.key, None);
    let ruling = each
        .details
        .as_ref()
        .and_then(|details| super::feedback::ruling(details).ok()?);
    let (holds, figures) = match (score, &each.verdict, inline) {
        (FeedbackScore::Number(score), None, _)
            if ruling == Some(false) || ruling.is_some() && inline.is_none() =>
        {
            let holds = ruling == Some(true);
            (
                holds,
                format!("{score:.2}\n  Pass       {holds} (the evaluator's own)"),
            )
        }
        (FeedbackScore::Boolean(true), ..) if ruling == Some(false) => (
            false,
            "true\n  Pass       false (the evaluator's own)".to_owned(),
        ),
        (FeedbackScore::Boolean(holds), ..) => (holds, holds.to_string()),
        (FeedbackScore::Number(score), Some(verdict), None) => (
            verdict.pass,
            format!("{score:.2}\n  Threshold  {} (matcher)", verdict.threshold),
        ),
        (FeedbackScore::Number(score), ..) if !(0.0..=1.0).contains(&score) => {
            return Err(invalid(&format!(
                "the score of `{key}` is {score}, outside 0 to 1. Scale it, or chain a matcher, \
                 as in evaluatedBy(fn).toBeGreaterThan(3)."
            )));
        }
        (FeedbackScore::Number(score), ..) => {
            let threshold = inline.unwrap_or(Score::DEFAULT_THRESHOLD.get());
            held_to = Some(threshold);
            let source = inline.map_or("default", |_| "inline option");
            let (shown, limit) = (beside(score, threshold), beside(threshold, score));
            let figures = format!("{shown}\n  Threshold  {limit} ({source})");
            (score >= threshold, figures)
        }
    };
    let comment = (each.comment.as_ref()).map(|text| format!("\n  Comment    {text}"));
    let comment = comment.unwrap_or_default();
    let evidence = format!("  Key        {key}\n  Score      {figures}{comment}");
    Ok((holds, held_to, evidence))
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::analysis::evals::feedback::from_evaluator;

    fn passes(result: &Value, threshold: f64, negated: bool) -> Result<bool> {
        let feedback = from_evaluator(result.clone(), "key", false)?;
        Ok(
            judge(&feedback, json!({ "threshold": threshold }), negated)?
                .failure
                .is_none(),
        )
    }

    #[test]
    fn given_a_score_exactly_one_form_passes() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..300 {
            let [a, b, threshold] = [(); 3].map(|()| f64::from(random.u8(0..=10)) / 10.0);
            let result = json!({ "results": [a, b, { "comment": "unscored" }] });
            assert_eq!(passes(&result, threshold, false), Ok(a.min(b) >= threshold));
            assert_eq!(passes(&result, threshold, true), Ok(a.min(b) < threshold));
        }
        assert_eq!(passes(&json!(false), 0.0, false), Ok(false));
    }

    #[test]
    fn no_score_or_one_out_of_range_is_an_error_both_ways() {
        for result in [json!(null), json!({ "value": 1 }), json!(1.2), json!(-0.1)] {
            assert!(passes(&result, 0.5, false).is_err() && passes(&result, 0.5, true).is_err());
        }
        assert!(passes(&json!(1), 70.0, false).is_err());
    }
}
