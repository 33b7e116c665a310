//! Reads a short reply with the question that it answers.

use adjudge_verdict::{Error, Result, Score};

use super::context::Context;
use super::{Faults, reason, support};
use crate::judge::offline::claims::{self, Claim};
use crate::judge::offline::language::Language;
use crate::judge::offline::margin;
use crate::judge::offline::models::Models;
use crate::pipeline::assessment::Observation;
use crate::text::{document, words};

/// A reply of up to this many words, such as "30 days", says little without its question.
const FRAGMENT_WORDS: usize = 4;
const MAX_QUESTION_BYTES: usize = 400;

/// The last question in what the user said, or else their last sentence.
fn last_question(said: &str) -> Option<String> {
    let units = document::units(said);
    let asked = units
        .iter()
        .rfind(|unit| unit.text.contains(['?', '？']))
        .or(units.last())?;
    Some(asked.text.clone()).filter(|text| text.len() <= MAX_QUESTION_BYTES)
}

pub fn complete(claims: &mut [Claim], said: &str) {
    if let [only] = claims
        && only.text.is_ascii()
        && words::split(&only.text).len() <= FRAGMENT_WORDS
        && let Some(question) = last_question(said)
    {
        only.text = format!("{question} {}", only.text);
    }
}

/// Judges an opening "Yes" or "No". Beside other claims it may only be agreeing to help, so then
/// it counts only if the context gives the other answer.
pub async fn judge(
    models: &Models<'_>,
    language: Language,
    context: &Context<'_>,
    output: &str,
    said: &str,
    is_alone: bool,
) -> Result<Option<Observation>> {
    let Some(answer) = claims::opening_answer(output) else {
        return Ok(None);
    };
    let Some(question) = last_question(said) else {
        let problem = "The output is only a yes or a no, which says nothing without its question. \
                       Pass the chat's messages, with the user's question last before the reply.";
        return if is_alone {
            Err(Error::invalid(problem))
        } else {
            Ok(None)
        };
    };
    let read = async |is_yes: bool| {
        let text = format!("{question} {}.", if is_yes { "Yes" } else { "No" });
        support(
            models,
            language,
            context,
            &Claim {
                span: answer.span.clone(),
                text,
                lead_bytes: 0,
                links: Vec::new(),
            },
            "",
            Faults::MayBeExcused,
        )
        .await
    };
    let (given, other) = (read(answer.is_yes).await?, read(!answer.is_yes).await?);
    let is_refuted = other.margin > given.margin.max(0.0);
    // A bare yes takes on the question's numbers and names. A no may rightly deny them.
    let (score, reason) = match given.fault.filter(|_| answer.is_yes && is_alone) {
        Some(fault) => (Score::ZERO, fault),
        None if is_refuted => (
            margin::score(given.margin.min(-other.margin)),
            "The context gives the other answer to the question.".to_owned(),
        ),
        None => (margin::score(given.margin), reason(given.margin).to_owned()),
    };
    Ok((is_alone || is_refuted).then_some(Observation {
        kind: "claim",
        span: answer.span,
        score,
        evidence: given.evidence,
        reason,
    }))
}
