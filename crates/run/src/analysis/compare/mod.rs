//! Compares two runs case by case, and tells a regression from noise.
//!
//! "No regression" must mean that one could have been seen. So a head run that checked little or
//! nothing is `Incomplete`, and a handful of cases is `TooFew`.

mod cases;
mod interval;
mod keys;
mod notes;
mod render;
mod scores;
mod significance;
#[cfg(test)]
mod tests;

use serde::{Deserialize, Serialize};
use tsify::Tsify;

pub use cases::{CaseChange, CaseChanges};
pub use keys::{KeyChange, KeyResult};
pub use notes::Note;
pub use render::{ComparisonFormat, render};

use crate::analysis::summary::counted;
use crate::record::Run;
use adjudge_verdict::Result;

#[derive(Debug, Default, Deserialize, Tsify)]
#[serde(rename_all = "camelCase", deny_unknown_fields, default)]
pub struct CompareOptions {
    /// Feedback keys such as latency. The keys of `.not` need not be named.
    pub lower_is_better: Vec<String>,
    /// Keys to leave out.
    pub ignore: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub enum ComparisonOutcome {
    Regression,
    /// Too little was checked for the absence of a regression to mean anything.
    Incomplete,
    TooFew,
    Improvement,
    NoChange,
}

impl ComparisonOutcome {
    pub fn exit_code(self) -> u8 {
        match self {
            Self::Regression => 1,
            Self::Incomplete => 2,
            Self::TooFew | Self::Improvement | Self::NoChange => 0,
        }
    }
}

#[derive(Debug, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct ComparedRun {
    pub id: String,
    pub started_at: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub branch: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub commit: Option<String>,
    pub cases: usize,
}

/// All of its text is plain, and holds users' words.
#[derive(Debug, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Comparison {
    pub outcome: ComparisonOutcome,
    /// Holds none of the user's text.
    pub headline: String,
    /// What a reader must know before trusting the figures.
    #[tsify(type = "string[]")]
    pub notes: Vec<Note>,
    pub base: ComparedRun,
    pub head: ComparedRun,
    /// The number of tests that ran in both.
    pub paired_cases: usize,
    /// The pass rate, then the keys by name.
    pub keys: Vec<KeyChange>,
    #[serde(flatten)]
    pub cases: CaseChanges,
}

pub fn compare(base: &Run, head: &Run, options: &CompareOptions) -> Result<Comparison> {
    let matches = cases::match_up(base, head);
    let keys = keys::compare(&matches, options)?;
    let gaps = notes::gaps(head, &matches, &keys);
    let paired_cases = matches.iter().filter_map(cases::Match::both).count();
    let count = |result| keys.iter().filter(|key| key.result == result).count();
    let (worse, better) = (count(KeyResult::Regression), count(KeyResult::Improvement));
    let paired = counted(paired_cases, "paired case");
    let (outcome, headline) = if worse > 0 {
        let keys = counted(worse, "key");
        let headline = format!("Regression: {keys} got worse beyond noise, over {paired}.");
        (ComparisonOutcome::Regression, headline)
    } else if !gaps.is_empty() {
        let headline = "Incomplete: too little was checked to rule out a regression.";
        (ComparisonOutcome::Incomplete, headline.into())
    } else if better > 0 {
        let keys = counted(better, "key");
        let headline = format!("No regression, and {keys} improved beyond noise, over {paired}.");
        (ComparisonOutcome::Improvement, headline)
    } else if count(KeyResult::NoChange) == 0 {
        let headline = format!("Too few cases to tell: {paired}.");
        (ComparisonOutcome::TooFew, headline)
    } else {
        let headline = format!("No regression beyond noise, over {paired}.");
        (ComparisonOutcome::NoChange, headline)
    };
    Ok(Comparison {
        outcome,
        headline,
        notes: [gaps, notes::cautions(base, head, &matches, &keys)].concat(),
        base: describe(base),
        head: describe(head),
        paired_cases,
        keys,
        cases: cases::changes(&matches),
    })
}

fn describe(run: &Run) -> ComparedRun {
    let git = run.git.clone().unwrap_or_default();
    ComparedRun {
        id: run.id.clone(),
        started_at: run.started_at.clone(),
        branch: git.branch,
        commit: git.commit,
        cases: run.cases.len(),
    }
}
