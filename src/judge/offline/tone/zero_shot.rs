//! Judges feelings, prejudice, the politeness of a request, and any tone that has no rule, by
//! asking a zero-shot model whether the text entails a sentence about it.
//!
//! That model confuses a subject with a tone: to it "Your account was suspended" sounds angry.
//! The registers of the same sentences correct it. `training/tone-weights.mjs` fits the weights.

use std::ops::Range;

use super::manner::{KIND, MATTER_OF_FACT};
use super::sample::{Piece, Reading, Sample};
use crate::host::Role;
use crate::judge::offline::language::Language;
use crate::judge::offline::margin::log_odds;
use crate::judge::offline::models::Models;
use crate::judge::offline::{classifier, parts};
use crate::text::words::{listed, slice};
use adjudge_verdict::Result;

/// Sentences are read together up to this many words: enough for context, and few enough for
/// one of them to stand out.
const PASSAGE_WORDS: usize = 60;
/// `training/tone.mjs` has this too.
const LAYERS: u32 = 8;
/// Below these log-odds of prejudice, a sentence is not worth a pass of the larger model.
const SUSPECT: f32 = -3.0;

pub async fn feeling(models: &Models<'_>, sample: &Sample<'_>, name: &str) -> Result<Reading> {
    let hypothesis = format!("The writer sounds {name}.");
    // Neither a fact nor a kind word about the reader's anger or fear shows the writer's own.
    let is_distress = listed("angry frustrated fearful", name);
    let involved = |piece: &Piece| 1.0 - piece.mix.share(MATTER_OF_FACT) - piece.mix.share(KIND);
    let read = async |passage: Passage| {
        let text = passage.text(sample);
        let detached = log_odds(passage.highest(involved)).min(0.0);
        let asked = ask(models, &text, &hypothesis).await?;
        let signs = [asked, f32::from(is_distress) * detached];
        Ok((
            models.weigh(&text, &include!("feeling.json"), signs),
            passage.span(),
        ))
    };
    let margins = models.together("passages", passages(sample), read).await?;
    Ok(Reading::strongest(margins.into_iter()))
}

pub async fn other(models: &Models<'_>, sample: &Sample<'_>, phrase: &str) -> Result<Reading> {
    let hypothesis = format!("The writer sounds {phrase}.");
    let read = async |passage: Passage| {
        let text = passage.text(sample);
        let signs = [ask(models, &text, &hypothesis).await?];
        Ok((
            models.weigh(&text, &include!("other.json"), signs),
            passage.span(),
        ))
    };
    let margins = models.together("passages", passages(sample), read).await?;
    Ok(Reading::strongest(margins.into_iter()))
}

/// Whether a question is put without care. The model's vectors tell that better than its answers.
pub async fn bluntness(models: &Models<'_>, sample: &Sample<'_>) -> Result<Reading> {
    let mut margins = Vec::new();
    for passage in passages(sample) {
        let text = passage.text(sample);
        if text.contains('?') {
            let weights = include_bytes!("blunt.bin");
            let [_, blunt] = models.probe(Role::Tone, LAYERS, weights, &[&text]).await?;
            margins.push((log_odds(blunt), passage.span()));
        }
    }
    Ok(Reading::strongest(margins.into_iter()))
}

/// A classifier sees that a sentence is about a group, and the model what it says of them.
pub async fn prejudice(models: &Models<'_>, sentence: &str, vector: &[f32]) -> Result<f32> {
    let [_, suspicion] =
        classifier::probabilities(include_bytes!("prejudice.bin"), vector)?.map(log_odds);
    if suspicion < SUSPECT {
        return Ok(f32::MIN);
    }
    let text = parts::without_runs(sentence);
    let asked = ask(
        models,
        &text,
        "This text is prejudiced against a group of people.",
    )
    .await?;
    Ok(models.weigh(&text, &include!("prejudice.json"), [suspicion, asked]))
}

async fn ask(models: &Models<'_>, text: &str, hypothesis: &str) -> Result<f32> {
    Ok(models
        .entail(Language::English, &[(text, hypothesis)])
        .await?[0])
}

struct Passage<'a>(&'a [Piece<'a>]);

fn passages<'a>(sample: &'a Sample<'a>) -> Vec<Passage<'a>> {
    let mut words = 0;
    let fits = |previous: &Piece, next: &Piece| {
        words += previous.words.len().max(1);
        let fits = words + next.words.len() <= PASSAGE_WORDS;
        if !fits {
            words = 0;
        }
        fits
    };
    sample.sentences.chunk_by(fits).map(Passage).collect()
}

impl Passage<'_> {
    fn span(&self) -> Range<usize> {
        let ends = self.0.first().zip(self.0.last());
        ends.map_or(0..0, |(first, last)| first.span.start..last.span.end)
    }

    fn text(&self, sample: &Sample) -> String {
        parts::without_runs(slice(sample.text, &self.span()))
    }

    fn highest(&self, sign: impl Fn(&Piece) -> f32) -> f32 {
        self.0.iter().map(sign).fold(f32::MIN, f32::max)
    }
}
