//! The edit distance between the output and a reference, as a count or as a similarity.
//!
//! Both texts arrive in NFC, since the host has the Unicode tables. No judge is asked.

use std::cell::{Cell, RefCell};

use adjudge_distance::Levenshtein;
use async_trait::async_trait;
use serde::Deserialize;
use tsify::Tsify;

use super::{Check, Wording};
use crate::judge::{Halt, Judge};
use crate::pii::Redactor;
use crate::pipeline::assessment::Assessment;
use crate::pipeline::message::{self, Section};
use crate::pipeline::threshold::{Bound, Threshold};
use crate::text::difference;
use adjudge_verdict::Score;
use adjudge_verdict::Verdict;
use adjudge_verdict::{Code, Error, Result};

pub mod shortcut;

const JUDGE: &str = "edit distance";
const DEFAULT_SIMILARITY: Score = Score::clamped(0.8);
const DEFAULT_EDITS: usize = 5;

/// In UTF-16 units, which the host knows without reading the text.
const LONGEST_TEXT: usize = 2_000_000;

/// Past the threshold, edits are still counted while their number times the longer length is under
/// this. That is a fraction of a second, and covers any two texts of 100,000 characters.
const COUNTING_BUDGET: u64 = 10_000_000_000;

thread_local! {
    static KERNEL: RefCell<Levenshtein> = RefCell::default();
}

/// What `threshold` and `maxDistance` measure.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, Tsify)]
#[serde(rename_all = "lowercase")]
pub enum EditScale {
    /// A share of the longer text.
    #[default]
    Relative,
    /// A number of edits.
    Absolute,
}

#[derive(Debug, Default, Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct EditCheck {
    output: String,
    reference: String,
    scale: EditScale,
    /// A lone surrogate arrives as U+FFFD. For each text that has one, these are the code points
    /// that its U+FFFDs stand for, in order.
    #[serde(default)]
    replaced: [Vec<u16>; 2],
    /// The least similarity, 1 - edits / longer length, that passes.
    #[serde(default)]
    min_similarity: Option<f64>,
    /// The greatest distance that passes: a share of the longer text for `toBeRelativeCloseTo`, a
    /// number of edits for `toBeAbsoluteCloseTo`.
    #[serde(default)]
    max_distance: Option<f64>,
    /// Whether counting stopped early, so that the edits are a lower bound.
    #[serde(skip)]
    stopped: Cell<bool>,
}

pub fn require_comparable_length(length: usize) -> Result<()> {
    if length <= LONGEST_TEXT {
        return Ok(());
    }
    let problem = format!(
        "A text of length {length} is over the limit of {LONGEST_TEXT} for edit distance. \
         Compare it in parts."
    );
    Err(Error::new(Code::InputTooLarge, problem))
}

/// One division, so that 3 edits in 10 give the very number that `0.7` stands for.
pub fn similarity(edits: usize, longer: usize) -> f64 {
    match longer {
        0 => 1.0,
        _ => longer.saturating_sub(edits) as f64 / longer as f64,
    }
}

impl EditCheck {
    fn limits_edits(&self) -> bool {
        self.scale == EditScale::Absolute && self.min_similarity.is_none()
    }

    fn assessment(&self, edits: usize, longer: usize) -> Assessment {
        let count = self.count(edits);
        let reasoning = format!("The texts are {count} apart, and the longer has length {longer}.");
        Assessment {
            edits: Some(edits),
            ..Assessment::overall(Score::clamped(similarity(edits, longer)), reasoning)
        }
    }

    fn count(&self, edits: usize) -> String {
        match (self.stopped.get(), edits) {
            (true, _) => format!("at least {edits} edits"),
            (false, 1) => "1 edit".to_owned(),
            (false, _) => format!("{edits} edits"),
        }
    }
}

#[async_trait(?Send)]
impl Check for EditCheck {
    fn output(&self) -> &str {
        &self.output
    }

    fn reference(&self) -> Option<&str> {
        Some(&self.reference)
    }

