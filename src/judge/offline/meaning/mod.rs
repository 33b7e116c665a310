//! Decides whether two texts mean the same.
//!
//! An entailment model reads each claim of either text against the nearest claims of the other.
//! The score is that of the worst claim, so one changed, missing or added fact fails a text of any
//! length. A claim takes at most two passes of the model, and none if both texts have it.

mod exact;
mod order;
mod side;
mod terms;

use adjudge_verdict::{Result, Score};

use self::side::{Reading, Side};
use self::terms::Terms;
use super::claims;
use super::language::Language;
use super::margin::{self, log_odds};
use super::models::Models;
use crate::pipeline::assessment::{Assessment, Evidence, Observation};

/// The bias, and the weight of each sign in `judge`. `training/meaning.mjs` fits them.
const ENGLISH: &[f32] = &include!("english.json");
const OTHER: &[f32] = &include!("other.json");
/// Entailment with these log-odds is beyond doubt.
const SURE: f32 = 3.0;
/// The margin of a difference that an exact check has found.
const PROVEN: f32 = -4.0;

const ADDED: &str = "The reference does not say this.";
const MISSING: &str = "The output leaves out something that the reference says.";

pub async fn assess(
    models: &Models<'_>,
    language: Language,
    output: &str,
    reference: &str,
) -> Result<Assessment> {
    let answers = claims::opening_answer(output).zip(claims::opening_answer(reference));
    if answers.is_some_and(|(ours, theirs)| ours.is_yes != theirs.is_yes) {
        let reason = "One text answers yes and the other no.";
        return Ok(Assessment::overall(margin::score(PROVEN), reason));
    }
    let Some([ours, theirs]) = Side::both(models, language, [output, reference]).await? else {
        let reason = "One text has no words, and the two are not equal.";
        return Ok(Assessment::overall(Score::ZERO, reason));
    };
    let added = ours.read_against(models, language, &theirs).await?;
    let missing = theirs.read_against(models, language, &ours).await?;
    let mut observations = Vec::new();
    for (readings, others, if_alone) in [(&added, &missing, ADDED), (&missing, &added, MISSING)] {
        for (at, reading) in readings.iter().enumerate() {
            let Some(other) = others.get(reading.nearest) else {
                continue;
            };
            // Two claims that are nearest to each other are judged once, by the less supported.
            let is_pair = other.nearest == at;
            if is_pair && (other.odds, if_alone == ADDED) < (reading.odds, if_alone == MISSING) {
                continue;
            }
            let (margin, reason) = judge(models, language, reading, other, is_pair);
            let [in_output, in_reference] = match if_alone {
                ADDED => [reading, other],
                _ => [other, reading],
            };
            observations.push(Observation {
                kind: "meaning",
                span: in_output.claim.span.clone(),
                score: margin::score(margin),
                evidence: Some(Evidence {
                    passage: 0,
                    span: in_reference.claim.span.clone(),
                }),
                reason: reason.unwrap_or(if_alone).to_owned(),
            });
        }
    }
    if let Some([in_output, in_reference]) = order::reversed(reference, &missing, &added) {
        observations.push(Observation {
            kind: "meaning",
            span: in_output.span.clone(),
            score: margin::score(PROVEN),
            evidence: Some(Evidence {
                passage: 0,
                span: in_reference.span.clone(),
            }),
            reason: "The reference has this step after another, and the output has it before."
                .to_owned(),
        });
    }
    observations.sort_by_key(|observation| observation.span.start);
    Ok(Assessment::weakest(observations, ""))
}

/// The margin of one claim, and the reason for it unless the other text merely lacks the claim.
fn judge(
    models: &Models<'_>,
    language: Language,
    ours: &Reading,
    theirs: &Reading,
    is_pair: bool,
) -> (f32, Option<&'static str>) {
    if ours.odds == f32::MAX {
        return (
            f32::MAX,
            Some("Apart from markup and small talk, both texts say this word for word."),
        );
    }
    if let Some(fault) = exact::fault(language, ours, theirs) {
        return (PROVEN, Some(fault));
    }
    if exact::adds_fact(ours, theirs) {
        return (PROVEN, None);
    }
    // That a claim's neighbour is supported says nothing for the claim.
    let converse = if is_pair {
        theirs.odds.min(log_odds(1.0))
    } else {
        ours.odds
    };
    let doubt = |enough: f32| 1.0 / (1.0 + (ours.odds - enough).exp());
    let [a, b] = [ours, theirs].map(|reading| Terms::of(&reading.claim.text));
    // A detail may be left out, but a word that takes another's place has to be a synonym.
    let is_replaced = a.not_in(&Terms::of(&ours.passage)) == 1 && b.not_in(&a) == 1;
    // The model is easily fooled by the same words in another order, so it has to be surer.
    let [moved, exchanged] = a.disorder(&b);
    let signs = [
        ours.odds,
        converse,
        f32::from(is_replaced) * doubt(0.0),
        moved * doubt(SURE + 1.0),
        exchanged * doubt(SURE + 2.0),
    ];
    let weights = match language {
        Language::English => ENGLISH,
        Language::Other => OTHER,
    };
    let margin = models.weigh(&ours.claim.text, weights, signs);
    let reason = match margin {
        0.0.. => Some("The output and the reference say much the same."),
        _ if exchanged > 0.0 => Some("The same things appear in different roles."),
        _ if is_pair && converse < 0.0 => Some("The output and the reference disagree."),
        _ => None,
    };
    (margin, reason)
}
