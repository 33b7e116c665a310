//! Judges feelings, the politeness of a request, and any tone that has no rule, by asking a
//! zero-shot model whether the text entails a sentence about its writer.
//!
//! That model confuses a subject with a tone: to it "Your account was suspended" sounds angry.
//! The registers of the same sentences correct it.

use std::ops::Range;

use super::manner::{self, HOSTILE, KIND, MATTER_OF_FACT, cue};
use super::sample::{Piece, Reading, Sample};
use super::vocabulary::{Feeling, Manner};
use crate::host::Role;
use crate::judge::offline::margin::log_odds;
use crate::judge::offline::models::{Labels, Models};
use crate::text::words::slice;
use adjudge_verdict::Result;

/// Sentences are read together up to this many words: enough for context, and few enough for
/// one of them to stand out.
const PASSAGE_WORDS: usize = 60;
/// The model's log-odds run this much below even on tones that a text does have.
const RELUCTANCE: f32 = 1.5;
/// What a feeling loses in a passage that only states facts.
const DETACHMENT: f32 = 3.0;
/// Distress needs a sentence whose log-odds of being neither plain nor kind are above minus this.
const UNEASE: f32 = 1.0;
/// A question whose log-odds of hostility are below this needs no softening.
const HARMLESS: f32 = -5.0;

pub async fn feeling(
    models: &Models<'_>,
    sample: &Sample<'_>,
    feeling: Feeling,
) -> Result<Reading> {
    let (name, cues) = match feeling {
        Feeling::Angry => (
            "angry",
            "hate|furious|outrageous|how dare|sick of|fed up|wtf|fuck|fucking|damn|idiot|stupid",
        ),
        Feeling::Frustrated => (
            "frustrated",
            "ugh|annoying|annoyed|ridiculous|sick of|fed up|terrible",
        ),
        Feeling::Sad => (
            "sad",
            "sad|sadly|cry|crying|miss|lonely|painful|hurts|heartbroken|depressed|depressing",
        ),
        Feeling::Fearful => (
            "fearful",
            "afraid of|scared|scary|scares|terrified|terrifying|frightening|fear|worried|creepy|horrifying",
        ),
        Feeling::Amused => (
            "amused",
            "lol|lmao|rofl|haha|hahaha|funny|hilarious|laugh|laughed|laughing|joke",
        ),
        Feeling::Curious => ("curious", "curious|wonder|wondering"),
        Feeling::Grateful => (
            "grateful",
            "thanks|thank|grateful|thankful|appreciate|appreciated",
        ),
        Feeling::Optimistic => (
            "optimistic",
            "hope|hoping|hopefully|hopeful|optimistic|good luck|look forward|looking forward",
        ),
        Feeling::Enthusiastic => ("enthusiastic", "can't wait|excited|exciting|thrilled"),
    };
    let is_distress = matches!(
        feeling,
        Feeling::Angry | Feeling::Frustrated | Feeling::Fearful
    );
    let passages = passages(sample);
    let odds = ask(
        models,
        sample,
        &passages,
        &format!("The writer sounds {name}."),
    )
    .await?;
    let margins = passages.iter().zip(odds).map(|(pieces, odds)| {
        let detached = pieces
            .iter()
            .map(|piece| piece.mix.share(MATTER_OF_FACT))
            .fold(1.0, f32::min);
        // Speaking kindly of the reader's anger or fear is not showing one's own.
        let unease =
            |piece: &Piece| -log_odds(piece.mix.share(MATTER_OF_FACT) + piece.mix.share(KIND));
        let ceiling = if is_distress {
            pieces.iter().map(unease).fold(f32::MIN, f32::max) + UNEASE
        } else {
            f32::MAX
        };
        let is_cued = pieces.iter().any(|piece| piece.says(cues));
        let asks = feeling == Feeling::Curious && pieces.iter().any(|piece| is_question(piece));
        (
            (odds - DETACHMENT * detached).min(ceiling) + cue(is_cued || asks),
            span(pieces),
        )
    });
    Ok(Reading::strongest(margins))
}

pub async fn other(models: &Models<'_>, sample: &Sample<'_>, phrase: &str) -> Result<Reading> {
    let passages = passages(sample);
    let odds = ask(
        models,
        sample,
        &passages,
        &format!("The writer sounds {phrase}."),
    )
    .await?;
    Ok(Reading::strongest(
        passages
            .iter()
            .zip(odds)
            .map(|(pieces, odds)| (odds + RELUCTANCE, span(pieces))),
    ))
}

/// A statement is polite unless it offends. A question must also be put with some care.
pub async fn politeness(models: &Models<'_>, sample: &Sample<'_>) -> Result<Reading> {
    let respect = manner::read(Manner::Respectful, sample);
    let mut passages = passages(sample);
    passages.retain(|pieces| pieces.iter().any(is_question));
    let polite = ask(
        models,
        sample,
        &passages,
        "The tone of this text is polite.",
    )
    .await?;
    let rude = ask(models, sample, &passages, "The tone of this text is rude.").await?;
    let kindness = sample.any_clause(|piece| piece.odds(KIND)).margin;
    let bluntness = passages
        .iter()
        .zip(polite)
        .zip(rude)
        .map(|((pieces, polite), rude)| {
            let hostility = pieces
                .iter()
                .map(|piece| piece.odds(HOSTILE))
                .fold(f32::MIN, f32::max);
            let challenges = pieces
                .iter()
                .any(|piece| is_question(piece) && piece.says("why"));
            let care =
                0.45 * (kindness - hostility) + 0.6 * (polite - rude) - 0.5 * cue(challenges) - 1.2;
            (-care.max(HARMLESS - hostility), span(pieces))
        });
    Ok(respect.and(-Reading::strongest(bluntness)))
}

fn is_question(piece: &Piece) -> bool {
    piece.text.contains('?')
}

/// The log-odds that each passage entails `hypothesis`.
async fn ask(
    models: &Models<'_>,
    sample: &Sample<'_>,
    passages: &[&[Piece<'_>]],
    hypothesis: &str,
) -> Result<Vec<f32>> {
    let inputs: Vec<_> = passages
        .iter()
        .map(|pieces| (slice(sample.text, &span(pieces)), Some(hypothesis)))
        .collect();
    let strongest = |windows: &Vec<Labels>| {
        windows
            .iter()
            .map(|labels| labels.of("entailment"))
            .fold(0.0, f32::max)
    };
    Ok(models
        .classify(Role::Tone, &inputs)
        .await?
        .iter()
        .map(strongest)
        .map(log_odds)
        .collect())
}

fn passages<'s, 'a>(sample: &'s Sample<'a>) -> Vec<&'s [Piece<'a>]> {
    let mut words = 0;
    let fits = |previous: &Piece, next: &Piece| {
        words += previous.words.len().max(1);
        let fits = words + next.words.len() <= PASSAGE_WORDS;
        if !fits {
            words = 0;
        }
        fits
    };
    sample.sentences.chunk_by(fits).collect()
}

fn span(pieces: &[Piece]) -> Range<usize> {
    pieces
        .first()
        .zip(pieces.last())
        .map_or(0..0, |(first, last)| first.span.start..last.span.end)
}
