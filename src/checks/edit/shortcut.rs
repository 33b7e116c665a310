//! Settles an edit assertion that passes, from a count that the direct export has made.
//!
//! Taking a whole request through the pipeline costs far more than counting a sentence's edits.
//! A failure or a bad option needs a message, and is still left to the pipeline.

use serde::Deserialize;
use serde_json::{Map, Value};

use super::{EditCheck, EditScale, JUDGE};
use crate::checks::Check;
use crate::input;
use crate::judge::Trail;
use crate::pipeline::conclude;
use crate::pipeline::langsmith::Distance;
use adjudge_verdict::Verdict;

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
struct Options {
    threshold: Option<f64>,
    min_similarity: Option<f64>,
    max_distance: Option<f64>,
}

/// The verdict that the pipeline would give, if that is a pass.
pub fn passing(
    edits: usize,
    longer: usize,
    scale: EditScale,
    options: Value,
    negated: bool,
    langsmith: bool,
) -> Option<Verdict> {
    let mut options = match options {
        Value::Null => Map::new(),
        Value::Object(options) => options,
        _ => return None,
    };
    if langsmith {
        let distance = match scale {
            EditScale::Relative => Distance::ShareOfText,
            EditScale::Absolute => Distance::Edits,
        };
        distance.translate(&mut options).ok()?;
    }
    let options: Options = match options.is_empty() {
        true => Options::default(),
        false => input::read("", Value::Object(options)).ok()?,
    };
    let check = EditCheck {
        scale,
        min_similarity: options.min_similarity,
        max_distance: options.max_distance,
        ..EditCheck::default()
    };
    let threshold = check.threshold(options.threshold).ok()?;
    let assessment = check.assessment(edits, longer);
    let mut verdict = conclude::unscored(threshold, negated, &Trail::default(), 0.0);
    conclude::score(&mut verdict, &assessment, None, threshold);
    verdict.judge = JUDGE.to_owned();
    verdict.reasoning = assessment.reasoning;
    verdict.pass.then_some(verdict)
}
