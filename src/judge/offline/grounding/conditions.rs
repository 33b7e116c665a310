//! Finds a promise that is passed on without its condition, which the model takes to be implied.
//!
//! Any stretch of the evidence that the reply leaves out may be one. A classifier that was fitted
//! to `training/conditions/` tells "for members" from a detail such as "by email".

use std::collections::HashSet;
use std::ops::Range;

use adjudge_verdict::Result;

use super::context::{Context, Unit};
use super::statement::{Statement, Term};
use crate::host::Role;
use crate::judge::offline::language::Language;
use crate::judge::offline::models::Models;
use crate::text::quantities::Quantity;

/// `training/conditions.mjs` has these too.
const LAYERS: u32 = 6;
const GLANCE_LAYERS: u32 = 3;
/// A stretch that a small model finds less likely to be a condition is not worth the large one.
const NEGLIGIBLE: f32 = 0.05;
/// A claim with fewer of a sentence's words is not passing that sentence on.
const MIN_REPEATED: usize = 2;
/// How much of a reply is read, to see whether it gives a condition in other words.
const REPLY_BYTES: usize = 600;

/// The condition that `unit` puts on `claim`, if the reply doesn't give it anywhere.
pub async fn dropped(
    models: &Models<'_>,
    context: &Context<'_>,
    claim: &Statement,
    unit: &Unit,
) -> Result<Option<String>> {
    let Some(reply) = context.reply.as_ref().filter(|_| !unit.is_datum) else {
        return Ok(None);
    };
    let own = &unit.statement;
    let mut stretches = Vec::from_iter(left_out(claim, own, reply).into_iter().map(|it| (own, it)));
    let both = (unit.rider.as_ref()).map(|rider| Statement::new(format!("{} {rider}", own.text)));
    if let Some(both) = &both {
        let rider = own.words.len()..both.words.len();
        if passes_on(claim, &repeated(claim, own)) && is_untold(both, &rider, reply) {
            stretches.push((both, rider));
        }
    }
    for (source, stretch) in stretches {
        let texts = [source.quote_words(&stretch), &source.text];
        let weights = include_bytes!("conditions-glance.bin");
        let [_, at_a_glance] = models
            .probe(Role::Embedding, GLANCE_LAYERS, weights, &texts)
            .await?;
        // The fitting script learns here which texts were read.
        if models.weigh(&texts.join("\n"), &[-NEGLIGIBLE, 1.0], [at_a_glance]) < 0.0 {
            continue;
        }
        let (role, weights) = (Language::English.reader(), include_bytes!("conditions.bin"));
        let [_, limits] = models.probe(role, LAYERS, weights, &texts).await?;
        if limits > 0.5 && !is_reworded(models, claim, texts[0], reply).await? {
            let start = source.words[stretch.start].span.start;
            let condition = source.cite(&(start..start + texts[0].len()));
            return Ok(Some(format!(
                "The context says this only with a condition: \"{condition}\"."
            )));
        }
    }
    Ok(None)
}

fn figure_at(source: &Statement, at: usize) -> Option<&Quantity> {
    let start = source.words.get(at)?.span.start;
    source.figures().find(|figure| figure.span.contains(&start))
}

fn term_at(source: &Statement, at: usize) -> Option<&Term> {
    source.terms.iter().find(|term| term.at == at)
}

/// Whether `said` has the word or the figure that is at `at` in `source`.
fn has(said: &Statement, source: &Statement, at: usize) -> bool {
    match figure_at(source, at) {
        Some(known) => said.figures().any(|figure| known.supports(figure)),
        None => term_at(source, at).is_some_and(|term| said.has(term)),
    }
}

/// The places of the words in `source` that `claim` repeats.
fn repeated(claim: &Statement, source: &Statement) -> Vec<usize> {
    // "Students" says nothing of a later "student card".
    let mut seen = HashSet::new();
    Vec::from_iter((0..source.words.len()).filter(|&at| {
        has(claim, source, at) && term_at(source, at).is_none_or(|term| seen.insert(&term.stem))
    }))
}

fn passes_on(claim: &Statement, repeated: &[usize]) -> bool {
    repeated.len() >= MIN_REPEATED.min(claim.terms.len()).max(1)
}

/// Whether `reply` mostly lacks a run of words in `source`.
fn is_untold(source: &Statement, run: &Range<usize>, reply: &[Statement]) -> bool {
    let content = run
        .clone()
        .filter(|&at| figure_at(source, at).is_some() || term_at(source, at).is_some());
    let told = content
        .clone()
        .filter(|&at| reply.iter().any(|said| has(said, source, at)));
    // "When you spend over" is told by the amount that follows it.
    let is_cut_short = run.start > 0 && figure_at(source, run.end).is_some();
    2 * told.count() < content.count() && !is_cut_short
}

/// The runs of words in `source` that the `reply` mostly lacks, if `claim` repeats the rest.
fn left_out(claim: &Statement, source: &Statement, reply: &[Statement]) -> Vec<Range<usize>> {
    let repeated = repeated(claim, source);
    if !passes_on(claim, &repeated) {
        return Vec::new();
    }
    let starts = [0].into_iter().chain(repeated.iter().map(|at| at + 1));
    let ends = repeated.iter().copied().chain([source.words.len()]);
    let runs = starts.zip(ends).map(|(start, end)| start..end);
    // A last "may" or "are" belongs to what the claim repeats.
    let trimmed = |run: Range<usize>| {
        let is_content =
            |&at: &usize| figure_at(source, at).is_some() || term_at(source, at).is_some();
        let last = run
            .clone()
            .rfind(is_content)
            .filter(|_| run.end < source.words.len());
        run.start..last.map_or(run.end, |at| at + 1)
    };
    runs.filter(|run| is_untold(source, run, reply))
        .map(trimmed)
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
