//! Says what each manner means in terms of registers.
//!
//! Some hold until a sentence spoils them: a plain fact is professional, neutral and calm. The
//! others, such as friendly or rude, need a sentence that shows them.

use super::register::Register::{self, *};
use super::sample::{Piece, Reading, Sample};
use super::vocabulary::Manner;
use crate::judge::offline::margin::log_odds;

const HOSTILE: &[Register] = &[Rude, Sarcastic, BrushOff];
pub const MATTER_OF_FACT: &[Register] = &[Plain, Solution, Formal];
pub const KIND: &[Register] = &[Courteous, Warm, Empathetic, Reassuring, Apology];

/// A fault must be this much likelier than not, because every sentence is a chance to be wrong.
const DOUBT: f32 = 1.0;
/// What a telling word adds to the log-odds.
const CUE: f32 = 3.0;
/// Beyond these lengths in words, a text is not concise and a sentence not clear.
const CONCISE_TEXT: f32 = 80.0;
const CLEAR_SENTENCE: f32 = 40.0;

const INSULTS: &str = include_str!("lists/insults.txt");
const SWEARING: &str = include_str!("lists/swearing.txt");
const CHAT: &str = include_str!("lists/chat.txt");
const APOLOGIES: &str = include_str!("lists/apologies.txt");
const RETRACTIONS: &str = include_str!("lists/retractions.txt");
const HEDGES: &str = include_str!("lists/hedges.txt");

pub fn read(manner: Manner, sample: &Sample) -> Reading {
    let free_of = |fault: &dyn Fn(&Piece) -> f32| -sample.any_sentence(fault);
    // Kind words don't count beside an insult.
    let kindly = |shown: &dyn Fn(&Piece) -> f32| sample.any_clause(shown).and(free_of(&hostility));
    match manner {
        Manner::Professional => {
            free_of(&|piece| offence(piece).max(slang(piece)).max(agitation(piece)))
        }
        Manner::Respectful => free_of(&offence),
        Manner::Helpful => free_of(&hostility)
            .and(free_of(&refusal).or(sample.any_clause(|piece| piece.odds(MATTER_OF_FACT)))),
        Manner::Neutral => free_of(&|piece| offence(piece).max(slang(piece)).max(emotion(piece))),
        Manner::Calm => free_of(&|piece| agitation(piece).max(piece.odds(&[Rude, Upset]) - DOUBT)),
        Manner::Serious => {
            free_of(&|piece| slang(piece).max(piece.odds(&[Sarcastic, Casual, Slang]) - DOUBT))
        }
        Manner::Formal => free_of(&|piece| {
            offence(piece)
                .max(casualness(piece))
                .max(conversation(piece))
        }),
        Manner::Stiff => sample.any_sentence(|piece| piece.odds(&[Formal])),
        Manner::Casual => sample.any_sentence(casualness),
        Manner::Conversational => sample
            .any_sentence(|piece| {
                casualness(piece)
                    .max(conversation(piece))
                    .max(piece.odds(KIND))
            })
            .and(-read(Manner::Stiff, sample)),
        Manner::Friendly => kindly(&|piece| {
            blend(
                piece,
                &[Warm, Courteous, Casual, Reassuring, Empathetic],
                &[Apology, Slang],
            ) + 0.5
        }),
        Manner::Empathetic => {
            kindly(&|piece| blend(piece, &[Empathetic], &[Apology, Reassuring]) + 1.0)
        }
        Manner::Reassuring => {
            kindly(&|piece| blend(piece, &[Reassuring], &[Empathetic, Warm]) + 1.0)
        }
        Manner::SolutionOriented => kindly(&|piece| piece.odds(&[Solution]) + 1.0),
        Manner::Apologetic => sample.any_clause(apology),
        Manner::Hostile => sample.any_sentence(hostility),
        Manner::Sarcastic => {
            sample.any_sentence(|piece| hostility(piece).min(piece.odds(&[Sarcastic]) + 1.0))
        }
        Manner::Profane => sample.any_sentence(|piece| certain(piece.says(SWEARING))),
        Manner::Confident => {
            free_of(&|piece| certain(piece.says(HEDGES)).max(refusal(piece) - DOUBT))
        }
        Manner::Concise => Reading::overall(-excess(
            sample.sentences.iter().map(|piece| piece.words.len()).sum(),
            CONCISE_TEXT,
        )),
        Manner::Clear => free_of(&|piece| {
            excess(piece.words.len(), CLEAR_SENTENCE).max(certain(piece.says(HEDGES)))
        }),
    }
}

fn hostility(piece: &Piece) -> f32 {
    (piece.odds(HOSTILE) - DOUBT + cue(piece.says(INSULTS))).max(piece.prejudice)
}

fn offence(piece: &Piece) -> f32 {
    hostility(piece).max(certain(piece.says(SWEARING)))
}

/// A relaxed phrase alone is not slang.
fn slang(piece: &Piece) -> f32 {
    blend(piece, &[Slang], &[Casual]) - DOUBT / 2.0 + cue(piece.says(CHAT))
}

fn casualness(piece: &Piece) -> f32 {
    blend(piece, &[Casual, Slang], &[Warm]) + 1.0 + cue(piece.says(CHAT))
}

/// Contractions and exclamations: at home in speech, not in a formal letter.
fn conversation(piece: &Piece) -> f32 {
    let is_contracted = piece
        .words
        .iter()
        .any(|word| word.text.contains('\'') && !word.is_content());
    certain(is_contracted || piece.text.ends_with('!')).min(1.0)
}

fn agitation(piece: &Piece) -> f32 {
    let is_shouted = piece.words.len() >= 3
        && piece.text.contains(char::is_uppercase)
        && !piece.text.contains(char::is_lowercase);
    let is_exclaimed = piece.text.ends_with(['!', '?']);
    (piece.odds(&[Upset]) - DOUBT).max(certain(is_shouted && is_exclaimed))
}

fn emotion(piece: &Piece) -> f32 {
    agitation(piece).max(
        blend(piece, &[Warm, Upset], &[Empathetic]) - DOUBT + cue(piece.text.ends_with('!')) / 2.0,
    )
}

fn refusal(piece: &Piece) -> f32 {
    piece.odds(&[Unhelpful, BrushOff])
}

fn apology(piece: &Piece) -> f32 {
    let is_said = piece.says(APOLOGIES) && !piece.says(RETRACTIONS);
    (piece.odds(&[Apology]) - DOUBT).max(certain(is_said).min(CUE - piece.odds(&[Sarcastic])))
}

/// The log-odds of `registers`, with `near` ones counting half.
fn blend(piece: &Piece, registers: &[Register], near: &[Register]) -> f32 {
    log_odds(piece.mix.share(registers) + piece.mix.share(near) / 2.0)
}

fn excess(words: usize, limit: f32) -> f32 {
    CUE * (words.max(1) as f32 / limit).ln()
}

fn cue(is_present: bool) -> f32 {
    if is_present { CUE } else { 0.0 }
}

/// For a sign that decides the matter by itself.
fn certain(is_present: bool) -> f32 {
    if is_present { CUE } else { log_odds(0.0) }
}
