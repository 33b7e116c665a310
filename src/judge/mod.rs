//! What a check is handed to reach a verdict: the hosted chain or the offline models.
//!
//! It also keeps the [`Trail`] of who answered and at what cost, so that checks needn't.

use std::cell::{Cell, RefCell};

use crate::config::{JudgeConfig, WithoutKey};
use crate::host::Host;
use crate::judge::offline::models::Models;
use crate::pipeline::assessment::Assessment;
use crate::pipeline::threshold::Threshold;
use adjudge_verdict::{Code, Error, Exchange, Result, Score};

pub(crate) mod digest;
pub mod doctor;
pub mod hosted;
mod memory;
pub mod offline;
mod reliance;
mod size;
pub(crate) mod stored;
mod trail;

use hosted::prompt::Prompt;
pub use hosted::{Hosted, cost_usd, secrets};
use hosted::{price, selection};
pub use memory::Memory;
use reliance::Reliance;
pub use trail::Trail;

/// The fix for anything that the offline judge cannot do.
pub const HOW_TO_HOST: &str = "Set OPENAI_API_KEY or ANTHROPIC_API_KEY for a hosted judge, \
                               or OPENAI_BASE_URL for a local server such as Ollama.";

/// Why a check ended without a score.
#[derive(Clone, Debug, PartialEq)]
pub enum Halt {
    /// Every judge had a true outage. Holds the cause.
    Inconclusive(String),
    Error(Error),
}

impl From<Error> for Halt {
    fn from(error: Error) -> Self {
        Self::Error(error)
    }
}

pub enum Chosen<'a> {
    Hosted(Hosted<'a>),
    Offline(Models<'a>),
}

/// What the judge needs to know of the assertion, beside its check.
pub struct Case<'a> {
    pub matcher: &'a str,
    pub negated: bool,
    /// Whether `.not` means that none of the check's parts may hold.
    pub forbids_each: bool,
    pub sample: u32,
    /// The turns that led to the output. Empty unless it came in a chat.
    pub background: &'a str,
    /// What the user said last in those turns.
    pub question: &'a str,
    /// Whether the judge is shown a secret, which any of its words may then retell.
    pub has_secret: bool,
    /// Takes keys and PII out of an answer.
    pub storable: &'a dyn Fn(Assessment) -> Assessment,
}

pub struct Judge<'a> {
    pub host: &'a dyn Host,
    memory: &'a Memory,
    pub config: &'a JudgeConfig,
    threshold: Threshold,
    case: Case<'a>,
    vote: Cell<u32>,
    /// How much of the background fits beside the check's texts.
    background_bytes: Cell<usize>,
    trail: RefCell<Trail>,
    reliance: Reliance,
    shows_progress: Cell<bool>,
}

impl<'a> Judge<'a> {
    pub fn new(
        host: &'a dyn Host,
        memory: &'a Memory,
        config: &'a JudgeConfig,
        threshold: Threshold,
        case: Case<'a>,
    ) -> Self {
        Self {
            host,
            memory,
            config,
            threshold,
            background_bytes: Cell::new(case.background.len()),
            case,
            vote: Cell::new(0),
            trail: RefCell::default(),
            reliance: Reliance::default(),
            shows_progress: Cell::new(false),
        }
    }

    /// Adds to the trail of the assertion's earlier turns.
    pub fn after(self, trail: Trail) -> Self {
        self.trail.replace(trail);
        self
    }

    /// For checks that can stop early. The outcome is decided after the check.
    pub fn threshold(&self) -> Threshold {
        self.reliance.cutoff.set(true);
        self.threshold
    }

    /// For checks that can stop early. The outcome is decided after the check.
    pub fn is_negated(&self) -> bool {
        self.reliance.cutoff.set(true);
        self.case.negated
    }

    /// Whether one part with this score decides the outcome, whatever the other parts get.
    pub fn is_decided_by(&self, score: Score) -> bool {
        self.threshold().admits(score) == self.case.forbids_each
    }

