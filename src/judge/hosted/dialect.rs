//! The form of request that a model takes.
//!
//! Servers that speak one protocol still reject different fields. A rejection that names a field
//! moves the dialect one step plainer, so the search always ends.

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
    /// Whether to switch thinking off, which keeps a reply within the timeout.
    pub no_thinking: bool,
    pub structure: Structure,
    limit_renamed: bool,
}

impl Dialect {
    pub fn first_guess(model: &str) -> Self {
        let name = model.rsplit('/').next().unwrap_or(model);
        let reasons = ["gpt-5", "gpt-6", "o1", "o3", "o4"]
            .iter()
            .any(|family| name.starts_with(family));
        Self {
            temperature: !reasons,
            completion_tokens: reasons,
            no_thinking: true,
            structure: Structure::Schema,
            limit_renamed: false,
        }
    }

    /// The next dialect to try after a rejection with this message, if it points to one.
    pub fn after(self, rejection: &str) -> Option<Self> {
        let names = |fields: &[&str]| fields.iter().any(|field| rejection.contains(field));
        let mut next = self;
        if names(&["temperature"]) {
            next.temperature = false;
        }
        if names(&["thinking"]) {
            next.no_thinking = false;
        }
        if names(&["max_tokens", "max_completion_tokens"]) && !self.limit_renamed {
            next.completion_tokens = !self.completion_tokens;
            next.limit_renamed = true;
        }
        if names(&[
            "response_format",
            "json_schema",
            "json_object",
            "output_config",
            "structured output",
        ]) {
            next.structure = match self.structure {
                Structure::Schema => Structure::AnyJson,
                _ => Structure::Unconstrained,
            };
        }
        (next != self).then_some(next)
    }
}
