//! The options of `langsmith/vitest`, where a `threshold` is a greatest distance.

use adjudge_verdict::{Error, Result};
use serde_json::{Map, Value};

/// The checks that LangSmith has, by what they measure.
#[derive(Clone, Copy, PartialEq)]
pub enum Distance {
    ShareOfText,
    Edits,
    Cosine,
}

impl Distance {
    pub fn of(check: &Map<String, Value>) -> Option<Self> {
        let field = |name| check.get(name).and_then(Value::as_str);
        match (field("kind")?, field("scale")) {
            ("edit", Some("absolute")) => Some(Self::Edits),
            ("edit", _) => Some(Self::ShareOfText),
            ("semanticClose", _) => Some(Self::Cosine),
            _ => None,
        }
    }

    fn default_limit(self) -> f64 {
        match self {
            Self::ShareOfText => 0.1,
            Self::Edits => 3.0,
            Self::Cosine => 0.2,
        }
    }

    /// Rewrites LangSmith's `options` as ours.
    pub fn translate(self, options: &mut Map<String, Value>) -> Result<()> {
        if self != Self::Cosine
            && let Some(algorithm) = options.remove("algorithm")
            && !algorithm.is_null()
            && algorithm != "levenshtein"
        {
            return Err(Error::invalid("`algorithm` can only be \"levenshtein\"."));
        }
        let is_set = |name| options.get(name).is_some_and(|value| !value.is_null());
        // Beside one of these, `threshold` is left to be refused as a second spelling.
        if !is_set("minSimilarity") && !is_set("maxDistance") {
            let given = options.remove("threshold").filter(|value| !value.is_null());
            let limit = given.unwrap_or_else(|| self.default_limit().into());
            options.insert("maxDistance".to_owned(), limit);
        }
        Ok(())
    }
}
