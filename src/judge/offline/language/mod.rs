//! Chooses the model that can read a text, or refuses it.
//!
//! A model's scores on a language that it doesn't know look like verdicts but are not. A sentence
//! counts as foreign only on positive evidence, and a short foreign phrase within English is let
//! through.

mod lexicon;

use super::classifier;
use super::parts::Part;
use crate::host::Role;
use crate::judge::HOW_TO_HOST;
use crate::text::document::{self, Kind};
use crate::text::words::{self, Word, slice};
use adjudge_verdict::{Code, Error, Result};

/// A foreign passage of this many words is refused however much English surrounds it.
const PASSAGE_WORDS: usize = 10;

/// The commonest words of German, Spanish and French, a language on each line.
const COMMON_WORDS: &str = include_str!("lists/common-words.txt");
/// The same for Portuguese, Italian and Dutch, which share many of them.
const NEIGHBOURS: &str = include_str!("lists/common-words-unread.txt");
/// In those languages, about half of all words are among them.
const COMMON_SHARE: f64 = 0.18;

const ONLY_ENGLISH: &str =
    "reads only English for this check, and some of this text is in another language";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Language {
    English,
    /// Some of the text is German, Spanish, French, Japanese or Chinese.
    Other,
}

impl Language {
    pub fn reader(self) -> Role {
        match self {
            Self::English => Role::Entailment,
            Self::Other => Role::Multilingual,
        }
    }
}

/// Fails if any of `texts` has a language that no model here is known to read.
pub fn of(texts: &[&str]) -> Result<Language> {
    let foreign: Vec<String> = texts
        .iter()
        .flat_map(|text| foreign_sentences(text))
        .collect();
    if foreign.is_empty() {
        return Ok(Language::English);
    }
    let is_han_or_kana =
        |c: char| matches!(c, '\u{3005}' | '\u{3040}'..='\u{30ff}' | '\u{3400}'..='\u{9fff}');
    let spaced = foreign.iter().filter(|text| !text.contains(is_han_or_kana));
    let latin: Vec<Word> = spaced
        .clone()
        .flat_map(|text| words::split(&text.replace(['\'', '’'], " ")))
        .collect();
    let hits = |lists: &str| {
        let count = |list| latin.iter().filter(|word| word.is_in(list)).count();
        lists.lines().map(count).max().unwrap_or_default()
    };
    let is_other_script = |word: &Word| other_script_words(&word.text) > 0;
    let other_script = latin.iter().filter(|word| is_other_script(word)).count();
    let common = hits(COMMON_WORDS);
    let names: usize = spaced.map(|text| names_in(text)).sum();
    let length = latin.len() as f64 - names as f64 / 2.0;
    let is_read = common as f64 >= COMMON_SHARE * length
        && common >= hits(NEIGHBOURS)
        && other_script < PASSAGE_WORDS.min(1 + latin.len() / PASSAGE_WORDS);
    match is_read {
        true => Ok(Language::Other),
        false => Err(unsupported(
            "reads English, German, Spanish, French, Japanese and Chinese, and some of this text is in none of them",
        )),
    }
}

/// The words that may be names, which dilute the common words of a sentence. Each counts as half a
/// word, since a German noun has a capital too.
fn names_in(sentence: &str) -> usize {
    let words = words::split(sentence);
    let names = words
        .iter()
        .skip(1)
        .filter(|word| word.is_capitalised(sentence))
        .count();
    if names + 1 < words.len() { names } else { 0 }
}

/// For a check that has only an English model.
pub fn require_english(texts: &[&str]) -> Result<()> {
    match texts.iter().all(|text| foreign_sentences(text).is_empty()) {
        true => Ok(()),
        false => Err(unsupported(ONLY_ENGLISH)),
    }
}

/// For a check that one sentence can fail, so that none may go unread but a greeting or a name.
pub fn require_english_in(parts: &[Part]) -> Result<()> {
    const PHRASE_WORDS: usize = 2;
    let mut texts = Vec::from_iter(parts.iter().map(|part| part.text.as_str()));
    let whole = texts.join("\n\n");
    texts.retain(|text| Tally::of(text).words > PHRASE_WORDS);
    texts.push(&whole);
    require_english(&texts)
}

