//! Finds the passages that a citation's label stands for.
//!
//! An id comes first, then another name, then the passage's place in the list, counted from 1. A
//! label that can be read in two ways stands for nothing.

use std::collections::HashMap;

use crate::reply::passages::Source;
use crate::text::citations::SOURCE_WORDS;
use crate::text::marks::{Names, Note};
use crate::text::words::listed;

/// Passages by their indices, or why the label has none.
pub type Target = Result<Vec<usize>, String>;

#[derive(Default)]
pub struct Targets {
    count: usize,
    ids: HashMap<String, Vec<usize>>,
    names: HashMap<String, Vec<usize>>,
    /// Of the ids like "doc-3", the passages by number.
    numbered: HashMap<usize, Vec<usize>>,
    has_plain_numbers: bool,
    has_links: bool,
    notes: HashMap<String, Target>,
}

/// "Doc 3", "doc_3" and "doc3" are one name.
fn key(name: &str) -> String {
    let name = name.rsplit("://").next().unwrap_or(name);
    let letters = Vec::from_iter(name.trim_start_matches("www.").to_lowercase().chars());
    let kind = |c: &char| (c.is_alphabetic(), c.is_numeric());
    let runs = letters.chunk_by(|a, b| kind(a) == kind(b));
    let words = runs.filter(|run| run[0].is_alphanumeric());
    Vec::from_iter(words.map(String::from_iter)).join(" ")
}

/// The word and the number of a key like "doc 3". The word may be empty.
fn as_number(key: &str) -> Option<(&str, usize)> {
    let (word, number) = key.split_once(' ').unwrap_or(("", key));
    Some((word, number.parse().ok()?)).filter(|_| !word.starts_with(char::is_numeric))
}

/// A passage that was written for a prompt may start with its label: "[a] Returns are free."
fn own_label(passage: &str) -> Option<&str> {
    let (label, rest) = passage.trim_start().strip_prefix('[')?.split_once(']')?;
    (label.len() <= 80 && rest.starts_with([' ', ':', '\n'])).then_some(label)
}

impl Targets {
    pub fn new(passages: &[&str], sources: &[Source]) -> Self {
        let mut targets = Self {
            count: passages.len(),
            ..Self::default()
        };
        let add = |names: &mut HashMap<String, Vec<usize>>, name: &str, index| {
            let holders = names.entry(key(name)).or_default();
            if holders.last() != Some(&index) {
                holders.push(index);
            }
        };
        for (index, passage) in passages.iter().enumerate() {
            let source = sources.get(index);
            let id = source.and_then(|source| source.id.as_deref());
            if let Some(id) = id.or(own_label(passage)) {
                add(&mut targets.ids, id, index);
                if let Some((word, number)) = as_number(&key(id)) {
                    targets.numbered.entry(number).or_default().push(index);
                    targets.has_plain_numbers |= word.is_empty();
                }
            }
            let names = source.into_iter().flat_map(|source| &source.names);
            for name in names.map(String::as_str).chain(id) {
                targets.has_links |= name.contains("://");
                add(&mut targets.names, name, index);
                let file = name.rsplit(['/', '\\']).next();
                if let Some(file) = file.filter(|file| file.contains('.')) {
                    add(&mut targets.names, file, index);
                }
            }
        }
        targets.ids.remove("");
        targets.names.remove("");
        targets
    }

    /// Makes the note's label stand for what it names. Gives what is wrong with the note.
    pub fn learn(&mut self, Note { label, name, .. }: &Note) -> Option<String> {
        let Some(name) = name else {
            return (!label.is_empty()).then(|| self.find(label).err())?;
        };
        let named = self.find(name);
        let earlier = self.notes.get(&key(label)).and_then(|it| it.as_ref().ok());
        let target = match (&named, earlier.or(self.ids.get(&key(label)))) {
            (Ok(named), Some(other)) if !other.iter().all(|index| named.contains(index)) => Err(
                format!("\"{label}\" stands for one passage, and its note names another."),
            ),
            _ => named,
        };
        if !label.is_empty() {
            self.notes.insert(key(label), target.clone());
        }
        target.err()
    }

    pub fn find(&self, label: &str) -> Target {
        let whole = key(label);
        let bare = whole
            .split_once(' ')
            .filter(|(word, _)| listed(SOURCE_WORDS, word));
        for key in [Some(whole.as_str()), bare.map(|(_, rest)| rest)]
            .into_iter()
            .flatten()
        {
            if let Some(target) = self.notes.get(key) {
                return target.clone();
            }
            match (self.ids.get(key), self.names.get(key)) {
                (Some(holders), _) if holders.len() > 1 => {
                    return Err(format!(
                        "{} passages have the id \"{label}\". Give each its own.",
                        holders.len()
                    ));
                }
                (Some(holders), _) | (_, Some(holders)) => return Ok(holders.clone()),
                (None, None) => {}
            }
        }
        let is_place = |word: &str| {
            let is_own_words = !self.has_ids() || label.contains(' ');
            word.is_empty() || is_own_words && (word.len() == 1 || listed(SOURCE_WORDS, word))
        };
        match as_number(&whole) {
            Some((word, number)) if is_place(word) && !self.has_plain_numbers => {
                self.by_place(number)
            }
            _ if self.ids.is_empty() && self.names.is_empty() => Err(format!(
                "No passage is called \"{label}\". To cite by name, pass passages as {{ id, text }}."
            )),
            _ => Err(format!("No passage has the id or name \"{label}\".")),
        }
    }

    fn by_place(&self, number: usize) -> Target {
        let place = number.checked_sub(1).filter(|&index| index < self.count);
        match (place, self.numbered.get(&number).map(Vec::as_slice)) {
            (Some(index), None) => Ok(vec![index]),
            (_, Some(&[index])) if place.is_none_or(|place| place == index) => Ok(vec![index]),
            (_, Some(_)) => Err(format!(
                "{number} may be a place in the list or the end of an id, and those are different \
                 passages. Cite the whole id."
            )),
            (None, None) if number == 0 => Err(
                "Passages are counted from 1. If yours count from 0, pass them as { id, text }."
                    .to_owned(),
            ),
            (None, None) => Err(format!(
                "There is no passage {number}: the last is {}.",
                self.count
            )),
        }
    }
}

impl Names for Targets {
    fn has(&self, label: &str) -> bool {
        let key = key(label);
        self.ids.contains_key(&key) || self.names.contains_key(&key)
    }

    fn has_ids(&self) -> bool {
        !self.ids.is_empty()
    }

    fn has_links(&self) -> bool {
        self.has_links
    }
}
