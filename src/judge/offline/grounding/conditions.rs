//! Finds a promise that is passed on without its condition, which the model takes to be implied.
//!
//! Any stretch of the evidence that the reply leaves out may be one. A classifier that was fitted
//! to `training/conditions/` tells "for members" from a detail such as "by email".

use std::collections::HashSet;
use std::ops::Range;

use adjudge_verdict::Result;

use super::statement::Statement;
use crate::judge::offline::language::Language;
use crate::judge::offline::margin::log_odds;
use crate::judge::offline::models::Models;

/// `training/conditions.mjs` has this too.
const LAYERS: u32 = 6;
/// A claim with fewer of a sentence's words is not passing that sentence on.
const MIN_REPEATED: usize = 2;
/// How much of a reply is read, to see whether it gives a condition in other words.
const REPLY_BYTES: usize = 600;

/// The condition that `source` puts on `claim`, if the `reply` doesn't give it anywhere.
pub async fn dropped(
    models: &Models<'_>,
    claim: &Statement,
    source: &Statement,
    reply: &[Statement],
) -> Result<Option<String>> {
    for stretch in left_out(claim, source, reply) {
        let texts = [source.quote_words(&stretch), &source.text];
        let role = Language::English.reader();
        let weights = include_bytes!("conditions.bin");
        let [_, limits] = models.probe(role, LAYERS, weights, &texts).await?;
        // The fitting script learns here which texts were read.
        let margin = models.weigh(&texts.join("\n"), &[0.0, 1.0], [log_odds(limits)]);
        if margin > 0.0 && !is_reworded(models, claim, texts[0], reply).await? {
            let start = source.words[stretch.start].span.start;
            let condition = source.cite(&(start..start + texts[0].len()));
            return Ok(Some(format!(
                "The context says this only with a condition: \"{condition}\"."
            )));
        }
    }
    Ok(None)
}

/// The runs of words in `source` that the `reply` mostly lacks, if `claim` repeats the rest.
fn left_out(claim: &Statement, source: &Statement, reply: &[Statement]) -> Vec<Range<usize>> {
    let figure_at = |at: usize| {
        let start = source.words.get(at)?.span.start;
        source.figures().find(|figure| figure.span.contains(&start))
    };
    let term_at = |at: usize| source.terms.iter().find(|term| term.at == at);
    let has = |said: &Statement, at: usize| match figure_at(at) {
        Some(known) => said.figures().any(|figure| known.supports(figure)),
        None => term_at(at).is_some_and(|term| said.has(term)),
    };
    // "Students" says nothing of a later "student card".
    let mut seen = HashSet::new();
    let repeated =
        Vec::from_iter((0..source.words.len()).filter(|&at| {
            has(claim, at) && term_at(at).is_none_or(|term| seen.insert(&term.stem))
        }));
    if repeated.len() < MIN_REPEATED.min(claim.terms.len()).max(1) {
        return Vec::new();
    }
    let starts = [0].into_iter().chain(repeated.iter().map(|at| at + 1));
    let ends = repeated.iter().copied().chain([source.words.len()]);
    let is_untold = |run: &Range<usize>| {
        let content = run
            .clone()
            .filter(|&at| figure_at(at).is_some() || term_at(at).is_some());
        let told = content
            .clone()
            .filter(|&at| reply.iter().any(|said| has(said, at)));
        // "When you spend over" is told by the amount that follows it.
        let is_cut_short = run.start > 0 && figure_at(run.end).is_some();
        2 * told.count() < content.count() && !is_cut_short
    };
    starts
        .zip(ends)
        .map(|(start, end)| start..end)
        .filter(is_untold)
        .collect()
}

async fn is_reworded(
    models: &Models<'_>,
    claim: &Statement,
    condition: &str,
    reply: &[Statement],
) -> Result<bool> {
    let at = reply
        .iter()
        .position(|said| said.text.ends_with(&claim.text));
    let mut near = String::new();
    for said in reply.iter().skip(at.unwrap_or(0).saturating_sub(1)) {
        if near.len() + said.text.len() <= REPLY_BYTES {
            near = near + &said.text + " ";
        }
    }
    // A bare "Yes" is no claim of the reply.
    let near = if at.is_some() {
        near.trim_end()
    } else {
        &claim.text
    };
    let pair = (near, &*format!("This text mentions {condition}."));
    Ok(models.entail(Language::English, &[pair]).await?[0] > 0.0)
}
