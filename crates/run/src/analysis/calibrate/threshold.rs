//! Suggests the threshold with the best balanced accuracy, if it would hold on other rows.
//!
//! The best cut always looks good on the rows that chose it. So each row is judged at the cut
//! that the other four fifths chose, and that result must beat the current threshold by more
//! than noise. A row's fifth follows from its output, so the file's order changes nothing and a
//! copy of a row cannot vouch for it.

use std::hash::{DefaultHasher, Hash, Hasher};

use super::{Estimate, Trial};
use crate::analysis::evals::pass_rate::Z;
use crate::record::Verdict;

const FOLDS: u64 = 5;
/// Scored rows of each label.
pub const MIN_ROWS: usize = 15;
const MAX_EDITS: u32 = 200;

#[derive(Debug, PartialEq)]
pub enum Advice {
    TooFewRows,
    /// The verdicts do not follow from one threshold.
    NoThreshold,
    Found {
        current: f64,
        best: f64,
        /// The balanced accuracy on held-out rows.
        held_out: f64,
        /// Over the current threshold, on the same rows.
        gain: Estimate,
    },
}

/// What a matcher's threshold bounds.
#[derive(Clone, Copy)]
enum Scale {
    MinScore,
    MaxEdits,
}

impl Scale {
    fn passes(self, verdict: &Verdict, cut: f64) -> bool {
        match self {
            Self::MinScore => verdict.score.is_some_and(|score| score >= cut),
            Self::MaxEdits => verdict.edits.is_some_and(|edits| f64::from(edits) <= cut),
        }
    }

    fn agrees(self, trial: &Trial, cut: f64) -> bool {
        (trial.scored()).is_some_and(|verdict| self.passes(verdict, cut) == trial.label)
    }

    fn cuts(self) -> Vec<f64> {
        match self {
            Self::MinScore => (1..=100).map(|cut| f64::from(cut) / 100.0).collect(),
            Self::MaxEdits => (0..=MAX_EDITS).map(f64::from).collect(),
        }
    }

    /// Of equally good cuts it keeps `current`, else takes the one in the middle, which is the
    /// furthest from the rows that it parts.
    fn best_cut(self, trials: &[&Trial], current: f64) -> f64 {
        let good = trials.iter().filter(|trial| trial.label).count() as u64;
        let bad = trials.len() as u64 - good;
        // Balanced accuracy, scaled to whole numbers so that ties are exact.
        let merit = |cut: f64| -> u64 {
            let right = trials.iter().filter(|trial| self.agrees(trial, cut));
            right.map(|each| if each.label { bad } else { good }).sum()
        };
        let mut cuts = Vec::from_iter(self.cuts().into_iter().map(|cut| (merit(cut), cut)));
        let most = cuts.iter().map(|&(merit, _)| merit).max();
        let kept = merit(current);
        cuts.retain(|&(merit, _)| Some(merit) == most && merit > kept);
        cuts.get(cuts.len() / 2).map_or(current, |&(_, cut)| cut)
    }
}

pub fn advise(trials: &[Trial]) -> Advice {
    let has_enough = |label| {
        let scored = trials.iter().filter(|trial| trial.scored().is_some());
        scored.filter(|trial| trial.label == label).count() >= MIN_ROWS
    };
    if !(has_enough(true) && has_enough(false)) {
        return Advice::TooFewRows;
    }
    let counted = Vec::from_iter(trials.iter().filter(|trial| !trial.is_outage()));
    cross_validate(&counted).unwrap_or(Advice::NoThreshold)
}

fn cross_validate(trials: &[&Trial]) -> Option<Advice> {
    let verdicts = || trials.iter().filter_map(|trial| trial.scored());
    let current = verdicts().next()?.threshold;
    let explains = |scale: &Scale| verdicts().all(|each| scale.passes(each, current) == each.pass);
    let scales = [Scale::MinScore, Scale::MaxEdits].into_iter();
    // No score is above 1.
    let scale = scales.skip(usize::from(current > 1.0)).find(explains)?;

    let mut tallies = [Tally::default(); 2];
    for fold in 0..FOLDS {
        let (held_out, others): (Vec<&Trial>, Vec<_>) =
            trials.iter().partition(|trial| fold_of(trial) == fold);
        let cut = scale.best_cut(&others, current);
        for trial in held_out {
            tallies[usize::from(trial.label)].add(trial.agrees(), scale.agrees(trial, cut));
        }
    }
    let mean = |of: fn(Tally) -> f64| of(tallies[0]).midpoint(of(tallies[1]));
    let (centre, reach) = (
        mean(Tally::centre),
        Z * (mean(Tally::variance) / 2.0).sqrt(),
    );
    Some(Advice::Found {
        current,
        best: scale.best_cut(trials, current),
        held_out: mean(|tally| tally.right / tally.rows),
        gain: Estimate {
            value: mean(|tally| (tally.mended - tally.spoiled) / tally.rows),
            low: centre - reach,
            high: centre + reach,
        },
    })
}

fn fold_of(trial: &Trial) -> u64 {
    let mut hasher = DefaultHasher::new();
    trial.output.hash(&mut hasher);
    hasher.finish() % FOLDS
}

/// One label's held-out rows. Its interval is Bonett and Price's for paired shares, which adds
/// one mended and one spoiled row so that it holds when few rows change.
#[derive(Clone, Copy, Default)]
struct Tally {
    rows: f64,
    right: f64,
    mended: f64,
    spoiled: f64,
}

impl Tally {
    fn add(&mut self, was_right: bool, is_right: bool) {
        self.rows += 1.0;
        self.right += f64::from(is_right);
        self.mended += f64::from(is_right && !was_right);
        self.spoiled += f64::from(was_right && !is_right);
    }

    fn centre(self) -> f64 {
        (self.mended - self.spoiled) / (self.rows + 2.0)
    }

    fn variance(self) -> f64 {
        let changed = (self.mended + self.spoiled + 2.0) / (self.rows + 2.0);
        (changed - self.centre().powi(2)) / (self.rows + 2.0)
    }
}
