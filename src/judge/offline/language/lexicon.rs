//! The words and spellings that tell English from other languages in the Latin script.

use crate::text::words::{self, Word};

/// English function words that are as common in another language, and so prove nothing.
const SHARED: &str = include_str!("lists/shared.txt");
const ENGLISH_ENDINGS: [&str; 9] = [
    "ly", "ness", "ght", "ful", "ed", "ous", "ould", "ings", "ship",
];

/// Frequent in another language, and seldom enough in English to be a hint.
const HINTS: &str = include_str!("lists/hints.txt");

/// Frequent words that are not English too, a language or a group of them on each line.
const FOREIGN: &str = include_str!("lists/foreign.txt");

/// Listed words that are names or abbreviations when they have a capital.
pub const ALSO_NAMES: &str = "ada dan mon van yang din ole sera ang";
/// Written with a capital, but not names.
pub const POLITE_PRONOUNS: &str = "anda sie ihr ihre usted twoje";
const LOANS: &str = include_str!("lists/loans.txt");
/// Everyday English words that are spelt oddly.
const NATURALISED: &str = include_str!("lists/naturalised.txt");

pub const NAME_PARTICLES: &str = include_str!("lists/name-particles.txt");

/// French and Italian words that run into the next: "l'article", "dell'ordine".
const ELISIONS: [&str; 9] = ["l'", "d'", "j'", "n'", "c'", "s'", "qu'", "dell'", "all'"];
const FOREIGN_ENDINGS: &str = include_str!("lists/foreign-endings.txt");
/// Letters that English has not borrowed along with "café" and "jalapeño".
const FOREIGN_LETTERS: &str = "ßåäãõışğłąęśżźćńřěůőűășțđơư";
const ODD_LETTERS: &str = "ij aa ii uu sz cz rz kk zw jk ung cht tz oek aan ngg";

pub fn is_english(word: &Word) -> bool {
    let has_ending = word.text.len() > 4
        && ENGLISH_ENDINGS
            .iter()
            .any(|ending| word.text.ends_with(ending));
    (!word.is_content() && !word.is_in(SHARED))
        || (has_ending && word.text.is_ascii() && word.text != "usted")
}

pub fn is_shared(word: &Word) -> bool {
    word.is_in(SHARED)
}

pub fn is_foreign(word: &Word) -> bool {
    word.is_in(FOREIGN)
        || ELISIONS.iter().any(|start| word.text.starts_with(start))
        || (word.text.len() > 5
            && FOREIGN_ENDINGS
                .split_whitespace()
                .any(|ending| word.text.ends_with(ending)))
}

/// Whether the word at `at` is one that English has made its own.
pub fn is_loan(words: &[Word], at: usize) -> bool {
    let starts_loan = |at| words::starts_with(words::from(words, at), LOANS).is_some();
    starts_loan(at)
        || starts_loan(at.saturating_sub(1))
        || words.get(at).is_some_and(|word| word.is_in(NATURALISED))
}

pub fn has_foreign_letter(word: &Word) -> bool {
    word.text
        .contains(|letter| FOREIGN_LETTERS.contains(letter))
}

/// Accents, a final vowel other than "e", or letters that English seldom joins.
pub fn is_odd(word: &Word) -> bool {
    let text = &word.text;
    word.is_in(HINTS)
        || (text.len() > 6 && text.ends_with("en"))
        || text.contains(|letter| matches!(letter, 'ß'..='\u{24f}' | '\u{1e00}'..='\u{1eff}'))
        || (text.len() > 3 && word.is_content() && text.ends_with(['a', 'i', 'o', 'u']))
        || ODD_LETTERS.split(' ').any(|letters| text.contains(letters))
}
