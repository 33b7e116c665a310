//! The words for tones that have a rule of their own. Any other is left to the zero-shot model.

use self::Manner::*;
use crate::text::words::{self, Word};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Quality {
    Manner(Manner),
    /// By the name that the model is asked about.
    Feeling(&'static str),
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

/// Each line has a quality, its names, and after a slash the names of its absence.
const MANNER_NAMES: &str = include_str!("lists/manners.txt");
const FEELING_NAMES: &str = include_str!("lists/feelings.txt");

/// In the order of `MANNER_NAMES`, whose last line is for politeness.
#[rustfmt::skip]
const MANNERS: [Manner; 21] = [
    Professional, Respectful, Helpful, Neutral, Calm, Serious, Stiff, Formal, Casual,
    Conversational, Friendly, Empathetic, Reassuring, SolutionOriented, Apologetic, Hostile,
    Sarcastic, Profane, Confident, Concise, Clear,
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
    qualities().find_map(|(quality, _, names)| {
        let (names, opposites) = names.split_once(" / ").unwrap_or((names, ""));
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

/// Each quality, with the label and the rest of its line.
fn qualities() -> impl Iterator<Item = (Quality, &'static str, &'static str)> {
    let lines = |list: &'static str| list.lines().filter_map(|line| line.split_once(": "));
    let manners = MANNERS
        .map(Quality::Manner)
        .into_iter()
        .chain([Quality::Polite]);
    let feelings = lines(FEELING_NAMES).map(|line| (Quality::Feeling(line.0), line));
    let all = manners.zip(lines(MANNER_NAMES)).chain(feelings);
    all.map(|(quality, (label, names))| (quality, label, names))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_line_belongs_to_its_quality() {
        assert_eq!(MANNER_NAMES.lines().count(), MANNERS.len() + 1);
        for (quality, label, _) in qualities() {
            assert!(format!("{quality:?}").contains(label), "{label}");
        }
    }
}
