//! Decides whether a text has a described tone.
//!
//! The description is read as qualities joined by "and", "or" and "not". Each is judged alone,
//! by the sentence that shows it most, and the score is that of the weakest requirement.

mod description;
mod manner;
mod register;
mod sample;
mod vocabulary;
mod zero_shot;

use self::description::Term;
use self::sample::{Reading, Sample};
use self::vocabulary::{Manner, Quality};
use super::models::Models;
use super::{margin, noise};
use crate::pipeline::assessment::{Assessment, Observation};
use adjudge_verdict::{Error, Result, Score};

/// Each quality may cost a model pass over the whole output.
const MAX_QUALITIES: usize = 32;
/// A phrase shares the model's window with the text.
const MAX_PHRASE_BYTES: usize = 300;

pub async fn assess(models: &Models<'_>, output: &str, tone: &str) -> Result<Assessment> {
    let requirements = description::parse(tone);
    validate(&requirements)?;
    let sample = Sample::read(models, output).await?;
    if noise::is_all(models, output).await? {
        let reason =
            "The output looks like an error or a stray value, not a reply, so it has no tone.";
        return Ok(Assessment::overall(Score::ZERO, reason));
    }
    let mut readings = Vec::new();
    for options in &requirements {
        let mut reading = Reading::overall(f32::MIN);
        for term in options {
            reading = reading.or(read(models, &sample, term).await?);
        }
        readings.push((reading, options.as_slice()));
    }
    Ok(report(&readings))
}

fn validate(requirements: &[Vec<Term>]) -> Result<()> {
    let terms = || requirements.iter().flatten();
    let count: usize = terms().map(|term| term.qualities.len()).sum();
    if count == 0 {
        return Err(Error::invalid(
            "The tone names no quality. Describe one, such as \"friendly and not sarcastic\".",
        ));
    }
    if count > MAX_QUALITIES || terms().any(|term| term.phrase.len() > MAX_PHRASE_BYTES) {
        return Err(Error::invalid(format!(
            "The tone is too long for the offline judge, which reads up to {MAX_QUALITIES} qualities of up to \
             {MAX_PHRASE_BYTES} bytes each. Shorten it, or use a hosted judge."
        )));
    }
    Ok(())
}

async fn read(models: &Models<'_>, sample: &Sample<'_>, term: &Term<'_>) -> Result<Reading> {
    let mut all = Reading::overall(f32::MAX);
    for &(quality, wanted) in &term.qualities {
        let reading = match quality {
            Quality::Manner(manner) => manner::read(manner, sample),
            Quality::Feeling(feeling) => zero_shot::feeling(models, sample, feeling).await?,
            // A statement is polite unless it offends. A question must also be put with some care.
            Quality::Polite => manner::read(Manner::Respectful, sample)
                .and(-zero_shot::bluntness(models, sample).await?),
            Quality::Other => zero_shot::other(models, sample, term.phrase).await?,
        };
        all = all.and(if wanted { reading } else { -reading });
    }
    Ok(if term.negated { -all } else { all })
}

fn report(readings: &[(Reading, &[Term])]) -> Assessment {
    let weakest = readings
        .iter()
        .map(|(reading, _)| reading.margin)
        .fold(f32::MAX, f32::min);
    // A failure names only what failed.
    let shown = readings
        .iter()
        .filter(|(reading, _)| weakest >= 0.0 || reading.margin < 0.0);
    let (mut reasons, mut observations) = (Vec::new(), Vec::new());
    for (reading, options) in shown {
        let reason = reason(options, reading.margin >= 0.0);
        if let Some(span) = reading.span.clone().filter(|_| reading.margin < 0.0) {
            let score = margin::score(reading.margin);
            observations.push(Observation {
                kind: "tone",
                span,
                score,
                evidence: None,
                reason: String::new(),
            });
        }
        reasons.push(reason);
    }
    let reasoning = reasons.join(" ");
    // A message shows the findings in place of the reasoning, so each gives all of it.
    observations.dedup_by(|next, previous| next.span == previous.span);
    observations
        .iter_mut()
        .for_each(|observation| observation.reason.clone_from(&reasoning));
    Assessment {
        observations,
        ..Assessment::overall(margin::score(weakest), reasoning)
    }
}

fn reason(options: &[Term], holds: bool) -> String {
    if let [
        Term {
            phrase,
            negated: true,
            ..
        },
    ] = options
    {
        return if holds {
            format!("It does not sound \"{phrase}\".")
        } else {
            format!("It sounds \"{phrase}\", which the description rules out.")
        };
    }
    let name = |term: &Term| {
        format!(
            "\"{}{}\"",
            if term.negated { "not " } else { "" },
            term.phrase
        )
    };
    let names = options.iter().map(name).collect::<Vec<_>>().join(" or ");
    format!(
        "It {} {names}.",
        if holds { "sounds" } else { "does not sound" }
    )
}
