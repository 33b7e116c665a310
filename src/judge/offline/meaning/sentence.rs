//! A sentence's words, ready to be compared with another's.

use crate::text::words::{self, Word};

pub struct Sentence<'a> {
    pub text: &'a str,
    pub words: Vec<Word>,
    pub stems: Vec<String>,
    /// For each word, how many commas, "and"s and the like come before it.
    items: Vec<usize>,
}

impl<'a> Sentence<'a> {
    pub fn new(text: &'a str) -> Self {
        let words = words::split(text);
        let mut count = 0;
        let items = words.iter().enumerate().map(|(at, word)| {
            count += usize::from(
                word.is_in("and or") || words::gap_before(text, &words, at).contains([',', ';']),
            );
            count
        });
        Self {
            text,
            items: items.collect(),
            stems: words.iter().map(stem).collect(),
            words,
        }
    }

    /// Whether two words are in different items of a list, or different clauses.
    pub fn separates(&self, first: usize, second: usize) -> bool {
        self.items.get(first) != self.items.get(second)
    }

    /// The stem before or after the word at `at`, passing over articles.
    pub fn neighbour(&self, at: usize, step: isize) -> Option<&String> {
        let at = at.checked_add_signed(step)?;
        let is_article = self.words.get(at)?.is_in("the a an");
        self.stems.get(if is_article {
            at.checked_add_signed(step)?
        } else {
            at
        })
    }

    pub fn content_length(&self) -> usize {
        self.words.iter().filter(|word| word.is_content()).count()
    }

    pub fn differs_in_one_place(&self, other: &Sentence) -> bool {
        let changes = self
            .stems
            .iter()
            .zip(&other.stems)
            .filter(|(ours, theirs)| ours != theirs);
        self.stems.len() == other.stems.len() && changes.count() == 1
    }

    /// The content words that `other` has in no form.
    pub fn words_not_in(&self, other: &Sentence) -> Vec<&Word> {
        let words = self.words.iter().zip(&self.stems);
        words
            .filter(|(word, stem)| word.is_content() && !other.stems.contains(stem))
            .map(|(word, _)| word)
            .collect()
    }
}

/// A pronoun changes form with its role, and must still be known as the same person.
fn stem(word: &Word) -> String {
    let subject = match word.base() {
        "me" => "i",
        "us" => "we",
        "him" => "he",
        "her" => "she",
        "them" => "they",
        _ => return word.stem(),
    };
    subject.to_owned()
}
