//! Asks the model whether a claim follows from its evidence, in as few passes as settle that.
//!
//! The model's own verdict is on the claim as a whole, so one wrong word among many right ones
//! moves it little. With the adapter that was fitted to `training/words/`, it marks each word.

use adjudge_verdict::Result;

use super::SURE;
use super::evidence::Selection;
use super::statement::{Statement, Term};
use crate::judge::offline::language::Language;
use crate::judge::offline::marks::Weakest;
use crate::judge::offline::models::Models;
use crate::text::words::slice;

/// The bias, and the weight of each sign in `read`. `training/grounding.mjs` fits them.
const WEIGHTS: &[f32] = &include!("english.json");
/// More would repeat the claim, which a failure shows anyway.
const MAX_QUOTED_BYTES: usize = 80;

pub struct Reading {
    /// The log-odds that the claim follows.
    pub margin: f32,
    /// Its words that are the least supported, unless they are many.
    pub doubted: Option<String>,
}

impl Reading {
    pub fn new(margin: f32, words: &str) -> Self {
        let is_shown = margin < 0.0 && (1..=MAX_QUOTED_BYTES).contains(&words.len());
        let doubted = is_shown.then(|| words.to_owned());
        Self { margin, doubted }
    }
}

/// `unknown` are the claim's terms that the context never uses.
///
/// `before` is the supported claim that this one points back to, if there is one. The model gets it
/// on both sides, so that it says who "it" is and is not judged again.
pub async fn read(
    models: &Models<'_>,
    claim: &Statement,
    before: &str,
    selection: &Selection<'_>,
    unknown: &[&Term],
) -> Result<Reading> {
    let hypothesis = selection.hypothesis(claim);
    let read = async |premise: &str| {
        let Weakest { odds, doubted } = models.weakest_word([premise, before, &hypothesis]).await?;
        let signs = [odds, (unknown.len() as f32).ln_1p()];
        Result::<_>::Ok((models.weigh(&claim.text, WEIGHTS, signs), doubted))
    };
    let mut premise = selection.premise();
    let (mut margin, mut span) = read(&premise).await?;
    // A long premise is worth reading only if it could change the verdict.
    let open = match selection.is_of_short_context() {
        true => f32::MIN..SURE,
        false => -SURE..0.0,
    };
    if open.contains(&margin) {
        let wide = selection
            .wider_premise(models, slice(&hypothesis, &span))
            .await?;
        if wide != premise {
            let second = read(&wide).await?;
            if second.0 > margin {
                ((margin, span), premise) = (second, wide);
            }
        }
    }
    if margin < 0.0 {
        let said = Statement::new(hypothesis);
        return Ok(Reading::new(margin, said.cite_words_in(&span)));
    }
    let mut weakest = Reading::new(margin, "");
    // A list of the context's things softens the model's doubt about one that is added to it.
    for item in claim.items() {
        let is_in = |term: &Term| item.contains(&term.at);
        let new = Vec::from_iter(unknown.iter().copied().filter(|term| is_in(term)));
        if !new.is_empty() && new.len() == claim.terms.iter().filter(|term| is_in(term)).count() {
            let mention = format!("This text mentions {}.", claim.quote_words(&item));
            let odds = models
                .entail(Language::English, &[(&premise, &mention)])
                .await?[0];
            if odds < weakest.margin {
                weakest = Reading::new(odds, claim.quote_terms(&new));
            }
        }
    }
    Ok(weakest)
}