    /// The hosted chain if a key, base URL or recordings folder is set, else the offline models.
    pub fn choose(&self) -> Result<Chosen<'_>, Halt> {
        if selection::offline_by(self.config, self.host)?.is_some() {
            return Ok(Chosen::Offline(self.models()));
        }
        let endpoints = selection::select(self.config, self.host)?.endpoints;
        if self.config.max_cost_usd.is_some() {
            endpoints.iter().try_for_each(|endpoint| {
                price::require_known(&endpoint.model, &self.config.pricing)
            })?;
        }
        if !endpoints.is_empty() || self.config.recordings.is_some() {
            return Ok(Chosen::Hosted(Hosted::new(self, endpoints)));
        }
        if self.config.without_key == WithoutKey::Offline {
            return Ok(Chosen::Offline(self.models()));
        }
        self.credit("none");
        let cause = "No judge is set up, and `withoutKey` is \"inconclusive\".";
        Err(Halt::Inconclusive(format!("{cause} {HOW_TO_HOST}")))
    }

    /// For a check that the offline models cannot do. `task` continues "it cannot".
    pub fn hosted(&self, task: &str) -> Result<Hosted<'_>, Halt> {
        let Chosen::Hosted(hosted) = self.choose()? else {
            let message = format!("The offline judge cannot {task}. {HOW_TO_HOST}");
            return Err(Error::new(Code::NeedsHostedJudge, message).into());
        };
        Ok(hosted)
    }

    /// Setting a key is no fix for a user who has asked for the offline judge.
    pub(crate) fn with_apt_fix(&self, halt: Halt) -> Halt {
        match (halt, selection::offline_by(self.config, self.host)) {
            (Halt::Error(mut error), Ok(Some(setting))) if error.message.contains(HOW_TO_HOST) => {
                error.message += &format!(" Also remove {setting}.");
                Halt::Error(error)
            }
            (halt, _) => halt,
        }
    }

    /// What the output answers. Empty unless it came in a chat.
    pub fn question(&self) -> &str {
        self.case.question
    }

    /// The offline models, whether or not a key is set.
    pub fn models(&self) -> Models<'_> {
        Models(self)
    }

    /// Holds `texts` to `maxInputChars`. Each result is a prefix, so spans in it stay valid.
    pub fn fit<'t, const N: usize>(&'t self, texts: [&'t String; N]) -> Result<[&'t str; N]> {
        let mut texts = texts.map(String::as_str);
        self.fit_all(&mut texts)?;
        Ok(texts)
    }

    pub fn fit_all<'t>(&'t self, texts: &mut [&'t str]) -> Result<()> {
        let mut all = [texts, &[self.case.background][..]].concat();
        let truncated = size::fit(&mut all, self.config)?;
        self.background_bytes.set(all.pop().map_or(0, str::len));
        texts.copy_from_slice(&all);
        self.note(|trail| trail.input_truncated |= truncated);
        Ok(())
    }

    /// Names who gave the verdict, in place of whoever was named before. The default is "rules".
    pub fn credit(&self, name: &str) {
        self.note(|trail| trail.judge = Some(name.to_owned()));
    }

    pub(crate) fn start_vote(&self, vote: u32) {
        self.vote.set(vote);
    }

    pub(crate) fn was_answered_by_host(&self) -> bool {
        self.trail.borrow().was_answered_by_host()
    }

    /// Tells apart the times that one question is asked.
    fn draw(&self) -> String {
        format!("{} {}", self.case.sample, self.vote.get())
    }

    /// At temperature 0, asking again would only repeat the first answer.
    fn wants_variety(&self) -> bool {
        self.vote.get() > 0
    }

    fn credit_offline(&self, model: &str, replayed: bool) {
        trail::add_once(&mut self.reliance.models.borrow_mut(), model);
        self.note(|trail| trail.answered_offline(model, replayed));
    }

    fn warn_once(&self, warning: String) {
        if self.memory.is_news(&warning) {
            self.note(|trail| trail.warnings.push(warning));
        }
    }

    pub(crate) fn check_cancelled(&self) -> Result<()> {
        match self.host.is_cancelled() {
            true => Err(Error::new(
                Code::Cancelled,
                "The test was stopped before the judge answered.",
            )),
            false => Ok(()),
        }
    }

    async fn back_off(&self, ms: f64) {
        if ms > 0.0 {
            self.note(|trail| trail.backoff_ms += ms);
            self.host.sleep(ms).await;
        }
    }

    fn storable(&self, assessment: Assessment) -> Assessment {
        (self.case.storable)(assessment)
    }

    fn keep_exchange(&self, model: &str, prompt: &Prompt, reply: &str) {
        let is_on = |value: String| !matches!(value.as_str(), "" | "0" | "false");
        let by_variable = || self.host.env("ADJUDGE_DEBUG").is_some_and(is_on);
        if self.config.debug.unwrap_or_else(by_variable) {
            let exchange = Exchange {
                judge: model.to_owned(),
                prompt: prompt.whole(),
                reply: reply.to_owned(),
            };
            self.note(|trail| trail.exchanges.push(exchange));
        }
    }

    fn note(&self, change: impl FnOnce(&mut Trail)) {
        change(&mut self.trail.borrow_mut());
    }

    pub fn into_trail(self) -> Trail {
        self.trail.into_inner()
    }
}
