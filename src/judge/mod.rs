//! What a check is handed to reach a verdict: the hosted chain or the offline models.
//!
//! It also keeps the [`Trail`] of who answered and at what cost, so that checks needn't.

use std::cell::RefCell;

use crate::config::{JudgeConfig, WithoutKey};
use crate::error::{Code, Error, Result};
use crate::host::Host;
use crate::offline::models::Models;
use crate::threshold::Threshold;

mod anthropic;
mod chain;
mod dialect;
pub mod doctor;
mod endpoint;
mod exchange;
mod fault;
mod memory;
mod openai;
pub mod overall;
mod price;
pub mod prompt;
mod rate_limit;
pub mod reply;
mod retry;
mod selection;
mod size;
mod trail;

#[cfg(test)]
mod tests;

pub use chain::Hosted;
pub use memory::Memory;
pub use price::cost_usd;
pub use selection::secrets;
pub use trail::{FailureReason, Trail, Usage};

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

pub struct Judge<'a> {
    pub host: &'a dyn Host,
    pub config: &'a JudgeConfig,
    /// For checks that can stop early. The outcome is decided after the check.
    pub threshold: Threshold,
    trail: RefCell<Trail>,
}

impl<'a> Judge<'a> {
    pub fn new(host: &'a dyn Host, config: &'a JudgeConfig, threshold: Threshold) -> Self {
        Self {
            host,
            config,
            threshold,
            trail: RefCell::default(),
        }
    }

    /// The hosted chain if a key or base URL is set, else the offline models.
    pub fn choose(&self) -> Result<Chosen<'_>, Halt> {
        let endpoints = selection::select(self.config, self.host)?.endpoints;
        if !endpoints.is_empty() {
            return Ok(Chosen::Hosted(Hosted::new(self, endpoints)));
        }
        if self.config.without_key == WithoutKey::Offline {
            return Ok(Chosen::Offline(self.models()));
        }
        self.credit("none");
        let cause = "No judge is set up, and `withoutKey` is \"inconclusive\".";
        Err(Halt::Inconclusive(format!("{cause} {HOW_TO_HOST}")))
    }

    /// The offline models, whether or not a key is set.
    pub fn models(&self) -> Models<'_> {
        Models(self)
    }

    /// Holds `texts` to `maxInputChars`. Each result is a prefix, so spans in it stay valid.
    pub fn fit<'t, const N: usize>(&self, texts: [&'t String; N]) -> Result<[&'t str; N]> {
        let mut texts = texts.map(String::as_str);
        self.fit_all(&mut texts)?;
        Ok(texts)
    }

    pub fn fit_all(&self, texts: &mut [&str]) -> Result<()> {
        let truncated = size::fit(texts, self.config)?;
        self.note(|trail| trail.input_truncated |= truncated);
        Ok(())
    }

    /// Names who gave the verdict, in place of whoever was named before. The default is "rules".
    pub fn credit(&self, name: &str) {
        self.note(|trail| trail.judge = Some(name.to_owned()));
    }

    pub(crate) fn credit_offline(&self, model: &str) {
        self.note(|trail| trail.add_offline_model(model));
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

    fn note(&self, change: impl FnOnce(&mut Trail)) {
        change(&mut self.trail.borrow_mut());
    }

    pub fn into_trail(self) -> Trail {
        self.trail.into_inner()
    }
}
