//! Asks the model whether a claim follows from its evidence, in as few passes as settle that.

use adjudge_verdict::Result;

use super::SURE;
use super::context::Context;
use super::evidence::Selection;
use super::statement::{Statement, Term};
use crate::judge::offline::claims;
use crate::judge::offline::language::Language;
use crate::judge::offline::models::Models;

/// At these log-odds a claim scores over 0.9, and is not worth a second reading against a long premise.
const CLEAR: f32 = 0.5;
/// A premise of up to this many bytes is quick to read.
const SHORT_PREMISE: usize = 400;

/// The log-odds that it does. `unknown` are its terms that the context never uses.
///
/// `before` is the supported claim that this one points back to, if there is one. The model gets it
/// on both sides, so that it says who "it" is and is not judged again.
pub async fn odds(
    models: &Models<'_>,
    context: &Context<'_>,
    claim: &Statement,
    before: &str,
    selection: &Selection<'_>,
    unknown: &[&Term],
) -> Result<f32> {
    let entail = async |evidence: &str, text: &str| {
        let (premise, hypothesis) = (format!("{evidence} {before}"), format!("{before} {text}"));
        let pair = (premise.trim(), hypothesis.trim());
        Result::<_>::Ok(models.entail(Language::English, &[pair]).await?[0])
    };
    let (near, wide) = (selection.premise(), selection.wider_premise());
    let hypothesis = selection.hypothesis(claim);
    let mut odds = entail(&near, &hypothesis).await?;
    let enough = if wide.len() <= SHORT_PREMISE {
        SURE
    } else {
        CLEAR
    };
    if odds < enough && wide != near {
        odds = odds.max(entail(&wide, &hypothesis).await?);
    }
    // The context's own words soften the model's doubt, so the rest is read without them too.
    if let Some(bare) = claim.unpadded(unknown).filter(|_| odds < 0.0) {
        odds = odds.min(entail(&wide, &claims::as_sentence(bare)).await?);
    }
    // So does a list of the context's things, for one that is added to it.
    for item in claim.items() {
        let mut terms = claim
            .terms
            .iter()
            .filter(|term| item.contains(&term.at))
            .peekable();
        if terms.peek().is_some() && terms.all(|term| !context.knows(&term.stem)) {
            let mention = format!("This text mentions {}.", claim.quote_words(&item));
            odds = odds.min(entail(&wide, &mention).await?);
        }
    }
    Ok(odds)
}
