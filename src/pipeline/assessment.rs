//! What a check found, before the threshold, `.not` and redaction are applied.
//!
//! It points into the user's texts by byte range and holds no copy of them, so a quote can only
//! ever be the user's own words.

use std::ops::Range;

use adjudge_verdict::Score;

#[derive(Clone, Debug, PartialEq)]
pub struct Assessment {
    pub score: Score,
    pub reasoning: String,
    pub observations: Vec<Observation>,
    /// What each observation is about, if they are about items and not parts of the output.
    pub items: Vec<String>,
    /// Set by a check whose threshold is a number of edits.
    pub edits: Option<usize>,
    /// Whether there was no output to judge, which fails with and without `.not`.
    pub is_blank: bool,
    /// Whether it is at full score only because the output claims nothing.
    pub has_no_claims: bool,
}

impl Assessment {
    /// An assessment of the output as a whole.
    pub fn overall(score: Score, reasoning: impl Into<String>) -> Self {
        Self {
            score,
            reasoning: reasoning.into(),
            observations: Vec::new(),
            items: Vec::new(),
            edits: None,
            is_blank: false,
            has_no_claims: false,
        }
    }

    /// An assessment that is as good as its worst part, so that no fault is averaged away.
    /// `if_none` is the reasoning when there are no parts.
    pub fn weakest(observations: Vec<Observation>, if_none: &str) -> Self {
        let score = Score::weakest(observations.iter().map(|part| part.score));
        let worst = observations.iter().find(|part| part.score == score);
        let reasoning = worst.map_or(if_none, |part| &part.reason).to_owned();
        Self {
            observations,
            ..Self::overall(score, reasoning)
        }
    }

    pub fn of_items(score: Score, reasoning: String, items: Vec<Item>) -> Self {
        let mut assessment = Self::overall(score, reasoning);
        for Item {
            kind,
            text,
            score,
            evidence,
            reason,
        } in items
        {
            assessment.items.push(text);
            assessment.observations.push(Observation {
                kind,
                span: 0..0,
                score,
                evidence,
                reason,
            });
        }
        assessment
    }

    /// Scores a list of forbidden items by the one that holds best, so that `.not` means none.
    pub fn by_strongest(mut self) -> Self {
        let parts = self.observations.iter();
        if let Some(strongest) = parts.reduce(|a, b| if b.score > a.score { b } else { a }) {
            (self.score, self.reasoning) = (strongest.score, strongest.reason.clone());
        }
        self
    }

    pub fn weakest_item(items: Vec<Item>) -> Self {
        let Self {
            observations,
            items,
            ..
        } = Self::of_items(Score::ONE, String::new(), items);
        Self {
            items,
            ..Self::weakest(observations, "")
        }
    }
}

/// A judgment of something that has no place in the output, such as a criterion or a missing call.
pub struct Item {
    pub kind: &'static str,
    pub text: String,
    pub score: Score,
    pub evidence: Option<Evidence>,
    pub reason: String,
}

impl Item {
    pub fn judged(kind: &'static str, text: &str, score: Score, reason: String) -> Self {
        Self {
            kind,
            text: text.to_owned(),
            score,
            evidence: None,
            reason,
        }
    }

    pub fn exact(kind: &'static str, text: String, holds: bool, reason: String) -> Self {
        Self::judged(
            kind,
            &text,
            if holds { Score::ONE } else { Score::ZERO },
            reason,
        )
    }
}

/// A judgment of one part of the output.
#[derive(Clone, Debug, PartialEq)]
pub struct Observation {
    /// Such as "claim" or "email".
    pub kind: &'static str,
    /// Bytes of the output.
    pub span: Range<usize>,
    pub score: Score,
    pub evidence: Option<Evidence>,
    pub reason: String,
}

/// Where in the context the evidence stands.
#[derive(Clone, Debug, PartialEq)]
pub struct Evidence {
    /// An index into the check's passages.
    pub passage: usize,
    /// Bytes of that passage.
    pub span: Range<usize>,
}
