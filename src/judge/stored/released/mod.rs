//! Finds the recordings that version 0.1.0 made. Nothing here may ever change.
//!
//! That version named a file by a hash of the prompt, and gave grounding one file for every ten
//! sentences. So a question is put into that version's prompts again, and the answers are joined.

use super::{Entry, Question};
use crate::config::JudgeConfig;
use crate::judge::digest::digest;
use crate::judge::hosted::selection;
use crate::pipeline::assessment::Assessment;
use crate::text::words::slice;
use adjudge_verdict::Result;

mod prompts;
mod splitting;

/// The names of the files that would together answer `question`. Each is worked out on demand.
pub fn names(question: &Question, config: &JudgeConfig) -> impl Iterator<Item = String> {
    let (facts, texts): (Vec<_>, Vec<_>) =
        (question.texts.iter().copied()).partition(|&(part, _)| part == "fact");
    let batches: Vec<Vec<&str>> = match (question.kind, texts.last()) {
        _ if config.reasoning_effort.is_some() => Vec::new(),
        ("grounded", Some(&(_, output))) => {
            let sentences: Vec<&str> = match facts.is_empty() {
                true => (splitting::split(output).iter())
                    .map(|span| slice(output, span))
                    .collect(),
                false => facts.iter().map(|&(_, fact)| fact).collect(),
            };
            sentences.chunks(10).map(<[_]>::to_vec).collect()
        }
        _ => vec![Vec::new()],
    };
    let [primary, fallback] = selection::models(config);
    batches.into_iter().filter_map(move |batch| {
        let named = texts
            .iter()
            .zip(1..)
            .map(|(&(part, text), number)| match part {
                "passage" => (format!("passage-{number}"), text),
                _ => (part.to_owned(), text),
            });
        let sentences = batch.into_iter().zip(1..);
        let named: Vec<_> = named
            .chain(sentences.map(|(text, number)| (format!("sentence-{number}"), text)))
            .collect();
        let named: Vec<_> = named
            .iter()
            .map(|(name, text)| (name.as_str(), *text))
            .collect();
        let [system, user] = prompts::messages(question.kind, question.background, &named)?;
        let prompt = digest(&[&system, &user, &question.draw]);
        Some(digest(&[&prompt, primary, fallback]))
    })
}

/// One answer from those files. None if any is missing.
pub fn join(parts: impl Iterator<Item = Result<Option<Entry>>>) -> Result<Option<Entry>> {
    let mut whole: Option<Entry> = None;
    for part in parts {
        let Some(part) = part? else {
            return Ok(None);
        };
        whole = Some(match whole {
            None => part,
            Some(mut so_far) => {
                let mut claims = so_far.assessment.observations;
                claims.extend(part.assessment.observations);
                so_far.assessment = Assessment::weakest(claims, &part.assessment.reasoning);
                so_far.source = so_far.source.and(part.source);
                so_far
            }
        });
    }
    Ok(whole)
}
