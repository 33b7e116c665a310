//! Finds known values again, in any case and spacing, as whole words.
//!
//! The values share one trie, so the time to search doesn't grow with their number.

use std::collections::HashMap;
use std::ops::Range;

use super::canonical::{letters, lower};
use super::cue::is_in;
use super::fold;

/// Bounds the walk from each word. Longer values are keys, which the rules find by their form.
const MAX_LETTERS: usize = 400;

/// Names that are also words. Alone, they count only with a capital.
const WORD_NAMES: &str = "will may mark bill grace hope rose faith joy june april august summer \
    dawn pat sue rob ray art guy max miles chase page price long young white black brown green \
    gray king hill day best good love case cook wood park banks bell rich frank grant lane reed \
    van de la le al el bin do he so an you can";

#[derive(Clone, Copy)]
struct Entry {
    id: usize,
    /// Part of a name: "Ian" is not in "I an", and "Will" is not in "it will".
    is_one_word: bool,
    needs_capital: bool,
}

/// A set of values, each under the id of the placeholder that hides it.
#[derive(Default)]
pub struct Known {
    edges: HashMap<(usize, char), usize>,
    entries: HashMap<usize, Entry>,
    /// For each node but the root, the id of the first value that passes through it.
    leads_to: Vec<usize>,
    longest: usize,
}

struct Letter {
    c: char,
    source: Range<usize>,
    starts_word: bool,
}

impl Known {
    /// The most bytes that a known value took when it was added.
    pub fn longest(&self) -> usize {
        self.longest
    }

    pub fn add(&mut self, value: &str, id: usize) {
        let key = letters(value);
        if !(2..=MAX_LETTERS).contains(&key.chars().count()) {
            return;
        }
        let mut node = 0;
        for c in key.chars() {
            let next = self.edges.len() + 1;
            node = *self.edges.entry((node, c)).or_insert(next);
            self.leads_to.extend((node == next).then_some(id));
        }
        let is_one_word = value
            .chars()
            .all(|c| c.is_alphabetic() && !fold::is_unspaced(c));
        let needs_capital = key != value && is_in(WORD_NAMES, key.as_bytes());
        self.entries.entry(node).or_insert(Entry {
            id,
            is_one_word,
            needs_capital,
        });
        self.longest = self.longest.max(value.len().min(MAX_LETTERS * 8));
    }

    /// The longest known value at each word, with its id.
    pub fn find(&self, text: &str) -> Vec<(Range<usize>, usize)> {
        if self.entries.is_empty() {
            return Vec::new();
        }
        let letters = letters_of(text);
        let mut found = Vec::new();
        let mut rest = &letters[..];
        while let Some(first) = rest.first() {
            let hit = if first.starts_word {
                self.longest_at(rest)
            } else {
                None
            };
            let length = hit.map_or(1, |(length, _)| length);
            if let (Some((_, id)), Some(last)) = (hit, rest.get(length - 1)) {
                found.push((first.source.start..last.source.end, id));
            }
            rest = rest.get(length..).unwrap_or_default();
        }
        found
    }

    /// Where the longest start of a known value begins that runs to the end of `text` and has
    /// `least` letters, and that value's id.
    pub fn find_start(&self, text: &str, least: usize) -> Option<(usize, usize)> {
        let letters = letters_of(text);
        (0..=letters.len().checked_sub(least)?).find_map(|from| {
            let rest = letters.get(from..)?;
            let first = rest.first().filter(|first| first.starts_word)?;
            let step = |node, letter: &Letter| self.edges.get(&(node, lower(letter.c))).copied();
            let node = rest.iter().try_fold(0, step)?;
            Some((first.source.start, *self.leads_to.get(node - 1)?))
        })
    }

    fn longest_at(&self, letters: &[Letter]) -> Option<(usize, usize)> {
        let capitalised = letters.first()?.c.is_uppercase();
        let (mut node, mut words, mut best) = (0, 0, None);
        for (index, letter) in letters.iter().enumerate() {
            let Some(&next) = self.edges.get(&(node, lower(letter.c))) else {
                break;
            };
            node = next;
            words += usize::from(letter.starts_word);
            let ends_word = letters.get(index + 1).is_none_or(|next| next.starts_word);
            let entry = self.entries.get(&node).filter(|entry| {
                ends_word
                    && (words == 1 || !entry.is_one_word)
                    && (capitalised || !entry.needs_capital)
            });
            best = entry.map(|entry| (index + 1, entry.id)).or(best);
        }
        best
    }
}

fn letters_of(text: &str) -> Vec<Letter> {
    let mut letters = Vec::new();
    let mut previous = ' ';
    for (c, source) in fold::chars(text) {
        if c.is_alphanumeric() {
            let starts_word = fold::starts_word(previous, c);
            letters.push(Letter {
                c,
                source,
                starts_word,
            });
        }
        previous = c;
    }
    letters
}
