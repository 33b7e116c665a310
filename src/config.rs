//! The user's judge configuration: its fields, their limits and how layers combine.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::{Map, Value};
use tsify::Tsify;

use crate::input;
use adjudge_verdict::{Error, Result};

/// The largest delay that JavaScript timers can hold.
const MAX_TIMEOUT_MS: f64 = 2_147_483_647.0;

const MAX_VOTES: u32 = 25;

/// Who judges, and how. Every field is optional.
#[derive(Debug, Default, Deserialize, Tsify)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
pub struct JudgeConfig {
    /// The model asked through the OpenAI protocol. Default: `gpt-5.4-mini`.
    pub primary_model: Option<String>,
    /// The model asked through the Anthropic protocol. Default: `claude-haiku-5-5`.
    pub fallback_model: Option<String>,
    /// Milliseconds to wait for one reply, once it is sent. Default: 10,000 for one score from a
    /// vendor's default model, more for a longer reply, and 120,000 for any other judge.
    pub timeout: Option<f64>,
    /// The most requests that each worker has under way to one judge. Default: 100.
    pub concurrency: Option<usize>,
    /// Sent with each request to the first judge, and to a fallback at the same origin.
    #[tsify(type = "Record<string, string>")]
    pub headers: BTreeMap<String, String>,
    /// How much the model thinks before it answers. Default: not at all, where that can be asked.
    pub reasoning_effort: Option<Effort>,
    /// The most tokens in one reply, thought included. Default: as many as the model is found to need.
    pub max_output_tokens: Option<u32>,
    /// Prints each prompt and reply, and keeps them in `exchanges`. Default: `ADJUDGE_DEBUG`.
    pub debug: Option<bool>,
    /// Default: `OPENAI_API_KEY`.
    pub openai_api_key: Option<String>,
    /// Default: `ANTHROPIC_API_KEY`.
    pub anthropic_api_key: Option<String>,
    /// Default: `OPENAI_BASE_URL`. With no key, it is a local server.
    pub openai_base_url: Option<String>,
    /// Default: `ANTHROPIC_BASE_URL`. With no key, it is a local server.
    pub anthropic_base_url: Option<String>,
    /// The most characters that one check's texts may hold together. Default: 500,000.
    pub max_input_chars: Option<usize>,
    /// Milliseconds to wait for the end of a stream that is under test. Default: 120,000.
    #[tsify(type = "number")]
    pub stream_timeout: Option<std::num::NonZeroU32>,
    /// What to do past `maxInputChars`. Default: `"reject"`.
    pub input_handling: InputHandling,
    /// US dollars per token by model name, over the built-in prices.
    #[tsify(type = "Record<string, Price>")]
    pub pricing: BTreeMap<String, Price>,
    /// A limit on each worker's judge requests. Default: none.
    pub rate_limit: Option<RateLimit>,
    /// Sends the judge's requests in place of the built-in `fetch`.
    #[tsify(type = "(url: string, init: RequestInit) => Promise<Response>")]
    pub fetch: Option<IgnoredAny>,
    /// What happens with no key and no base URL. Default: `"offline"`.
    pub without_key: WithoutKey,
    /// Whether an outage passes or fails. Default: `"pass"`.
    pub on_inconclusive: OnInconclusive,
    /// The greatest share of a run's judged checks that may be inconclusive. Default: 1.
    pub max_inconclusive: Option<f64>,
    /// A folder that holds the offline models, or the URL of such a folder or of a mirror.
    pub models_dir: Option<String>,
    /// Another offline embedding model for the semantic matchers, such as a multilingual one.
    pub embedding_model: Option<String>,
    /// Called while an offline model loads, in place of the printed progress lines.
    #[tsify(type = "(progress: ModelProgress) => void")]
    pub on_progress: Option<IgnoredAny>,
    /// `false` keeps PII in verdicts and messages. Keys are always redacted.
    pub redact: Option<bool>,
    /// `false` turns the verdict cache off; a path moves it. Default: `.adjudge/cache`, and
    /// off for a judge at a loopback URL.
    #[tsify(type = "boolean | string")]
    pub cache: Option<Cache>,
    /// A folder of recorded verdicts to commit, which CI replays with no key.
    pub recordings: Option<String>,
    /// Whether `recordings` holds the offline models' verdicts too, so that CI needs no model.
    /// Default: only with `judge: "offline"`.
    pub record_offline: Option<bool>,
    /// How many times a hosted judge is asked. The median counts. Default: 1.
    pub votes: Option<u32>,
    /// The most US dollars that one run may spend on judges. Default: no limit.
    pub max_cost_usd: Option<f64>,
    /// In place of every other judge: the offline one, your own function, or an AI SDK model.
    #[tsify(type = r#"OwnJudge | "offline""#)]
    pub judge: Option<JudgeChoice>,
}

#[derive(Debug, Deserialize)]
#[serde(try_from = "Value")]
pub enum JudgeChoice {
    Offline,
    Own(JudgeIdentity),
}

impl TryFrom<Value> for JudgeChoice {
    type Error = &'static str;

    fn try_from(value: Value) -> Result<Self, Self::Error> {
        match value {
            Value::String(name) if name == "offline" => Ok(Self::Offline),
            Value::Object(_) => (serde_json::from_value(value).map(Self::Own))
                .map_err(|_| "expected its `id` to be a string"),
            _ => Err("expected \"offline\", a function or an AI SDK model"),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Tsify)]
#[serde(rename_all = "lowercase")]
pub enum Effort {
    None,
    Minimal,
    Low,
    Medium,
    High,
    Xhigh,
    Max,
}

impl Effort {
    pub fn name(self) -> &'static str {
        ["none", "minimal", "low", "medium", "high", "xhigh", "max"][self as usize]
    }
}