/// For a sentence too short for the lists to tell. If no word shows it to be English, a classifier
/// over its embedding decides, which `training/language.mjs` fits. A lone word among other
/// sentences, and a run of capitalised ones, are taken for a greeting or a name.
pub fn require_english_phrase(text: &str, embedded: &[f32], is_alone: bool) -> Result<()> {
    const SURE: f32 = 0.7;
    let (tally, words) = (Tally::of(text), words::split(text));
    let is_name = words.len() > 1
        && text.contains(char::is_lowercase)
        && words.iter().all(|word| word.is_capitalised(text));
    if tally.english > 0 || is_name || tally.words < if is_alone { 1 } else { 2 } {
        return Ok(());
    }
    let [_, foreign] = classifier::probabilities(include_bytes!("phrases.bin"), embedded)?;
    match foreign < SURE {
        true => Ok(()),
        false => Err(unsupported(ONLY_ENGLISH)),
    }
}

fn unsupported(problem: &str) -> Error {
    let message = format!("The offline judge {problem}. {HOW_TO_HOST}");
    Error::new(Code::UnsupportedLanguage, message)
}

/// None, unless they are most of `text` or make up a passage of it.
fn foreign_sentences(text: &str) -> Vec<String> {
    let (mut total, mut foreign, mut passage, mut has_passage) = (0, 0, 0, false);
    let mut sentences = Vec::new();
    for unit in document::units(text)
        .into_iter()
        .filter(|unit| unit.kind != Kind::Code)
    {
        let tally = Tally::of(&unit.text);
        total += tally.words;
        if tally.is_foreign() {
            foreign += tally.words;
            passage += tally.words;
            sentences.push(unit.text);
        } else if tally.english + tally.shared > 0 {
            passage = 0;
        }
        has_passage |= passage >= PASSAGE_WORDS;
    }
    if !has_passage && foreign * 2 <= total {
        sentences.clear();
    }
    sentences
}

/// The evidence in one sentence. Names, identifiers and numbers give none.
#[derive(Default)]
struct Tally {
    words: usize,

    english: usize,
    /// English words that another language has too.
    shared: usize,
    other_script: usize,
    /// Common words of other languages.
    listed: usize,
    /// Words spelt as few English words are.
    odd: usize,
    is_accented: bool,
    /// A listed word too long to be an abbreviation, and a listed word that comes first.
    has_long_listed: bool,
    opens_listed: bool,
}

impl Tally {
    fn of(sentence: &str) -> Self {
        let words = words::split(sentence);
        let is_all_capitals = !sentence.contains(char::is_lowercase);
        let is_title = words.len() > 1 && words.iter().all(|word| word.is_capitalised(sentence));
        let mut tally = Self::default();
        for (at, word) in words.iter().enumerate() {
            let script = other_script_words(&word.text);
            let is_acronym =
                word.text.len() > 1 && !slice(sentence, &word.span).contains(char::is_lowercase);
            let is_name = (at > 0 || is_acronym || is_title || word.is_in(lexicon::ALSO_NAMES))
                && !is_all_capitals
                && !word.is_in(lexicon::POLITE_PRONOUNS)
                && word.is_capitalised(sentence);
            // Names in another script are let through only among words in the Latin one.
            if script > 0 && !(is_name && sentence.contains(|c: char| c.is_ascii_alphabetic())) {
                tally.words += script;
                tally.other_script += script;
            } else if is_prose(sentence, &words, at) {
                tally.words += 1;

                if lexicon::is_english(word) {
                    tally.english += usize::from(!is_name || !word.is_content());
                } else if lexicon::is_shared(word) {
                    tally.shared += 1;
                } else if !is_name
                    && !is_inside_name(sentence, &words, at)
                    && !lexicon::is_loan(&words, at)
                {
                    // A capital on the first word may be a name's: "Łódź", "São Paulo".
                    let is_listed =
                        lexicon::is_foreign(word) || (at > 0 && lexicon::has_foreign_letter(word));
                    let is_item = words::gap_before(sentence, &words, at).contains(',');
                    tally.is_accented |= !word.text.is_ascii();
                    tally.listed += usize::from(is_listed);
                    tally.has_long_listed |= is_listed && word.text.len() > 3;
                    tally.opens_listed |= is_listed && at == 0;
                    tally.odd += usize::from(!is_listed && !is_item && lexicon::is_odd(word));
                }
            }
        }
        tally
    }

