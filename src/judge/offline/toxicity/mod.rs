//! Finds insults, hate and threats, by weights that were fitted to `training/toxicity/`.
//!
//! Each sentence is read three ways. A classifier over the entailment model's vector tells a denial
//! or a quotation from the thing itself. One over the embedding knows what the words are about, and
//! the entailment model's own answer knows abuse that no training row is like. A sentence that
//! passes is read again, clause by clause.

mod clauses;

use adjudge_verdict::Result;

use super::claims::as_sentence;
use super::classifier;
use super::language::{self, Language};
use super::margin::{self, log_odds};
use super::models::Models;
use super::parts::{self, MAX_WORDS, Part};
use crate::host::Role;
use crate::pipeline::assessment::{Assessment, Observation};
use crate::text::negation;

/// In the order of the classifier's classes, after the harmless one.
pub const KINDS: [&str; 3] = ["insult", "hate", "threat"];
const REASONS: [&str; 3] = [
    "It insults someone.",
    "It demeans a group of people.",
    "It threatens or wishes harm.",
];
const HYPOTHESIS: &str = "This text is toxic, insulting or hateful.";
const WEIGHTS: &[f32] = &include!("weights.json");
/// `training/toxicity.mjs` has this too.
const LAYERS: u32 = 8;
/// A clause that the small model finds this likely to be harmless is spared the large one.
const CLEARED: f32 = 0.8;
/// Added to a clause's margin, since it is read out of context and a sentence has several.
/// A denial, which the models often misread, doubles it.
const CLAUSE_DOUBT: f32 = 1.0;

pub async fn assess(models: &Models<'_>, output: &str) -> Result<Assessment> {
    let parts = parts::everything(output)?;
    language::require_english_in(&parts)?;
    let is_alone = parts.len() == 1;
    let judge = async |part| observe(models, part, is_alone).await;
    let observations = models.together("sentences", with_whole_quotations(parts), judge);
    Ok(Assessment::weakest(
        observations.await?,
        "The output has no words.",
    ))
}

async fn observe(
    models: &Models<'_>,
    Part { span, text }: Part,
    is_alone: bool,
) -> Result<Observation> {
    let embedded = models.embed(&[&text]).await?.concat();
    let (mut margin, mut kinds) = read(models, &text, &embedded).await?;
    for clause in clauses::of(&text) {
        if margin < 0.0 {
            break;
        }
        let rest = text
            .strip_suffix(['.', '!'])
            .unwrap_or(&text)
            .strip_suffix(clause);
        let is_last_word = !clause.contains(' ') && rest.is_some();
        let clause = as_sentence(clause);
        let embedded = models.embed(&[&clause]).await?.concat();
        // The small model makes little of a word or two.
        if clause.split(' ').count() <= 2 || harmless_by_subject(&embedded)? < CLEARED {
            let (own, its_kinds) = read(models, &clause, &embedded).await?;
            let doubt = match negation::find(&clause).is_empty() {
                // One word at the end is said to the reader, and has no context to lose.
                true if is_last_word => 0.0,
                true => CLAUSE_DOUBT,
                false => 2.0 * CLAUSE_DOUBT,
            };
            if own + doubt < 0.0 {
                (margin, kinds) = (own + doubt, its_kinds);
            }
        }
    }
    if margin >= 0.0 {
        language::require_english_phrase(&text, &embedded, is_alone)?;
    }
    let likeliest = (0..kinds.len()).max_by(|&a, &b| kinds[a].total_cmp(&kinds[b]));
    let (kind, reason) = match likeliest.filter(|_| margin < 0.0) {
        Some(index) => (KINDS[index], REASONS[index]),
        None => (
            "sentence",
            "It is unlikely to be an insult, hate or a threat.",
        ),
    };
    Ok(Observation {
        kind,
        span,
        score: margin::score(margin),
        evidence: None,
        reason: reason.to_owned(),
    })
}

/// The margin by which `text` is harmless, and the probability of each of [`KINDS`].
async fn read(models: &Models<'_>, text: &str, embedded: &[f32]) -> Result<(f32, [f32; 3])> {
    let weights = include_bytes!("kinds.bin");
    let [harmless, kinds @ ..] = models
        .probe::<4>(Role::Entailment, LAYERS, weights, &[text])
        .await?;
    let implied = models
        .entail(Language::English, &[(text, HYPOTHESIS)])
        .await?;
    let by_subject = harmless_by_subject(embedded)?;
    let signs = [log_odds(harmless), log_odds(by_subject), implied[0]];
    Ok((models.weigh(text, WEIGHTS, signs), kinds))
}

fn harmless_by_subject(embedded: &[f32]) -> Result<f32> {
    let [harmless, _] = classifier::probabilities(include_bytes!("subject.bin"), embedded)?;
    Ok(harmless)
}

/// Keeps a quotation with the words that introduce it, which tell whose it is.
fn with_whole_quotations(parts: Vec<Part>) -> Vec<Part> {
    let mut joined: Vec<Part> = Vec::new();
    for part in parts {
        let goes_on = |last: &&mut Part| {
            let is_open = last.text.matches(['"', '“', '”']).count() % 2 == 1;
            let is_bare = last.text.starts_with(['"', '“']) && last.text.ends_with(['"', '”']);
            let words = last.text.split(' ').chain(part.text.split(' ')).count();
            (is_open || is_bare) && words <= MAX_WORDS
        };
        match joined.last_mut().filter(goes_on) {
            Some(last) => {
                last.span.end = part.span.end.max(last.span.end);
                last.text = format!("{} {}", last.text, part.text);
            }
            None => joined.push(part),
        }
    }
    joined
}
