//! Compares two runs case by case, and tells a regression from noise.
//!
//! "No regression" must mean that one could have been seen. So a head run that checked little or
//! nothing is `Incomplete`, and a handful of cases is `TooFew`.

mod cases;
mod checks;
mod gate;
mod headline;
mod interval;
mod keys;
mod notes;
mod pairing;
mod render;
mod safety;
mod scores;
mod significance;
mod slices;
#[cfg(test)]
mod tests;
mod worst;

use serde::{Deserialize, Serialize};
use tsify::Tsify;

pub use cases::{CaseChange, CaseChanges};
pub use keys::{KeyChange, KeyResult};
pub(super) use keys::{PASS_RATE, in_groups};
pub use notes::Note;
pub(super) use pairing::{Match, across_variants};
pub use render::{ComparisonFormat, render};
pub(super) use scores::{mean, pass_share};
pub use slices::{SliceChange, SliceChanges};
pub use worst::{CaseSide, QuotedFinding, WorstCase};

use crate::record::Run;
use adjudge_verdict::Result;

#[derive(Debug, Default, Deserialize, Tsify)]
#[serde(rename_all = "camelCase", deny_unknown_fields, default)]
pub struct CompareOptions {
    /// Feedback keys such as latency. The keys of `.not` need not be named.
    pub lower_is_better: Vec<String>,
    /// Keys to leave out.
    pub ignore: Vec<String>,
    /// Keys of which one new failure is a regression, as of a safety check, or "any".
    pub fail_on: Vec<String>,
    /// A name of the tests' metadata, within each value of which the runs are compared too.
    pub by: Option<String>,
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
    /// Counts the tests that newly fail, and holds none of the user's text.
    pub headline: String,
    /// What a reader must know before trusting the figures.
    #[tsify(type = "string[]")]
    pub notes: Vec<Note>,
    pub base: ComparedRun,
    pub head: ComparedRun,
    /// The number of tests that ran in both.
    pub paired_cases: usize,
    /// For each variant, the pass rate and then the keys by name.
    pub keys: Vec<KeyChange>,
    /// What `by` can be.
    pub slice_names: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sliced: Option<SliceChanges>,
    /// At most ten, the worst first.
    pub worst: Vec<WorstCase>,
    #[serde(flatten)]
    pub cases: CaseChanges,
}

pub fn compare(base: &Run, head: &Run, options: &CompareOptions) -> Result<Comparison> {
    let pairing = pairing::pair(base, head);
    let matches = &pairing.matches;
    let mut keys = keys::compare(matches, options)?;
    let slice_names = super::slices::names(head.cases.iter().chain(&base.cases));
    let by = (options.by.as_ref()).map(|by| super::slices::find(by, &slice_names));
    let sliced = (by.transpose()?).map(|by| slices::compare(matches, by, options));
    let gate = gate::Gate::new(&keys, options);
    gate.require_pass_marks(head)?;
    let (breaches, errors) = (gate.breaches(matches), gate::new_errors(base, head));
    let cases = cases::changes(matches, &breaches);
    let gaps = notes::gaps(head, &pairing, &keys);
    let paired_cases = matches.iter().filter_map(pairing::Match::both).count();
    let findings = headline::Findings {
        keys: &keys,
        regressed_slices: sliced.as_ref().map_or(0, |it| it.regressed),
        breaches: &breaches,
        new_errors: errors.len(),
        named_errors: errors.iter().filter(|it| gate.counts(it)).count(),
        has_unsafe_error: errors.iter().any(|it| gate::is_unsafe(it, options)),
        has_gaps: !gaps.is_empty(),
        paired_cases,
    };
    let (outcome, headline) = headline::conclude(&findings, &cases);
    let in_slices = sliced.iter().flat_map(|it| &it.slices);
    let all_keys = Vec::from_iter(keys.iter().chain(in_slices.flat_map(|it| &it.keys)));
    let worst = worst::choose(matches, &breaches, &all_keys, &gate);
    gate::mark(&mut keys, &breaches);
    let cautions = notes::cautions(base, head, &pairing, &keys);
    Ok(Comparison {
        outcome,
        headline,
        notes: [Vec::from_iter(notes::new_errors(&errors)), gaps, cautions].concat(),
        base: describe(base),
        head: describe(head),
        paired_cases,
        keys,
        slice_names,
        sliced,
        worst,
        cases,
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
