//! Asks the hosted judges in turn until one gives a usable verdict.
//!
//! An unusable reply is asked for once more before the fallback is tried. The result is
//! inconclusive only if every judge had an outage; any other fault makes it an error.

use serde_json::Value;

use super::endpoint::Endpoint;
use super::exchange::Exchange;
use super::fault::{Fault, Kind};
use super::prompt::Prompt;
use super::reply::{self, Unusable};
use super::trail::FailureReason;
use super::{Halt, Judge};
use crate::error::{Code, Error};

pub struct Hosted<'a> {
    judge: &'a Judge<'a>,
    endpoints: Vec<Endpoint>,
}

type Faults<'a> = [(&'a Endpoint, Fault)];

impl<'a> Hosted<'a> {
    pub(super) fn new(judge: &'a Judge<'a>, endpoints: Vec<Endpoint>) -> Self {
        Self { judge, endpoints }
    }

    /// `read` validates the reply's JSON object and turns it into the check's own terms.
    pub async fn ask<T>(
        &self,
        prompt: &Prompt<'_>,
        read: &dyn Fn(&Value) -> Result<T, Unusable>,
    ) -> Result<T, Halt> {
        let reply = self
            .valid_reply(prompt, &|reply| read(reply).map(drop))
            .await?;
        read(&reply).map_err(|Unusable(why)| Error::new(Code::UnusableReply, why).into())
    }

    /// Not generic, so that the wasm holds one copy of it for all checks.
    async fn valid_reply(
        &self,
        prompt: &Prompt<'_>,
        validate: &dyn Fn(&Value) -> Result<(), Unusable>,
    ) -> Result<Value, Halt> {
        let mut faults = Vec::new();
        for endpoint in &self.endpoints {
            let mut answer = self.attempt(endpoint, prompt, validate).await;
            if let Err(
                first @ Fault {
                    kind: Kind::Unusable(_),
                    ..
                },
            ) = answer
            {
                answer = match self
                    .attempt(endpoint, &prompt.asked_again(), validate)
                    .await
                {
                    // A judge that just answered badly has not had a true outage.
                    Err(Fault {
                        kind: Kind::Outage(_),
                        ..
                    }) => Err(first),
                    second => second,
                };
            }
            self.judge.check_cancelled()?;
            match answer {
                Ok(reply) => {
                    self.note_answer(endpoint, &faults);
                    return Ok(reply);
                }
                Err(fault) => faults.push((endpoint, fault)),
            }
        }
        Err(self.give_up(&faults))
    }

    async fn attempt(
        &self,
        endpoint: &Endpoint,
        prompt: &Prompt<'_>,
        validate: &dyn Fn(&Value) -> Result<(), Unusable>,
    ) -> Result<Value, Fault> {
        let text = Exchange {
            judge: self.judge,
            endpoint,
            prompt,
        }
        .text()
        .await?;
        let reply = reply::extract(&text, prompt)?;
        validate(&reply).map_err(|Unusable(why)| Fault::unusable(&why))?;
        Ok(reply)
    }

    fn note_answer(&self, endpoint: &Endpoint, faults: &Faults) {
        self.judge.note(|trail| {
            // A check that asks several times may be answered by both judges.
            trail.judge = match trail.judge.take() {
                Some(names) if names.split(", ").any(|name| name == endpoint.model) => Some(names),
                Some(names) => Some(format!("{names}, {}", endpoint.model)),
                None => Some(endpoint.model.clone()),
            };
            if let Some((failed, fault)) = faults.first() {
                let cause = describe(faults);
                // Not keyed by the cause, whose words a server may vary with each request.
                let is_news = |code: Code| {
                    let problem = format!("{} {}", failed.identity(), code as u8);
                    self.judge.host.memory().is_news(&problem)
                };
                if matches!(fault.kind, Kind::Permanent(code) if is_news(code)) {
                    trail.warnings.push(format!(
                        "{cause}. The fallback, {}, is judging instead.",
                        endpoint.model
                    ));
                }
                trail.fallback_used = true;
                trail.fallback_cause = Some(cause);
                trail.failure_reason = Some(reason(fault));
            }
        });
    }

    fn give_up(&self, faults: &Faults) -> Halt {
        self.judge.note(|trail| {
            trail.judge.get_or_insert_with(|| "none".to_owned());
            trail.failure_reason = faults.last().map(|(_, fault)| reason(fault));
        });
        let cause = describe(faults);
        match faults
            .iter()
            .find(|(_, fault)| !matches!(fault.kind, Kind::Outage(_)))
        {
            Some((
                endpoint,
                Fault {
                    kind: Kind::Unusable(code),
                    ..
                },
            )) => {
                let option = endpoint.protocol.model_option;
                let fix = format!("Asking again did not help; try a more capable `{option}`.");
                Error::new(*code, format!("{cause}. {fix}")).into()
            }
            Some((
                _,
                Fault {
                    kind: Kind::Permanent(code),
                    ..
                },
            )) => Error::new(*code, format!("{cause}.")).into(),
            _ => Halt::Inconclusive(format!("{cause}.")),
        }
    }
}

fn describe(faults: &Faults) -> String {
    let causes = faults
        .iter()
        .map(|(endpoint, fault)| format!("{} {}", endpoint.model, fault.cause));
    causes.collect::<Vec<_>>().join(". Then ")
}

fn reason(fault: &Fault) -> FailureReason {
    match fault.kind {
        Kind::Outage(reason) => reason,
        Kind::Unusable(_) => FailureReason::ParseError,
        Kind::Permanent(_) => FailureReason::ProviderError,
    }
}
