//! Decides `evaluatedBy`. Bare, every score must reach the threshold, or stay within it where lower
//! is better; chained, the runner's own matcher gets the scores.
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

/// The default threshold, seen from the other end.
const GREATEST: f64 = 0.3;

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
    let scored = scores(feedback)?;
    let is_free = scored.iter().all(|(each, _)| is_turned(each));
    if let Some(threshold) = inline.filter(|value| !is_free && !(0.0..=1.0).contains(value)) {
        let problem = format!("`threshold` must be from 0 to 1, got {threshold}.");
        return Err(invalid(&problem));
    }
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

/// A matcher has its own direction.
fn is_turned(feedback: &Feedback) -> bool {
    feedback.verdict.is_none() && feedback.is_lower_better()
}

/// The threshold of a number that no matcher or evaluator has ruled on.
fn threshold_for(each: &Feedback, score: f64, inline: Option<f64>) -> Result<f64> {
    let key = &each.key;
    let is_on_scale = |value: f64| (0.0..=1.0).contains(&value);
    let may_be_plain =
        each.lower_is_better.is_none() && is_on_scale(score) && inline.is_none_or(is_on_scale);
    let problem = match inline {
        _ if each.is_measure() && may_be_plain => format!(
            "`{key}` may be an amount to keep down, or a score to keep up. Give the evaluator or \
             its result `lowerIsBetter: true` or `false`."
        ),
        Some(threshold) if is_turned(each) || is_on_scale(score) => return Ok(threshold),
        None if each.is_share() && is_turned(each) => return Ok(GREATEST),
        None if each.is_share() => return Ok(Score::DEFAULT_THRESHOLD.get()),
        _ if is_turned(each) => format!(
            "`{key}` is not on a scale of 0 to 1, so it has no default limit. Give the most that \
             it may be, as in evaluatedBy(fn, {{ threshold: 2000 }})."
        ),
        _ => format!(
            "the score of `{key}` is {score}, outside 0 to 1. Scale it, or chain a matcher, \
             as in evaluatedBy(fn).toBeGreaterThan(3)."
        ),
    };
    Err(invalid(&problem))
}

/// Whether the score holds, the threshold that it was held to, and the evidence.
fn assess(
    each: &Feedback,
    score: FeedbackScore,
    inline: Option<f64>,
) -> Result<(bool, Option<f64>, String)> {
    let (key, mut held_to) = (&each.key, None);
    let is_lower = is_turned(each);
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
        (FeedbackScore::Boolean(holds), ..)
            if ruling.is_some_and(|pass| is_lower || holds && !pass) =>
        {
            (
                ruling == Some(true),
                format!(
                    "{holds}\n  Pass       {} (the evaluator's own)",
                    ruling == Some(true)
                ),
            )
        }
        (FeedbackScore::Boolean(holds), ..) => (holds != is_lower, holds.to_string()),
        (FeedbackScore::Number(score), Some(verdict), None) => (
            verdict.pass,
            format!("{score:.2}\n  Threshold  {} (matcher)", verdict.threshold),
        ),
        (FeedbackScore::Number(score), ..) => {
            let threshold = threshold_for(each, score, inline)?;
            held_to = Some(threshold);
            let source = inline.map_or("default", |_| "inline option");
            let (shown, limit) = (beside(score, threshold), beside(threshold, score));
            let figures = format!("{shown}\n  Threshold  {limit} ({source})");
            (
                if is_lower {
                    score <= threshold
                } else {
                    score >= threshold
                },
                figures,
            )
        }
    };
    let comment = (each.comment.as_ref()).map(|text| format!("\n  Comment    {text}"));
    let comment = comment.unwrap_or_default();
    let direction = if is_lower { " (lower is better)" } else { "" };
    let evidence = format!("  Key        {key}{direction}\n  Score      {figures}{comment}");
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
    fn where_lower_is_better_the_threshold_is_the_most() {
        let lower = |score: Value| json!({ "score": score, "lowerIsBetter": true });
        for (result, threshold, holds) in [
            (lower(json!(0.3)), None, Some(true)),
            (lower(json!(0.4)), None, Some(false)),
            (lower(json!(0.4)), Some(0.5), Some(true)),
            (lower(json!(true)), None, Some(false)),
            (lower(json!(false)), None, Some(true)),
            (lower(json!(7)), None, None),
            (lower(json!(7)), Some(5.0), Some(false)),
            (
                json!({ "key": "latencyMs", "score": 1900 }),
                Some(2000.0),
                Some(true),
            ),
            (json!({ "key": "cost", "score": 0.5 }), Some(0.8), None),
            (
                json!({ "key": "cost", "score": 0.5, "lowerIsBetter": true }),
                None,
                None,
            ),
        ] {
            let feedback = from_evaluator(result.clone(), "key", false).unwrap();
            let judged = judge(&feedback, json!({ "threshold": threshold }), false);
            assert_eq!(
                judged.ok().map(|it| it.failure.is_none()),
                holds,
                "{result}"
            );
        }
    }

    #[test]
    fn no_score_or_one_out_of_range_is_an_error_both_ways() {
        for result in [json!(null), json!({ "value": 1 }), json!(1.2), json!(-0.1)] {
            assert!(passes(&result, 0.5, false).is_err() && passes(&result, 0.5, true).is_err());
        }
        assert!(passes(&json!(1), 70.0, false).is_err());
    }
}
