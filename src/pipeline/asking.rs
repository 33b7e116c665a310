//! Has each part of an assertion assessed, and makes a verdict of each answer.

use std::cell::{LazyCell, RefCell};

use adjudge_verdict::{Error, Result, Score, Spent, Verdict};

use super::assessment::Assessment;
use super::explain::{explain, prime, storable};
use super::request::{Part, Request};
use super::threshold::Threshold;
use super::{conclude, debug, votes};
use crate::config::{JudgeConfig, OnInconclusive};
use crate::host::Host;
use crate::judge::{Case, Halt, Judge, Memory, Trail};
use crate::pii::Redactor;

/// An assessment with each vote's score, or the cause of an outage.
pub type Answer = Result<(Assessment, Option<Vec<Score>>), String>;

pub struct Asking<'a> {
    pub request: &'a Request,
    pub config: &'a JudgeConfig,
    pub host: &'a dyn Host,
    pub memory: &'a Memory,
    pub threshold: Threshold,
}

impl Asking<'_> {
    pub async fn of_each(
        &self,
        parts: &[Part],
        transcript: &str,
        redactor: &mut LazyCell<Redactor, impl FnOnce() -> Redactor>,
    ) -> Result<(Trail, Vec<Answer>)> {
        let Self {
            request,
            config,
            host,
            memory,
            threshold,
        } = *self;
        let (mut trail, mut answers) = (Trail::default(), Vec::new());
        for Part { check, view } in parts {
            let check = check.as_ref();
            // A long output takes many requests, and the rules need read it only once for them all.
            let for_storing = RefCell::new(None);
            let storable = |assessment| {
                let kept = for_storing
                    .take()
                    .filter(|_| !check.observes_private_data());
                let mut own = kept.unwrap_or_else(|| redactor.renewed());
                let safe = storable(assessment, check, &mut own);
                for_storing.replace(Some(own));
                safe
            };
            let case = Case {
                matcher: &request.matcher,
                negated: request.negated,
                forbids_each: request.negated && check.forbids_each(),
                sample: request.sample,
                background: &transcript[view.background.clone()],
                question: &view.question,
                has_secret: !check.secrets().is_empty(),
                storable: &storable,
            };
            let judge = Judge::new(host, memory, config, threshold, case).after(trail);
            let assessed = votes::assess(check, &judge).await;
            trail = judge.into_trail();
            answers.push(match assessed {
                Ok(answer) => Ok(answer),
                Err(Halt::Inconclusive(cause)) => Err(cause),
                Err(Halt::Error(mut error)) => {
                    let checks = parts.iter().map(|part| (part.check.as_ref(), false));
                    debug::redact(&mut trail.exchanges, checks, redactor);
                    for exchange in &trail.exchanges {
                        error.message +=
                            &format!("\n\n{}", debug::describe(&request.matcher, exchange));
                    }
                    let cost_usd = trail.cost_usd;
                    let spent = trail.usage.map(|usage| Spent { usage, cost_usd });
                    return Err(Error { spent, ..error });
                }
            });
        }
        Ok((trail, answers))
    }

    /// The redactor learns from all of the answers first, since one turn may repeat another's name.
    pub fn verdicts(
        &self,
        parts: &[Part],
        answers: Vec<Answer>,
        unscored: &Verdict,
        redactor: &mut LazyCell<Redactor, impl FnOnce() -> Redactor>,
    ) -> Vec<Verdict> {
        for (part, answer) in parts.iter().zip(&answers) {
            if let Some((assessment, _)) = answer
                .as_ref()
                .ok()
                .filter(|(found, _)| found.edits.is_none())
            {
                prime(redactor, assessment, part.check.as_ref());
            }
        }
        let mut verdicts = Vec::new();
        for (part, answer) in parts.iter().zip(answers) {
            let mut verdict = unscored.clone();
            match answer {
                Ok((assessment, votes)) => {
                    conclude::score(&mut verdict, &assessment, votes, self.threshold);
                    match assessment.edits {
                        // It is our own sentence around two counts, and the texts may be huge.
                        Some(_) => verdict.reasoning = assessment.reasoning,
                        None => explain(&mut verdict, &assessment, part, self.threshold, redactor),
                    }
                    if verdict.input_truncated {
                        verdict
                            .reasoning
                            .push_str(" Only the start of the input was judged.");
                    }
                }
                Err(cause) => {
                    verdict.pass = self.config.on_inconclusive == OnInconclusive::Pass
                        && self.request.failed.is_none();
                    verdict.reasoning = redactor.redact(&cause);
                }
            }
            verdicts.push(verdict);
        }
        verdicts
    }
}
