//! The record of how one check was judged: by whom, after what trouble, at what cost.

use adjudge_verdict::{Exchange, Usage};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FailureReason {
    ProviderError,
    RateLimited,
    Timeout,
    ParseError,
}

impl FailureReason {
    pub fn name(self) -> &'static str {
        match self {
            Self::ProviderError => "provider_error",
            Self::RateLimited => "rate_limited",
            Self::Timeout => "timeout",
            Self::ParseError => "parse_error",
        }
    }
}

#[derive(Debug, Default)]
pub struct Trail {
    pub(super) judge: Option<String>,
    hosted_models: Vec<String>,
    offline_models: Vec<String>,
    /// Whether a question went to the hosted judges and got no answer.
    pub unanswered: bool,
    asked_anew: bool,
    pub usage: Option<Usage>,
    pub cost_usd: Option<f64>,
    pub fallback_used: bool,
    /// What kept the primary from answering, when the fallback did.
    pub fallback_cause: Option<String>,
    pub failure_reason: Option<FailureReason>,
    pub backoff_ms: f64,
    pub input_truncated: bool,
    /// Such as a misconfiguration that the fallback covered for.
    pub warnings: Vec<String>,
    /// Kept only when debugging. Not redacted.
    pub exchanges: Vec<Exchange>,
}

impl Trail {
    pub fn judge_name(&self) -> String {
        match &self.judge {
            Some(name) => name.clone(),
            // A check that asks several times may be answered by both judges.
            None if self.was_answered_by_host() => self.hosted_models.join(", "),
            None if self.unanswered => "none".to_owned(),
            None if self.offline_models.is_empty() => "rules".to_owned(),
            None => format!("offline ({})", self.offline_models.join(", ")),
        }
    }

    pub fn was_answered_by_host(&self) -> bool {
        !self.hosted_models.is_empty()
    }

    /// Whether every answer came from the cache or a recording.
    pub fn is_replayed(&self) -> bool {
        (self.was_answered_by_host() || !self.offline_models.is_empty()) && !self.asked_anew
    }

    pub(super) fn answered(&mut self, model: &str, fallback: bool, replayed: bool) {
        add_once(&mut self.hosted_models, model);
        self.fallback_used |= fallback;
        self.asked_anew |= !replayed;
    }

    pub(super) fn answered_offline(&mut self, repository: &str, replayed: bool) {
        let name = repository.rsplit('/').next().unwrap_or(repository);
        add_once(&mut self.offline_models, name);
        self.asked_anew |= !replayed;
    }

    /// Every reply is paid for, usable or not.
    pub(super) fn spend(&mut self, usage: Usage, cost_usd: Option<f64>) {
        let total = self.usage.get_or_insert_default();
        total.input_tokens = total.input_tokens.saturating_add(usage.input_tokens);
        total.output_tokens = total.output_tokens.saturating_add(usage.output_tokens);
        if let Some(cost) = cost_usd {
            *self.cost_usd.get_or_insert(0.0) += cost;
        }
    }
}

pub(super) fn add_once(names: &mut Vec<String>, name: &str) {
    if !names.iter().any(|known| known == name) {
        names.push(name.to_owned());
    }
}