    fn threshold(&self, inline: Option<f64>) -> Result<Threshold> {
        let edits = match (self.limits_edits(), inline, self.max_distance) {
            (true, None, None) => None,
            (true, Some(value), None) => Some(edits_option("threshold", value)?),
            (true, None, Some(value)) => Some(edits_option("maxDistance", value)?),
            // This also refuses two spellings at once.
            (_, _, distance) => {
                let similarity = self.min_similarity;
                return Threshold::min_similarity(inline, similarity, distance, DEFAULT_SIMILARITY);
            }
        };
        Ok(Threshold::resolve(edits, Bound::MaxEdits(DEFAULT_EDITS)))
    }

    async fn assess(&self, judge: &Judge<'_>) -> Result<Assessment, Halt> {
        judge.credit(JUDGE);
        let output = code_points(&self.output, &self.replaced[0]);
        let reference = code_points(&self.reference, &self.replaced[1]);
        let longer = output.len().max(reference.len());
        let max = worth_counting(judge.threshold().bound, longer);
        let counted = KERNEL.with_borrow_mut(|kernel| kernel.distance(&output, &reference, max));
        self.stopped.set(counted.is_none());
        let edits = counted.unwrap_or((max + 1).max(output.len().abs_diff(reference.len())));
        Ok(self.assessment(edits, longer))
    }

    fn wording(&self) -> Wording {
        Wording {
            argument: "expected",
            score: "similarity",
        }
    }

    fn headline(&self, verdict: &Verdict) -> String {
        let count = self.count(verdict.edits.unwrap_or_default() as usize);
        match (verdict.negated, verdict.edits) {
            (false, _) => format!("The texts are {count} apart, which is not close enough."),
            (true, Some(0)) => "The texts are equal, but they should not be close.".to_owned(),
            (true, _) => format!("The texts are only {count} apart, but they should not be close."),
        }
    }

    fn figures(&self, verdict: &Verdict) -> ((&'static str, String), String) {
        let bound = |words| if self.stopped.get() { words } else { "" };
        if self.limits_edits() {
            let edits = format!(
                "{}{}",
                bound("at least "),
                verdict.edits.unwrap_or_default()
            );
            return (("Edits", edits), format!("at most {}", verdict.threshold));
        }
        let score = verdict.score.unwrap_or_default();
        let (score, threshold) = message::side_by_side(score, verdict.threshold);
        let score = format!("{}{score} (1 - edits / longer length)", bound("at most "));
        (("Similarity", score), threshold)
    }

    fn sections(&self, verdict: &Verdict, redactor: &mut Redactor) -> Vec<Section> {
        let sections = difference::show(
            ["Expected", "Received"],
            &self.reference,
            &self.output,
            redactor,
        );
        match (sections.is_empty(), verdict.edits) {
            (false, _) => sections,
            (true, Some(0)) => vec![Section::quoting("Both texts", &self.output, redactor)],
            (true, _) => vec![Section::new(
                "Difference",
                "The texts differ only in lone surrogates, such as half of an emoji.",
            )],
        }
    }
}

fn edits_option(name: &str, value: f64) -> Result<Bound> {
    if value >= 0.0 && value.fract() == 0.0 {
        return Ok(Bound::MaxEdits(value as usize));
    }
    Err(Error::invalid(format!(
        "`{name}`: expected a whole number of edits, 0 or more, got {value}. \
         For a share of the text, use `minSimilarity`."
    )))
}

/// The number of edits at which to stop counting. Any more are sure to miss `bound`.
fn worth_counting(bound: Bound, longer: usize) -> usize {
    let allowed = match bound {
        Bound::MaxEdits(edits) => edits,
        Bound::MinScore(score) => ((1.0 - score.get()) * longer as f64) as usize + 1,
    };
    let affordable = (COUNTING_BUDGET / longer.max(1) as u64).min(longer as u64);
    allowed.max(affordable as usize).min(longer)
}

fn code_points(text: &str, replaced: &[u16]) -> Vec<u32> {
    let mut replaced = replaced.iter().map(|&unit| u32::from(unit));
    let mut points = Vec::with_capacity(text.len());
    for character in text.chars() {
        points.push(match character {
            char::REPLACEMENT_CHARACTER => replaced.next().unwrap_or(u32::from(character)),
            _ => u32::from(character),
        });
    }
    points
}
