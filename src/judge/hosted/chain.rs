//! Gets one answer from the hosted judges: a recording, else each judge's cache or reply in turn.
//!
//! The result is inconclusive only if every judge had an outage; any other fault makes it an error.

use serde_json::Value;

use super::attempt::{self, Read};
use super::endpoint::Endpoint;
use super::fault::{Fault, Flaw, Kind};
use super::prompt::{Prompt, Task};
use crate::judge::stored::cache::Slot;
use crate::judge::stored::recordings::Recording;
use crate::judge::stored::{Entry, Question, Source};
use crate::judge::{Halt, Judge};
use crate::pipeline::assessment::Assessment;
use adjudge_verdict::{Code, Error};

pub struct Hosted<'a> {
    judge: &'a Judge<'a>,
    endpoints: Vec<Endpoint>,
}

pub struct Answer {
    pub assessment: Assessment,
    /// Who gave it. None if part of the question went unanswered, so that it cannot be recorded.
    pub source: Option<Source>,
}

type Faults<'a> = [(&'a Endpoint, Fault)];

impl<'a> Hosted<'a> {
    pub(in crate::judge) fn new(judge: &'a Judge<'a>, endpoints: Vec<Endpoint>) -> Self {
        Self { judge, endpoints }
    }

    /// The earlier turns of the chat, as far as they fit.
    pub fn background(&self) -> &'a str {
        &self.judge.case.background[..self.judge.background_bytes.get()]
    }

    pub fn question<'t>(&'t self, kind: &'t str, texts: &'t [(&str, &str)]) -> Question<'t> {
        Question::new(kind, texts, self.background(), self.judge.draw())
    }

    /// Asks a question that takes one request. Each text comes with the name that `task` uses.
    pub async fn ask(
        &self,
        task: Task,
        texts: &[(&str, &str)],
        schema: Value,
        read: Read<'_>,
    ) -> Result<Assessment, Halt> {
        let prompt = Prompt::new(task.words, &[], self.background(), texts, schema);
        self.ask_with(&self.question(task.name, texts), &prompt, read)
            .await
    }

    pub async fn ask_with(
        &self,
        question: &Question<'_>,
        prompt: &Prompt<'_>,
        read: Read<'_>,
    ) -> Result<Assessment, Halt> {
        self.recorded(question, self.consult(&question.name, prompt, read))
            .await
    }

    /// The recorded answer to `question`, or else that of `asking`, which is then recorded.
    pub async fn recorded(
        &self,
        question: &Question<'_>,
        asking: impl Future<Output = Result<Answer, Halt>>,
    ) -> Result<Assessment, Halt> {
        let judge = self.judge;
        let Some(recording) = Recording::new(judge, question)? else {
            return Ok(asking.await?.assessment);
        };
        let answer = match recording.replay(&self.endpoints) {
            Ok(Some(entry)) => return Ok(self.replayed(entry, None)),
            Ok(None) => asking.await,
            Err(error) => Err(error.into()),
        };
        match &answer {
            Ok(Answer {
                assessment,
                source: Some(source),
            }) => recording.save(&self.entry(assessment, source))?,
            _ => recording.report_missed()?,
        }
        Ok(answer?.assessment)
    }

    /// Puts one prompt to each judge in turn. `about` names all that the answer's positions rest on.
    pub async fn consult(
        &self,
        about: &str,
        prompt: &Prompt<'_>,
        read: Read<'_>,
    ) -> Result<Answer, Halt> {
        let mut faults = Vec::new();
        for endpoint in &self.endpoints {
            let source = Source {
                model: endpoint.model.clone(),
                endpoint: endpoint.identity(),
                fallback: !faults.is_empty(),
            };
            match self.answer(endpoint, &source, about, prompt, read).await {
                Ok(assessment) => {
                    self.note_fallback(endpoint, &faults);
                    let source = Some(source);
                    return Ok(Answer { assessment, source });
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

    async fn answer(
        &self,
        endpoint: &Endpoint,
        source: &Source,
        about: &str,
        prompt: &Prompt<'_>,
        read: Read<'_>,
    ) -> Result<Assessment, Fault> {
        let judge = self.judge;
        let slot = Slot::new(judge, endpoint, about, prompt);
        if let Some(entry) = slot.as_ref().and_then(Slot::load) {
            let source = source.clone();
            return Ok(self.replayed(Entry { source, ..entry }, Some(prompt)));
        }
        let assessment = attempt::ask(judge, endpoint, prompt, read).await?;
        judge.note(|trail| trail.answered(&source.model, source.fallback, false));
        if let Some(slot) = slot {
            slot.save(&self.entry(&assessment, source));
        }
        Ok(assessment)
    }

    fn entry(&self, assessment: &Assessment, source: &Source) -> Entry {
        Entry {
            matcher: self.judge.case.matcher.to_owned(),
            source: source.clone(),
            assessment: self.judge.storable(assessment.clone()),
        }
    }

    /// A recording has no prompt: it may answer several, of any version.
    fn replayed(&self, entry: Entry, prompt: Option<&Prompt>) -> Assessment {
        let (judge, source) = (self.judge, &entry.source);
        judge.note(|trail| trail.answered(&source.model, source.fallback, true));
        if let Some(prompt) = prompt {
            let reply = format!("(from the cache)\n{}", entry.to_json());
            judge.keep_exchange(&source.model, prompt, &reply);
        }
        entry.assessment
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
            trail.failure_reason = Some(fault.reason());
        });
    }

    fn give_up(&self, faults: &Faults) -> Halt {
        self.judge.note(|trail| {
            trail.unanswered = true;
            trail.failure_reason = faults.last().map(|(_, fault)| fault.reason());
        });
        let cause = describe(faults);
        let errors = faults
            .iter()
            .filter_map(|(endpoint, fault)| match fault.kind {
                Kind::Outage(_) => None,
                Kind::Permanent(code) | Kind::Fatal(code) => {
                    Some(Error::new(code, format!("{cause}.")))
                }
                Kind::Unusable(flaw) => {
                    let model = format!("try a more capable `{}`", endpoint.protocol.model_option);
                    let (code, fix) = match flaw {
                        Flaw::Invalid => (Code::UnusableReply, model),
                        Flaw::Refusal => (Code::Refused, model),
                        Flaw::OutOfTokens => (
                            Code::UnusableReply,
                            format!("raise `maxOutputTokens`, lower `reasoningEffort`, or {model}"),
                        ),
                    };
                    let message = format!("{cause}. Asking again did not help; {fix}.");
                    Some(Error::new(code, message))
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
