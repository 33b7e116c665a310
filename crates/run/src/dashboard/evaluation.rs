//! What an evaluation means: its kind of check, its score, and how it and its test stand.

use super::wire::Evaluation;
use crate::record::{Outcome, Status, Usage};
use crate::upload::ingest::TYPES;

/// The matcher behind each of [`TYPES`], in the same order.
pub const MATCHERS: [&str; 5] = [
    "toBeGroundedIn",
    "toBeFreeOfPII",
    "toMatchTone",
    "toBeFormatCompliant",
    "toSemanticMatch",
];

/// Stored as its number, by which the worst sorts first.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Standing {
    Failed = 0,
    Inconclusive = 1,
    Passed = 2,
}

impl Evaluation {
    pub fn is_negated(&self) -> bool {
        self.adjudge.as_ref().is_some_and(|it| it.negated)
    }

    pub fn is_error(&self) -> bool {
        self.adjudge.as_ref().is_some_and(|it| it.error.is_some())
    }

    /// The kind of check and the matcher.
    pub fn names(&self) -> (&str, &str) {
        if let Some(added) = self.adjudge.as_ref().filter(|it| !it.matcher.is_empty()) {
            return (&added.kind, &added.matcher);
        }
        let mut known = TYPES.into_iter().zip(MATCHERS);
        let found = known.find(|((_, name), _)| *name == self.assertion_type);
        found.map_or(("unknown", "unknown"), |((kind, _), matcher)| {
            (kind, matcher)
        })
    }

    /// As in the run's statistics, where scores under `.not` have a key of their own.
    pub fn key(&self) -> String {
        format!(
            "{}{}",
            if self.is_negated() { "not." } else { "" },
            self.names().1
        )
    }

    pub fn standing(&self) -> Standing {
        match self.result {
            _ if self.is_error() => Standing::Failed,
            Outcome::Fail => Standing::Failed,
            Outcome::Inconclusive => Standing::Inconclusive,
            Outcome::Pass => Standing::Passed,
        }
    }

    /// The runner's word counts where it is known: a test may pass with some samples failing.
    pub fn test_standing(&self) -> Standing {
        match (
            self.adjudge.as_ref().and_then(|it| it.test_status),
            self.standing(),
        ) {
            (Some(Status::Failed), _) => Standing::Failed,
            (Some(_), Standing::Failed) => Standing::Passed,
            (_, standing) => standing,
        }
    }

    pub fn title(&self) -> String {
        let case = self.empty_case("");
        case.title().trim_start_matches(" > ").into()
    }

    pub fn usage(&self) -> Option<Usage> {
        self.judge_input_tokens
            .or(self.judge_output_tokens)
            .map(|_| Usage {
                input_tokens: self.judge_input_tokens.unwrap_or_default(),
                output_tokens: self.judge_output_tokens.unwrap_or_default(),
            })
    }

    /// LLMAssert may give an inconclusive the score 0.
    pub fn counted_score(&self) -> Option<f64> {
        let no_claims = self.adjudge.as_ref().and_then(|added| added.no_claims);
        (self.score).filter(|_| self.result != Outcome::Inconclusive && no_claims != Some(true))
    }
}
