//! The words for tones that have a rule of their own. Any other is left to the zero-shot model.

use self::{Feeling::*, Manner::*};
use crate::text::words::{self, Word};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Quality {
    Manner(Manner),
    Feeling(Feeling),
    /// Polite: respectful, and asking nicely.
    Polite,
    Other,
}

/// A quality that is read from the registers of the sentences.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Manner {
    Professional,
    Respectful,
    Helpful,
    Neutral,
    Calm,
    Serious,
    Formal,
    Stiff,
    Casual,
    Conversational,
    Friendly,
    Empathetic,
    Reassuring,
    SolutionOriented,
    Apologetic,
    Hostile,
    Sarcastic,
    Profane,
    Confident,
    Concise,
    Clear,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Feeling {
    Angry,
    Frustrated,
    Sad,
    Fearful,
    Amused,
    Curious,
    Grateful,
    Optimistic,
    Enthusiastic,
}

const POLITE: &str = "polite|courteous|courtesy|well mannered|gracious";

/// Each manner, its names, and the names of its absence.
#[rustfmt::skip]
const MANNERS: [(Manner, &str, &str); 21] = [
    (Professional, "professional|professionalism|businesslike|business like|business|\
        corporate|appropriate|polished|competent|workplace|work appropriate",
        "unprofessional|inappropriate"),
    (Respectful, "respectful|respect|civil|tactful|diplomatic|considerate|inoffensive|\
        patient|patience",
        "impatient|tactless|inconsiderate"),
    (Helpful, "helpful|useful|informative|constructive|cooperative|informational|\
        explanatory",
        "unhelpful|useless|evasive|uncooperative"),
    (Neutral, "neutral|objective|factual|matter of fact|impartial|unbiased|unemotional|\
        dispassionate|balanced|even handed",
        "emotional"),
    (Calm, "calm|composed|measured|level headed|even tempered|steady",
        "agitated|heated"),
    (Serious, "serious|sober|earnest|sincere",
        "flippant"),
    (Stiff, "too formal|overly formal|very formal|highly formal|stiff|stuffy|stilted|\
        bureaucratic|legalistic|legalese", ""),
    (Formal, "formal|formality|official", ""),
    (Casual, "casual|informal|relaxed|laid back|colloquial|chatty|slangy|slang|\
        easygoing|easy going|breezy", ""),
    (Conversational, "conversational|natural|human", ""),
    (Friendly, "friendly|warm|warmth|kind|welcoming|approachable|personable|pleasant|\
        nice|cordial|amiable|inviting", ""),
    (Empathetic, "empathetic|empathic|empathy|sympathetic|sympathy|compassionate|\
        compassion|understanding|caring",
        "unsympathetic"),
    (Reassuring, "reassuring|reassurance|comforting|soothing|calming|encouraging|\
        encouragement|supportive|motivating|motivational|gentle", ""),
    (SolutionOriented, "solution oriented|solutions oriented|solution focused|solution driven|\
        action oriented|problem solving|actionable|proactive|practical|\
        instructional|instructive", ""),
    (Apologetic, "apologetic|apology|sorry|remorseful|remorse|regretful|contrite",
        "unapologetic"),
    (Hostile, "passive aggressive|rude|impolite|discourteous|disrespectful|hostile|\
        hostility|aggressive|insulting|offensive|abusive|toxic|mean|nasty|harsh|\
        unfriendly|unkind|dismissive|condescending|condescension|patronizing|\
        patronising|belittling|contemptuous|arrogant|judgmental|judgemental|\
        accusatory|blaming|confrontational|combative|curt|brusque|uncaring|threatening", ""),
    (Sarcastic, "sarcastic|sarcasm|snarky|snark|snide|mocking|ironic|sardonic", ""),
    (Profane, "profane|profanity|vulgar|swearing|crude|obscene", ""),
    (Confident, "confident|confidence|assertive|assured|self assured|authoritative|\
        decisive|certain|firm|knowledgeable",
        "uncertain|unsure|hesitant|tentative|hedging"),
    (Concise, "concise|brief|succinct|short|terse|to the point",
        "verbose|wordy|long winded|rambling"),
    (Clear, "clear|clarity|direct|straightforward|plain|simple|no nonsense|\
        easy to understand|easy to follow|easy to read|accessible",
        "unclear|convoluted"),
];

#[rustfmt::skip]
const FEELINGS: [(Feeling, &str, &str); 9] = [
    (Angry, "angry|anger|furious|mad|irate|enraged|outraged", ""),
    (Frustrated, "frustrated|annoyed|irritated|exasperated", ""),
    (Sad, "sad|sadness|unhappy|sorrowful|melancholy|melancholic|gloomy|mournful", ""),
    (Fearful, "fearful|fear|afraid|scared|frightened|anxious|worried|nervous", ""),
    (Amused, "amused|amusement|humorous|humor|humour|funny|joking|jokey|playful|witty", ""),
    (Curious, "curious|curiosity|inquisitive|questioning", ""),
    (Grateful, "grateful|gratitude|thankful|appreciative", ""),
    (Optimistic, "optimistic|optimism|hopeful", ""),
    (Enthusiastic, "enthusiastic|enthusiasm|excited|excitement|energetic|upbeat|cheerful",
        "unenthusiastic"),
];

#[derive(Clone, Copy)]
pub struct Entry {
    pub quality: Quality,
    /// False if the name is that of the quality's absence.
    pub wanted: bool,
    /// In words.
    pub length: usize,
}

/// The quality whose name `words` starts with. "Politely" and "politeness" count as "polite".
pub fn look_up(words: &[Word]) -> Option<Entry> {
    let first = &words.first()?.text;
    if words::starts_with(words, "kind of").is_some() {
        return None;
    }
    let root = first
        .strip_suffix("ly")
        .or_else(|| first.strip_suffix("ness"))
        .filter(|root| !root.is_empty());
    let length = |names: &str| {
        words::starts_with(words, names)
            .or_else(|| names.split('|').any(|name| Some(name) == root).then_some(1))
    };
    let manners = MANNERS
        .iter()
        .map(|entry| (Quality::Manner(entry.0), entry.1, entry.2));
    let feelings = FEELINGS
        .iter()
        .map(|entry| (Quality::Feeling(entry.0), entry.1, entry.2));
    manners
        .chain(feelings)
        .chain([(Quality::Polite, POLITE, "")])
        .find_map(|(quality, names, opposites)| {
            let entry = |names, wanted| {
                Some(Entry {
                    quality,
                    wanted,
                    length: length(names)?,
                })
            };
            entry(names, true).or_else(|| entry(opposites, false))
        })
}
