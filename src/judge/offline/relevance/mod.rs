//! Judges whether one passage helps to answer a question.
//!
//! A reranker finds the stretch that fits the question best. It also likes whatever is merely on
//! the subject, so the entailment model then says whether that stretch answers.

mod substance;

use adjudge_verdict::{Result, Score};

use super::language::{self, Language};
use super::margin::{self, log_odds};
use super::models::Models;
use super::{echo, parts};
use crate::host::Role;
use crate::pipeline::assessment::Assessment;
use crate::text::document::{self, Kind, under};
use crate::text::sentences;
use crate::text::words::slice;

/// The bias, and the weight of each model's log-odds. `training/relevance.mjs` fits them.
const WEIGHTS: &[f32] = &include!("english.json");
/// About two sentences, since the models read a short text best.
const STRETCH_BYTES: usize = 240;
/// In log-odds. Any statement after a question looks a little like its answer.
const SURELY_ANSWERED: f32 = 2.0;
/// The most stretches that are tried, where the best ones turn out to state nothing.
const MAX_TRIED: usize = 4;
/// The reranker's only label.
const RELEVANT: &str = "LABEL_0";

struct Sentence {
    /// The heading or path that it stands under.
    lead: String,
    text: String,
    is_code: bool,
}

pub async fn assess(models: &Models<'_>, question: &str, passage: &str) -> Result<Assessment> {
    language::require_english(&[question, passage])?;
    parts::require_words(question)?;
    let rest = echo::without(passage, question);
    if echo::only_asks(&rest) {
        let reason = "It only asks or repeats a question.";
        return Ok(Assessment::overall(Score::ZERO, reason));
    }
    let sentences = sentences_of(&rest)?;
    let stretches = stretches(&sentences);
    let reading = Reading {
        models,
        question,
        had_echo: rest != passage,
    };
    let mut ranked = Vec::from_iter(reading.fits(&stretches).await?.into_iter().zip(&stretches));
    ranked.sort_by(|a, b| b.0.total_cmp(&a.0));
    let mut best: Option<f32> = None;
    for (fit, stretch) in ranked.into_iter().take(MAX_TRIED) {
        let whole = reading.margin(stretch, fit).await?;
        let stated = match whole >= 0.0 {
            true => substance::of(models, stretch).await?,
            false => stretch.clone(),
        };
        let is_whole = stated.len() == stretch.len();
        let margin = match () {
            () if is_whole => whole,
            () if stated.is_empty() => continue,
            () => {
                let fit = reading.fits(std::slice::from_ref(&stated)).await?[0];
                reading.margin(&stated, fit).await?
            }
        };
        best = Some(best.map_or(margin, |best| best.max(margin)));
        if is_whole || margin >= 0.0 {
            break;
        }
    }
    let reason = match best {
        Some(0.0..) => "It appears to help answer the question.",
        Some(_) => "It doesn't appear to help answer the question.",
        None => "It appears to name the subject, and to state nothing about it.",
    };
    let score = best.map_or(Score::ZERO, margin::score);
    Ok(Assessment::overall(score, reason))
}

struct Reading<'a> {
    models: &'a Models<'a>,
    question: &'a str,
    /// Whether the passage repeated the question.
    had_echo: bool,
}

impl Reading<'_> {
    /// The reranker's opinion of each stretch.
    async fn fits(&self, stretches: &[Vec<&Sentence>]) -> Result<Vec<f32>> {
        let texts = Vec::from_iter(stretches.iter().map(|stretch| joined(stretch)));
        let pairs = Vec::from_iter(texts.iter().map(|it| (self.question, Some(it.as_str()))));
        let ranked = self.models.classify(Role::Relevance, &pairs).await?;
        let fits = ranked.iter().map(|windows| {
            let each = windows.iter().map(|labels| labels.of(RELEVANT));
            each.fold(0.0, f32::max)
        });
        Ok(fits.collect())
    }

    async fn margin(&self, stretch: &[&Sentence], fit: f32) -> Result<f32> {
        let (models, question, text) = (self.models, self.question, joined(stretch));
        let hypothesis = format!("This text answers the question: {question}");
        let pair = (text.as_str(), hypothesis.as_str());
        let signs = [
            log_odds(fit),
            models.entail(Language::English, &[pair]).await?[0],
        ];
        let margin = models.weigh(&text, WEIGHTS, signs);
        if margin >= 0.0 || !self.had_echo {
            return Ok(margin);
        }
        // An FAQ's "Two years." says nothing without the question that was taken out.
        let exchange = format!("{question} {text}");
        let pair = (exchange.as_str(), "The answer is given.");
        Ok(models.entail(Language::English, &[pair]).await?[0] - SURELY_ANSWERED)
    }
}

/// Without markup.
fn sentences_of(passage: &str) -> Result<Vec<Sentence>> {
    let units = document::units(passage);
    parts::require_words_in(&units)?;
    let all = units.iter().flat_map(|unit| {
        let spans = sentences::cut(&unit.text, &(0..unit.text.len()), parts::MAX_WORDS);
        spans.into_iter().map(|span| Sentence {
            lead: unit.lead.clone(),
            text: slice(&unit.text, &span).to_owned(),
            is_code: unit.kind == Kind::Code,
        })
    });
    Ok(all.collect())
}

fn stretches(sentences: &[Sentence]) -> Vec<Vec<&Sentence>> {
    let mut stretches: Vec<Vec<&Sentence>> = Vec::new();
    for sentence in sentences {
        match stretches.last_mut() {
            Some(last) if joined(last).len() < STRETCH_BYTES => last.push(sentence),
            _ => stretches.push(vec![sentence]),
        }
    }
    stretches
}

fn joined(stretch: &[&Sentence]) -> String {
    let texts = Vec::from_iter(stretch.iter().map(|sentence| sentence.text.as_str()));
    under(stretch.first().map_or("", |it| &it.lead), &texts.join(" "))
}
