//! The record of how one check was judged: by whom, after what trouble, at what cost.

use serde::{Deserialize, Serialize};
use tsify::Tsify;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Usage {
    pub input_tokens: u32,
    pub output_tokens: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, Tsify)]
#[serde(rename_all = "snake_case")]
pub enum FailureReason {
    ProviderError,
    RateLimited,
    Timeout,
    ParseError,
}

#[derive(Debug, Default)]
pub struct Trail {
    pub(super) judge: Option<String>,
    offline_models: Vec<String>,
    pub usage: Option<Usage>,
    pub cost_usd: Option<f64>,
    pub fallback_used: bool,
    /// What kept the primary from answering, when the fallback did.
    pub fallback_cause: Option<String>,
    pub failure_reason: Option<FailureReason>,
    pub backoff_ms: f64,
    pub input_truncated: bool,
    /// Misconfigurations that the fallback covered for.
    pub warnings: Vec<String>,
}

impl Trail {
    pub fn judge_name(&self) -> String {
        match (&self.judge, self.offline_models.as_slice()) {
            (Some(name), _) => name.clone(),
            (None, []) => "rules".to_owned(),
            (None, models) => format!("offline ({})", models.join(", ")),
        }
    }

    pub(super) fn add_offline_model(&mut self, repository: &str) {
        let name = repository.rsplit('/').next().unwrap_or(repository);
        if !self.offline_models.iter().any(|known| known == name) {
            self.offline_models.push(name.to_owned());
        }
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
