//! Chooses an assertion's threshold: inline, else remote, else the default.
//!
//! The source stays with the value, so a failure can say where to change it.

use crate::pipeline::assessment::Assessment;
use adjudge_verdict::Score;
use adjudge_verdict::{Error, Result};

/// Where a threshold came from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ThresholdSource {
    Inline,
    Remote,
    Default,
}

impl ThresholdSource {
    pub fn name(self) -> &'static str {
        match self {
            Self::Inline => "inline",
            Self::Remote => "remote",
            Self::Default => "default",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Bound {
    MinScore(Score),
    MaxEdits(usize),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Threshold {
    pub bound: Bound,
    pub source: ThresholdSource,
}

impl Threshold {
    /// Zero counts as given.
    pub fn resolve(inline: Option<Bound>, default: Bound) -> Self {
        let source = inline.map_or(ThresholdSource::Default, |_| ThresholdSource::Inline);
        let bound = inline.unwrap_or(default);
        Self { bound, source }
    }

    /// Puts the dashboard's threshold, if it has one, in place of a default.
    pub fn or_remote(self, remote: Option<Score>) -> Self {
        match (self.source, remote) {
            (ThresholdSource::Default, Some(score)) => Self {
                bound: Bound::MinScore(score),
                source: ThresholdSource::Remote,
            },
            _ => self,
        }
    }

    pub fn min_score(inline: Option<f64>, default: Score) -> Result<Self> {
        let inline = inline.map(|value| score_option("threshold", value));
        let inline = inline.transpose()?.map(Bound::MinScore);
        Ok(Self::resolve(inline, Bound::MinScore(default)))
    }

    /// A similarity threshold, which the user may spell in any one of three ways.
    pub fn min_similarity(
        threshold: Option<f64>,
        min_similarity: Option<f64>,
        max_distance: Option<f64>,
        default: Score,
    ) -> Result<Self> {
        let inline = match (threshold, min_similarity, max_distance) {
            (threshold, None, None) => return Self::min_score(threshold, default),
            (None, Some(value), None) => score_option("minSimilarity", value)?,
            (None, None, Some(value)) => {
                Score::clamped(1.0 - score_option("maxDistance", value)?.get())
            }
            _ => {
                return Err(Error::invalid(
                    "Give only one of `threshold`, `minSimilarity` and `maxDistance`.",
                ));
            }
        };
        Self::min_score(Some(inline.get()), default)
    }

    pub fn value(self) -> f64 {
        match self.bound {
            Bound::MinScore(score) => score.get(),
            Bound::MaxEdits(edits) => edits as f64,
        }
    }

    pub fn admits(self, score: Score) -> bool {
        matches!(self.bound, Bound::MinScore(minimum) if score >= minimum)
    }

    pub fn is_met_by(self, assessment: &Assessment) -> bool {
        match self.bound {
            Bound::MinScore(_) => self.admits(assessment.score),
            Bound::MaxEdits(maximum) => assessment.edits.is_some_and(|edits| edits <= maximum),
        }
    }
}

fn score_option(name: &str, value: f64) -> Result<Score> {
    Score::try_from(value).map_err(|problem| Error::invalid(format!("`{name}`: {problem}.")))
}
