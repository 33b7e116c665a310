//! Asks the model whether a claim follows from its evidence, in as few passes as settle that.
//!
//! The model's own verdict is on the claim as a whole, so one wrong word among many right ones
//! moves it little. A classifier that was fitted to `training/words/` reads its states word by word.

use adjudge_verdict::Result;

use super::SURE;
use super::evidence::Selection;
use super::statement::{Statement, Term};
use crate::judge::offline::claims;
use crate::judge::offline::language::Language;
use crate::judge::offline::models::Models;

/// The bias, and the weight of each sign in `margin`. `training/grounding.mjs` fits them.
const WEIGHTS: &[f32] = &include!("english.json");
/// Above this margin, no word of a claim is in doubt.
const CLEAR: f32 = 2.0;
/// A premise of up to this many bytes is quick to read.
const SHORT_PREMISE: usize = 400;

/// The log-odds that it does. `unknown` are its terms that the context never uses.
///
/// `before` is the supported claim that this one points back to, if there is one. The model gets it
/// on both sides, so that it says who "it" is and is not judged again.
pub async fn margin(
    models: &Models<'_>,
    claim: &Statement,
    before: &str,
    selection: &Selection<'_>,
    unknown: &[&Term],
) -> Result<f32> {
    let read = async |premise: &str, text: &str| {
        let weights = include_bytes!("words.bin");
        let [odds, weakest] = models
            .weakest_word(weights, [premise, before, text])
            .await?;
        // A paraphrase may puzzle the model. Its doubt about a near copy means more.
        let doubt = odds.min(0.0) / (1 + selection.changes(claim)) as f32;
        Result::<_>::Ok([weakest, doubt, (unknown.len() as f32).ln_1p()])
    };
    let weigh = |subject: &str, signs| models.weigh(subject, WEIGHTS, signs);
    let hypothesis = selection.hypothesis(claim);
    let (mut premise, wide) = (selection.premise(), selection.wider_premise());
    let mut margin = weigh(&claim.text, read(&premise, &hypothesis).await?);
    // A long premise is worth reading only if it could change the verdict.
    let enough = if wide.len() <= SHORT_PREMISE {
        SURE
    } else {
        0.0
    };
    if margin < enough && wide != premise {
        let second = weigh(&claim.text, read(&wide, &hypothesis).await?);
        if second > margin {
            (margin, premise) = (second, wide);
        }
    }
    if margin < 0.0 {
        return Ok(margin);
    }
    // The context's own words soften the model's doubt, so the rest is read without them too.
    if let Some(bare) = claim.unpadded(unknown).filter(|_| margin < CLEAR) {
        margin = margin.min(weigh("", read(&premise, &claims::as_sentence(bare)).await?));
    }
    // So does a list of the context's things, for one that is added to it.
    for item in claim.items() {
        let is_in = |term: &Term| item.contains(&term.at);
        let new = unknown.iter().filter(|term| is_in(term)).count();
        if new > 0 && new == claim.terms.iter().filter(|term| is_in(term)).count() {
            let mention = format!("This text mentions {}.", claim.quote_words(&item));
            margin = margin.min(
                models
                    .entail(Language::English, &[(&premise, &mention)])
                    .await?[0],
            );
        }
    }
    Ok(margin)
}
