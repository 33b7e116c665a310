//! The form of request that a model takes.
//!
//! Servers that speak one protocol still reject different fields. A rejection that names a field
//! moves the dialect one step plainer, so the search always ends.

use crate::config::{Effort, JudgeConfig};

const REPLY_TOKENS: u32 = 2048;
/// For a model whose thought counts toward its limit.
const THOUGHT_TOKENS: u32 = 8192;
const MOST_TOKENS: u32 = 32_768;

/// OpenAI's models that take `max_completion_tokens`, and those of them that need not reason.
const REASONERS: [&str; 5] = ["gpt-5", "gpt-6", "o1", "o3", "o4"];
const MAY_NOT_REASON: [&str; 3] = ["gpt-5.1", "gpt-5.2", "gpt-5.4"];
/// Parts of the names of other models that think by default. Any more are found by trying.
const THINKERS: [&str; 8] = [
    "gemini", "deepseek", "qwen3", "qwq", "gpt-oss", "grok", "think", "reason",
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Structure {
    Schema,
    AnyJson,
    Unconstrained,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Dialect {
    /// Whether to ask for temperature 0.
    pub temperature: bool,
    /// Whether the token limit is called `max_completion_tokens`, and includes reasoning.
    pub completion_tokens: bool,
    /// Whether we switch thinking off unasked, which keeps a reply quick.
    pub no_thinking: bool,
    /// The user's choice, which is never dropped.
    pub effort: Option<Effort>,
    pub structure: Structure,
    /// The token limit, for a model that is known or was found to think. Else 0.
    thought_tokens: u32,
    limit_renamed: bool,
}

impl Dialect {
    /// `can_switch_thinking` says whether every model of the protocol has a switch for it.
    pub fn first_guess(model: &str, can_switch_thinking: bool, effort: Option<Effort>) -> Self {
        let name = model
            .rsplit('/')
            .next()
            .unwrap_or(model)
            .to_ascii_lowercase();
        let is_among = |families: &[&str]| families.iter().any(|family| name.starts_with(family));
        let reasons = is_among(&REASONERS);
        let no_thinking = effort.is_none() && (can_switch_thinking || is_among(&MAY_NOT_REASON));
        let thinks = match effort {
            Some(effort) => effort != Effort::None,
            None => !no_thinking && (reasons || THINKERS.iter().any(|part| name.contains(part))),
        };
        Self {
            temperature: !(reasons && thinks),
            completion_tokens: reasons,
            no_thinking,
            effort,
            structure: Structure::Schema,
            thought_tokens: if thinks { THOUGHT_TOKENS } else { 0 },
            limit_renamed: false,
        }
    }

    pub fn thinks(self) -> bool {
        self.thought_tokens > 0
    }

    pub fn max_tokens(self, config: &JudgeConfig) -> u32 {
        let least = match self.completion_tokens {
            true => THOUGHT_TOKENS,
            false => REPLY_TOKENS,
        };
        (config.max_output_tokens).unwrap_or(self.thought_tokens.max(least))
    }

    /// The dialect to try after a reply ran out of tokens.
    pub fn with_more_room(self, config: &JudgeConfig) -> Self {
        Self {
            thought_tokens: self.max_tokens(config).saturating_mul(8).min(MOST_TOKENS),
            ..self
        }
    }

    /// The dialect to try when the room that we left for thought may be more than the server has.
    pub fn with_less_room(self, config: &JudgeConfig) -> Option<Self> {
        let is_raised = self.thought_tokens > THOUGHT_TOKENS;
        let next = Self {
            thought_tokens: if is_raised { THOUGHT_TOKENS } else { 0 },
            ..self
        };
        (next.max_tokens(config) < self.max_tokens(config)).then_some(next)
    }

    /// The next dialect to try after a rejection with this message, if it points to one.
    ///
    /// It changes one thing only, since a message often names other fields as its advice.
    pub fn after(self, rejection: &str, config: &JudgeConfig) -> Option<Self> {
        let names = |fields: &[&str]| fields.iter().any(|field| rejection.contains(field));
        let names_limit = names(&["max_tokens", "max_completion_tokens"]);
        let mut next = self;
        if self.temperature && names(&["temperature"]) {
            next.temperature = false;
        } else if self.no_thinking && names(&["thinking", "reasoning_effort", "reasoning.effort"]) {
            next.no_thinking = false;
            next.thought_tokens = self.thought_tokens.max(THOUGHT_TOKENS);
        } else if names_limit
            && !names(&["unsupported", "not supported"])
            && let Some(smaller) = self.with_less_room(config)
        {
            next = smaller;
        } else if names_limit && !self.limit_renamed {
            next.completion_tokens = !self.completion_tokens;
            next.limit_renamed = true;
        } else if names(&[
            "response_format",
            "json_schema",
            "json_object",
            "output_config",
            "structured output",
        ]) && !names(&["effort"])
        {
            next.structure = match self.structure {
                Structure::Schema => Structure::AnyJson,
                _ => Structure::Unconstrained,
            };
        }
        (next != self).then_some(next)
    }
}