/// All that the core knows of the user's own judge.
#[derive(Debug, Deserialize)]
pub struct JudgeIdentity {
    /// Without one, nothing says that two functions judge alike, so nothing is stored.
    pub id: Option<String>,
    pub model: Option<String>,
}

#[derive(Debug, Deserialize)]
#[serde(try_from = "Value")]
pub enum Cache {
    Enabled(bool),
    Folder(String),
}

impl TryFrom<Value> for Cache {
    type Error = &'static str;

    fn try_from(value: Value) -> Result<Self, Self::Error> {
        match value {
            Value::Bool(enabled) => Ok(Self::Enabled(enabled)),
            Value::String(folder) if !folder.is_empty() => Ok(Self::Folder(folder)),
            _ => Err("expected true, false or a folder"),
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, Tsify)]
#[serde(rename_all = "lowercase")]
pub enum InputHandling {
    #[default]
    Reject,
    Truncate,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, Tsify)]
#[serde(rename_all = "lowercase")]
pub enum WithoutKey {
    #[default]
    Offline,
    Inconclusive,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, Tsify)]
#[serde(rename_all = "lowercase")]
pub enum OnInconclusive {
    #[default]
    Pass,
    Fail,
}

#[derive(Clone, Copy, Debug, PartialEq, Deserialize, Tsify)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct Price {
    pub input_per_token: f64,
    pub output_per_token: f64,
}

#[derive(Clone, Copy, Debug, PartialEq, Deserialize, Tsify)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct RateLimit {
    pub requests_per_minute: f64,
    /// How many requests may start at once. Default: 1.
    #[serde(default)]
    pub burst_capacity: Option<u32>,
}

impl JudgeConfig {
    /// Merges `layers` field by field; later ones win.
    pub fn from_layers(layers: &[Value]) -> Result<Self> {
        let mut merged = Map::new();
        for layer in layers {
            match layer {
                Value::Null => {}
                Value::Object(fields) => {
                    let given = fields.iter().filter(|(_, value)| !value.is_null());
                    merged.extend(given.map(|(name, value)| (name.clone(), value.clone())));
                }
                _ => return Err(Error::invalid("`config` must be an object.")),
            }
        }
        if merged.is_empty() {
            return Ok(Self::default());
        }
        let config: Self = input::read("config", Value::Object(merged))?;
        config.validate()?;
        Ok(config)
    }

    pub fn timeout_ms(&self) -> Option<f64> {
        Some(self.timeout?.min(MAX_TIMEOUT_MS))
    }

    pub fn own_judge(&self) -> Option<&JudgeIdentity> {
        match &self.judge {
            Some(JudgeChoice::Own(own)) => Some(own),
            _ => None,
        }
    }

    fn validate(&self) -> Result<()> {
        let limit = self.rate_limit;
        let burst = limit.and_then(|limit| limit.burst_capacity);
        let positive = [
            ("timeout", self.timeout),
            ("concurrency", self.concurrency.map(|n| n as f64)),
            ("maxOutputTokens", self.max_output_tokens.map(f64::from)),
            ("maxInputChars", self.max_input_chars.map(|n| n as f64)),
            (
                "rateLimit.requestsPerMinute",
                limit.map(|l| l.requests_per_minute),
            ),
            ("rateLimit.burstCapacity", burst.map(f64::from)),
        ];
        for (name, value) in positive {
            if let Some(value) = value.filter(|&value| value <= 0.0) {
                let message = format!("`config.{name}` must be above 0, got {value}.");
                return Err(Error::invalid(message));
            }
        }
        let problems = [
            (
                (self.max_inconclusive).is_some_and(|share| !(0.0..=1.0).contains(&share)),
                "`config.maxInconclusive` must be a share from 0 to 1, such as 0.05.",
            ),
            (
                self.votes
                    .is_some_and(|votes| !(1..=MAX_VOTES).contains(&votes)),
                "`config.votes` must be from 1 to 25.",
            ),
            (
                self.max_cost_usd.is_some_and(|usd| usd < 0.0),
                "`config.maxCostUsd` must not be negative.",
            ),
            (
                self.recordings.as_deref() == Some(""),
                "`config.recordings` must name a folder.",
            ),
        ];
        if let Some(&(_, message)) = problems.iter().find(|(applies, _)| *applies) {
            return Err(Error::invalid(message));
        }
        for (name, value) in &self.headers {
            let in_name = |c: char| c.is_ascii_alphanumeric() || "!#$%&'*+-.^_`|~".contains(c);
            let is_text = value.trim().chars().all(|c| matches!(c, ' '..='~'));
            if name.is_empty() || !name.chars().all(in_name) || !is_text {
                let message = format!(
                    "`config.headers` has \"{name}\", whose name or value HTTP does not allow."
                );
                return Err(Error::invalid(message));
            }
        }
        for (model, price) in &self.pricing {
            if price.input_per_token.min(price.output_per_token) < 0.0 {
                let message = format!("`config.pricing` gives {model} a negative price.");
                return Err(Error::invalid(message));
            }
        }
        Ok(())
    }
}
