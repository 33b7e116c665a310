//! Judges whether one passage helps to answer a question.
//!
//! A reranker finds the stretch that fits the question best. It also likes whatever is merely on
//! the subject, so the entailment model then says whether that stretch answers.

use adjudge_verdict::{Result, Score};

use super::language::{self, Language};
use super::margin::{self, log_odds};
use super::models::Models;
use super::{echo, parts};
use crate::host::Role;
use crate::pipeline::assessment::Assessment;
use crate::text::document::{self, under};
use crate::text::sentences;
use crate::text::words::slice;

/// The bias, and the weight of each model's log-odds. `training/relevance.mjs` fits them.
const WEIGHTS: &[f32] = &include!("english.json");
/// About two sentences, since the models read a short text best.
const STRETCH_BYTES: usize = 240;
/// In log-odds. Any statement after a question looks a little like its answer.
const SURELY_ANSWERED: f32 = 2.0;
/// The reranker's only label.
const RELEVANT: &str = "LABEL_0";

pub async fn assess(models: &Models<'_>, question: &str, passage: &str) -> Result<Assessment> {
    language::require_english(&[question, passage])?;
    parts::require_words(question)?;
    let rest = echo::without(passage, question);
    if echo::only_asks(&rest) {
        let reason = "It only asks or repeats a question.";
        return Ok(Assessment::overall(Score::ZERO, reason));
    }
    let stretches = stretches(&rest)?;
    let pairs = Vec::from_iter(stretches.iter().map(|text| (question, Some(text.as_str()))));
    let ranked = models.classify(Role::Relevance, &pairs).await?;
    let fits = ranked.iter().map(|windows| {
        let each = windows.iter().map(|labels| labels.of(RELEVANT));
        each.fold(0.0, f32::max)
    });
    let best = fits.zip(&stretches).max_by(|a, b| a.0.total_cmp(&b.0));
    let (fit, stretch) = best.map_or((0.0, passage), |(fit, text)| (fit, text));
    let hypothesis = format!("This text answers the question: {question}");
    let pair = (stretch, hypothesis.as_str());
    let signs = [
        log_odds(fit),
        models.entail(Language::English, &[pair]).await?[0],
    ];
    let mut margin = models.weigh(passage, WEIGHTS, signs);
    // An FAQ's "Two years." says nothing without the question that was taken out.
    if margin < 0.0 && rest != passage {
        let exchange = format!("{question} {stretch}");
        let pair = (exchange.as_str(), "The answer is given.");
        margin = models.entail(Language::English, &[pair]).await?[0] - SURELY_ANSWERED;
    }
    let reason = match margin >= 0.0 {
        true => "It appears to help answer the question.",
        false => "It doesn't appear to help answer the question.",
    };
    Ok(Assessment::overall(margin::score(margin), reason))
}

/// Runs of whole sentences, without markup.
fn stretches(passage: &str) -> Result<Vec<String>> {
    let units = document::units(passage);
    parts::require_words_in(&units)?;
    let mut stretches: Vec<String> = Vec::new();
    for unit in &units {
        for span in sentences::cut(&unit.text, &(0..unit.text.len()), parts::MAX_WORDS) {
            let sentence = slice(&unit.text, &span);
            match stretches.last_mut() {
                Some(last) if last.len() < STRETCH_BYTES => last.extend([" ", sentence]),
                _ => stretches.push(under(&unit.lead, sentence)),
            }
        }
    }
    Ok(stretches)
}
