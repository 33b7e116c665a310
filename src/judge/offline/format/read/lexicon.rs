//! Looks phrases up in the word lists, whose notation is at the head of `lists/words.txt`.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use super::tokens::{self, Form, Token};

pub static WORDS: LazyLock<Lexicon> = LazyLock::new(|| {
    Lexicon::new(&[
        include_str!("../lists/words.txt"),
        include_str!("../lists/parts.txt"),
    ])
});
pub static JSON: LazyLock<Lexicon> =
    LazyLock::new(|| Lexicon::new(&[include_str!("../lists/json.txt")]));

const LONGEST_PHRASE: usize = 7;

/// What a phrase means, and how many tokens it takes.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Term {
    pub class: &'static str,
    pub value: &'static str,
    pub length: usize,
}

pub struct Lexicon(BTreeMap<String, Term>);

impl Lexicon {
    fn new(lists: &[&'static str]) -> Self {
        let mut terms = BTreeMap::new();
        let lines = lists
            .iter()
            .flat_map(|list| list.lines())
            .filter(|line| !line.starts_with('#'));
        for (meaning, phrases) in lines.filter_map(|line| line.split_once(" = ")) {
            let (class, value) = meaning.split_once(' ').unwrap_or((meaning, ""));
            for phrase in phrases.split(" | ").flat_map(spellings) {
                let length = phrase.matches(' ').count();
                terms.insert(
                    phrase,
                    Term {
                        class,
                        value,
                        length,
                    },
                );
            }
        }
        Self(terms)
    }

    /// A lexicon for each class, so that classes may share a phrase.
    pub fn by_class(list: &'static str) -> BTreeMap<&'static str, Self> {
        let mut lines = BTreeMap::<_, Vec<_>>::new();
        for line in list.lines() {
            lines
                .entry(line.split(' ').next().unwrap_or_default())
                .or_default()
                .push(line);
        }
        lines
            .into_iter()
            .map(|(class, lines)| (class, Self::new(&lines)))
            .collect()
    }

    /// The longest phrase that `tokens` start with.
    pub fn find(&self, tokens: &[Token]) -> Option<Term> {
        let mut phrase = String::new();
        let words = tokens
            .iter()
            .take(LONGEST_PHRASE)
            .take_while(|token| !matches!(token.form, Form::Quoted(_)));
        let terms = words.filter_map(|token| {
            phrase.extend([" ", &token.key]);
            self.0.get(&phrase).copied()
        });
        terms.last()
    }
}

/// Every phrase that an entry stands for, with a space before each word.
fn spellings(entry: &str) -> Vec<String> {
    entry.split(' ').fold(vec![String::new()], |starts, word| {
        let optional = word.strip_suffix('?').filter(|word| !word.is_empty());
        let choices = match word {
            "/" => vec![word],
            _ => optional.unwrap_or(word).split('/').collect(),
        };
        let mut phrases = if optional.is_some() {
            starts.clone()
        } else {
            Vec::new()
        };
        for choice in choices {
            phrases.extend(
                starts
                    .iter()
                    .map(|start| format!("{start} {}", tokens::key(choice))),
            );
        }
        phrases
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::judge::offline::format::rule::Kind;

    #[test]
    fn every_entry_can_be_used() {
        for (phrase, term) in &WORDS.0 {
            assert!(term.length <= LONGEST_PHRASE, "{phrase}");
            assert!(
                term.class != "thing" || Kind::named(term.value).is_some(),
                "{phrase}"
            );
        }
    }
}