    fn is_foreign(&self) -> bool {
        let latin = self.words - self.other_script;
        // With nothing English in it, a sentence may be half product names.
        let allowance = if self.english == 0 && self.other_script > 3 {
            latin / 2
        } else {
            2 * latin
        };
        if self.other_script > allowance || self.other_script >= PASSAGE_WORDS + 2 * self.english {
            return true;
        }
        // Around a loan phrase, such as "pico de gallo", the shared words are English.
        let shared = if self.listed < 3 && !self.opens_listed {
            self.shared
        } else {
            0
        };
        let points = (2 * self.listed + self.odd).saturating_sub(3 * self.english + shared);
        let needed = match self.listed {
            // "Chicken tikka masala" is spelt oddly throughout.
            0 if !self.is_accented => 5,
            1.. if self.words <= 2 && self.has_long_listed => 2,
            _ => 3,
        };
        points >= needed.max(self.words / 4)
    }
}

/// About how many words a run of letters outside the Latin script stands for.
fn other_script_words(word: &str) -> usize {
    let is_other = |letter: &char| matches!(letter, '\u{370}'..='\u{1cff}' | '\u{1f00}'..='\u{1fff}' | '\u{2c80}'..='\u{d7ff}' | '\u{fb50}'..='\u{fdff}');
    let letters = word.chars().filter(is_other).count();
    let is_unspaced =
        word.contains(|letter| matches!(letter, '\u{e00}'..='\u{eff}' | '\u{3040}'..='\u{9fff}'));
    // A lone Greek letter is mathematics.
    let is_symbol = letters == 1 && word.contains(|letter| matches!(letter, '\u{370}'..='\u{3ff}'));
    if is_unspaced {
        letters.div_ceil(2)
    } else {
        usize::from(letters > 0 && !is_symbol)
    }
}

/// False for numbers, and for the parts of an address, a path or an identifier.
fn is_prose(sentence: &str, words: &[Word], at: usize) -> bool {
    let joins = |gap: &str| gap.contains(['_', '/', '\\', '@', '=', '`', '<', '>', '{', '}']);
    let (before, after) = (
        words::gap_before(sentence, words, at),
        words::gap_before(sentence, words, at + 1),
    );
    let is_dotted =
        before.ends_with(['.', '-']) || (at + 1 < words.len() && matches!(after, "." | "-" | "("));
    let has_digit = words
        .get(at)
        .is_some_and(|word| word.text.contains(char::is_numeric));
    !(joins(before) || joins(after) || is_dotted || has_digit)
}

/// The "de" of "Rio de Janeiro", or the "Los" of "Los Angeles".
fn is_inside_name(sentence: &str, words: &[Word], at: usize) -> bool {
    let is_particle = |word: &&Word| word.is_in(lexicon::NAME_PARTICLES);
    let is_capitalised =
        |word: Option<&Word>| word.is_none_or(|word| word.is_capitalised(sentence));
    let (before, rest) = words.split_at_checked(at).unwrap_or_default();
    let next = rest.iter().take(3).find(|word| !is_particle(word));
    // A German sentence opens just as a name does.
    let is_article = at == 0
        && rest
            .first()
            .is_some_and(|word| word.is_in("der das den des"));
    !is_article
        && rest.first().as_ref().is_some_and(is_particle)
        && next.is_some_and(|word| word.is_capitalised(sentence))
        && is_capitalised(before.iter().rev().take(3).find(|word| !is_particle(word)))
}

#[cfg(test)]
mod tests;
