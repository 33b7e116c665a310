//! Judges each claim of an output against its context, with small models.
//!
//! For each claim: find the few sentences that bear on it, ask the entailment
//! model once, and overrule it where an exact check finds a fault. The model
//! alone is not enough, since it overlooks numbers and names and will agree to
//! a plausible claim that the context never touches.
//!
//! The context is embedded once, so the cost is linear in its length.

mod context;
mod evidence;
mod faults;
mod figures;
mod plain;
mod statement;
mod support;

use std::ops::Range;

use self::context::Context;
use self::evidence::Selection;
use self::statement::Statement;
use self::support::Reading;
use super::models::Models;
use super::parts;
use crate::pipeline::assessment::{Assessment, Observation};
use crate::text::sentences;
use crate::text::words::slice;
use adjudge_verdict::Result;

/// A longer claim is judged in parts, so that it fits the model beside its evidence.
const MAX_CLAIM_WORDS: usize = 100;
const NO_CLAIMS: &str = "The output makes no claims, so there was nothing to check.";

/// Gives one observation for each of `claims`, which are spans of `output`.
pub async fn assess(
    models: &Models<'_>,
    output: &str,
    claims: &[Range<usize>],
    passages: &[String],
) -> Result<Assessment> {
    if claims.is_empty() {
        return Ok(Assessment::weakest(Vec::new(), NO_CLAIMS));
    }
    parts::require_words(output)?;
    let claims: Vec<_> = claims
        .iter()
        .flat_map(|span| sentences::cut(output, span, MAX_CLAIM_WORDS))
        .collect();
    let context = Context::new(passages);
    let statements: Vec<_> = claims
        .iter()
        .map(|span| Statement::new(plain::prose(slice(output, span), None)))
        .collect();
    let unit_vectors = models.embed(&context.texts()).await?;
    let claim_vectors = models
        .embed(&Vec::from_iter(
            statements.iter().map(|claim| claim.text.as_str()),
        ))
        .await?;

    let mut observations = Vec::new();
    for ((span, claim), vector) in claims.iter().zip(&statements).zip(&claim_vectors) {
        let selection = Selection::new(&context, &unit_vectors, claim, vector);
        let (score, reason) = if selection.repeats(claim) {
            support::verbatim()
        } else {
            let labels = models
                .entail(&[(&selection.premise(), &selection.hypothesis(claim))])
                .await?;
            let reading = labels.first().map(Reading::from).unwrap_or_default();
            let fault = faults::find(claim, &context, &selection, reading);
            support::weigh(claim, &context, reading, fault)
        };
        observations.push(Observation {
            kind: "claim",
            span: span.clone(),
            score,
            evidence: selection.nearest(),
            reason,
        });
    }
    Ok(Assessment::weakest(observations, NO_CLAIMS))
}
