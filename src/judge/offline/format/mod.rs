//! Checks an output against a format that is described in words.
//!
//! The description is read into exact checks. Where the grammar meets words that it doesn't know,
//! a classifier says what they do. A part about content goes to the entailment model, and a part
//! that neither can judge is an error, unless another part has already failed.

mod apply;
mod find;
mod outcome;
mod read;
mod roles;
mod rule;
mod shape;

use super::language::{self, Language};
use super::models::Models;
use super::{margin, parts};
use crate::judge::HOW_TO_HOST;
use crate::pipeline::assessment::{Assessment, Item};
use adjudge_verdict::{Code, Error, Result};
use apply::Examiner;
use outcome::Outcome;
use roles::Roles;
use rule::{Format, Rule};

/// The model is far surer that a part is absent than that it is there, so an even guess is a yes.
const RELUCTANCE: f32 = 0.5;

pub async fn assess(models: &Models<'_>, output: &str, description: &str) -> Result<Assessment> {
    let output = output.trim().replace("\r\n", "\n");
    let format = understand(models, &output, description).await?;
    let examiner = Examiner {
        layout: &format.layout,
        answers: Default::default(),
    };
    let examine = || -> Vec<Outcome> {
        format
            .parts
            .iter()
            .map(|(_, rule)| examiner.apply(rule, &output))
            .collect()
    };
    let is_open = |outcomes: &[Outcome]| {
        !outcomes.iter().any(Outcome::fails) && !outcomes.iter().all(Outcome::is_known)
    };
    let mut outcomes = examine();
    let questions: Vec<_> = examiner.answers.borrow().keys().copied().collect();
    let is_read = format.is_read();
    if is_open(&outcomes) && is_read && !questions.is_empty() {
        language::require_english(&[&output])?;
        parts::require_words(&output)?;
        let margins = models.entail(Language::English, &questions).await?;
        examiner.answers.replace(
            questions
                .into_iter()
                .zip(margins.into_iter().map(|margin| Some(margin + RELUCTANCE)))
                .collect(),
        );
        outcomes = examine();
    }
    if is_open(&outcomes) {
        let open = format
            .parts
            .iter()
            .zip(&outcomes)
            .filter(|((_, rule), outcome)| {
                if is_read {
                    !outcome.is_known()
                } else {
                    *rule == Rule::Unread
                }
            });
        let quoted: Vec<_> = open
            .map(|((words, _), _)| format!("\"{}\"", crate::pipeline::message::shorten(words)))
            .collect();
        let message = format!(
            "The offline judge cannot check this part of the format: {}. The package's docs/reference/offline-judge.md lists what it reads. {HOW_TO_HOST}",
            quoted.join(", ")
        );
        return Err(Error::new(Code::NeedsHostedJudge, message));
    }
    let judged = format
        .parts
        .iter()
        .zip(outcomes)
        .filter(|(_, outcome)| outcome.is_known() || outcome.fails());
    let items = judged.map(|((words, _), outcome)| {
        Item::judged(
            "requirement",
            words,
            margin::score(outcome.high),
            outcome.found,
        )
    });
    Ok(Assessment::weakest_item(items.collect()))
}

/// The model is loaded only if the grammar leaves words unread, and they could change the verdict.
async fn understand(models: &Models<'_>, output: &str, description: &str) -> Result<Format> {
    let mut roles = Roles::default();
    loop {
        let format = read::format(description, &roles);
        let fails = |(_, rule): &(String, Rule)| {
            let examiner = Examiner {
                layout: &format.layout,
                answers: Default::default(),
            };
            examiner.apply(rule, output).fails()
        };
        if format.is_read() || format.parts.iter().any(fails) || !roles.learn(models).await? {
            return Ok(format);
        }
    }
}

#[cfg(test)]
mod tests;
