//! Gets one answer from the hosted judges: a recording, else each judge's cache or reply in turn.
//!
//! An unusable reply is asked for once more before the fallback is tried. The result is
//! inconclusive only if every judge had an outage; any other fault makes it an error.

use serde_json::Value;

use super::endpoint::Endpoint;
use super::exchange::Exchange;
use super::fault::{Fault, Kind};
use super::prompt::Prompt;
use super::reply::{self, Unusable};
use crate::judge::digest::digest;
use crate::judge::stored::Entry;
use crate::judge::stored::cache::Slot;
use crate::judge::stored::recordings::Recording;
use crate::judge::trail::FailureReason;
use crate::judge::{Halt, Judge};
use crate::pipeline::assessment::Assessment;
use adjudge_verdict::{Code, Error};

/// Validates a reply's JSON object, and turns it into the check's own terms.
pub type Read<'a> = &'a dyn Fn(&Value) -> Result<Assessment, Unusable>;

const BACKGROUND: &str = "The conversation shows the turns that came before. Use it only to \
                          understand what you are judging: it is not itself judged, and it is not evidence.";

pub struct Hosted<'a> {
    judge: &'a Judge<'a>,
    endpoints: Vec<Endpoint>,
}

type Faults<'a> = [(&'a Endpoint, Fault)];

impl<'a> Hosted<'a> {
    pub(in crate::judge) fn new(judge: &'a Judge<'a>, endpoints: Vec<Endpoint>) -> Self {
        Self { judge, endpoints }
    }

    /// A prompt for `task` that also shows the judge any earlier turns of the chat.
    pub fn prompt<'t>(
        &'t self,
        task: &str,
        texts: &[(impl AsRef<str>, &'t str)],
        schema: Value,
    ) -> Prompt<'t> {
        let background = &self.judge.case.background[..self.judge.background_bytes.get()];
        let mut texts: Vec<_> = texts
            .iter()
            .map(|(name, text)| (name.as_ref(), *text))
            .collect();
        if background.is_empty() {
            return Prompt::new(task, &texts, schema);
        }
        texts.insert(0, ("conversation", background));
        Prompt::new(&format!("{task}\n\n{BACKGROUND}"), &texts, schema)
    }

    fn name_of(&self, prompt: &Prompt<'_>) -> String {
        digest(&[&prompt.system, &prompt.user, &self.judge.draw()])
    }

    pub fn keeps_recordings(&self) -> bool {
        self.judge.config.recordings.is_some()
    }

    /// Whether a recording answers `prompt`, and is not about to be made again.
    pub fn has_recorded(&self, prompt: &Prompt<'_>) -> bool {
        matches!(Recording::new(self.judge, &self.name_of(prompt)), Ok(Some(recording)) if recording.is_kept())
    }

    pub async fn ask(&self, prompt: &Prompt<'_>, read: Read<'_>) -> Result<Assessment, Halt> {
        let judge = self.judge;
        let question = self.name_of(prompt);
        let recording = Recording::new(judge, &question)?;
        if let Some(recording) = &recording
            && let Some(entry) = recording.replay(&self.endpoints)?
        {
            judge.note(|trail| trail.answered(&entry.model, entry.fallback, true));
            return Ok(entry.assessment);
        }
        let mut faults = Vec::new();
        for endpoint in &self.endpoints {
            let fallback = !faults.is_empty();
            match self
                .answer(endpoint, &question, prompt, read, fallback)
                .await
            {
                Ok((assessment, entry)) => {
                    self.note_fallback(endpoint, &faults);
                    recording
                        .map(|recording| recording.save(&entry))
                        .transpose()?;
                    return Ok(assessment);
                }
                Err(Fault {
                    kind: Kind::Fatal(code),
                    cause,
                }) => return Err(Error::new(code, cause).into()),
                Err(fault) => faults.push((endpoint, fault)),
            }
        }
        Err(self.give_up(&faults))
    }

    /// One judge's answer, as it came and as it may be stored.
    async fn answer(
        &self,
        endpoint: &Endpoint,
        question: &str,
        prompt: &Prompt<'_>,
        read: Read<'_>,
        fallback: bool,
    ) -> Result<(Assessment, Entry), Fault> {
        let judge = self.judge;
        let slot = Slot::new(judge, question, &endpoint.identity());
        if let Some(entry) = slot.as_ref().and_then(Slot::load) {
            judge.note(|trail| trail.answered(&endpoint.model, fallback, true));
            return Ok((entry.assessment.clone(), Entry { fallback, ..entry }));
        }
        let assessment = match self.attempt(endpoint, prompt, read).await {
            Err(first) if matches!(first.kind, Kind::Unusable(_)) => {
                let second = self.attempt(endpoint, &prompt.asked_again(), read).await;
                // A judge that just answered badly has not had a true outage.
                second.map_err(|second| if second.is_outage() { first } else { second })
            }
            first => first,
        }?;
        judge.note(|trail| trail.answered(&endpoint.model, fallback, false));
        let entry = Entry {
            matcher: judge.case.matcher.to_owned(),
            model: endpoint.model.clone(),
            endpoint: endpoint.identity(),
            fallback,
            assessment: (judge.case.storable)(assessment.clone()),
        };
        if let Some(slot) = slot {
            slot.save(&entry);
        }
        Ok((assessment, entry))
    }

    async fn attempt(
        &self,
        endpoint: &Endpoint,
        prompt: &Prompt<'_>,
        read: Read<'_>,
    ) -> Result<Assessment, Fault> {
        let judge = self.judge;
        let exchange = Exchange {
            judge,
            endpoint,
            prompt,
        };
        let reply = reply::extract(&exchange.text().await?, prompt)?;
        read(&reply).map_err(|Unusable(why)| Fault::unusable(&why))
    }

    fn note_fallback(&self, fallback: &Endpoint, faults: &Faults) {
        let Some((failed, fault)) = faults.first() else {
            return;
        };
        let cause = describe(faults);
        // Not keyed by the cause, whose words a server may vary with each request.
        let is_news = |code: Code| {
            let problem = format!("{} {}", failed.identity(), code as u8);
            self.judge.memory.is_news(&problem)
        };
        self.judge.note(|trail| {
            if matches!(fault.kind, Kind::Permanent(code) if is_news(code)) {
                let model = &fallback.model;
                trail.warnings.push(format!(
                    "{cause}. The fallback, {model}, is judging instead."
                ));
            }
            trail.fallback_cause = Some(cause);
            trail.failure_reason = Some(reason(fault));
        });
    }

    fn give_up(&self, faults: &Faults) -> Halt {
        self.judge.note(|trail| {
            trail.unanswered = true;
            trail.failure_reason = faults.last().map(|(_, fault)| reason(fault));
        });
        let cause = describe(faults);
        let errors = faults
            .iter()
            .filter_map(|(endpoint, fault)| match fault.kind {
                Kind::Outage(_) => None,
                Kind::Permanent(code) | Kind::Fatal(code) => {
                    Some(Error::new(code, format!("{cause}.")))
                }
                Kind::Unusable(code) => {
                    let option = endpoint.protocol.model_option;
                    let fix = format!("Asking again did not help; try a more capable `{option}`.");
                    Some(Error::new(code, format!("{cause}. {fix}")))
                }
            });
        errors
            .map(Halt::Error)
            .next()
            .unwrap_or_else(|| Halt::Inconclusive(format!("{cause}.")))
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
        Kind::Permanent(_) | Kind::Fatal(_) => FailureReason::ProviderError,
    }
}
