//! Finds a claim that joins the values of different records, such as one day's name and another
//! day's weather. The model sees that the context has both values, and is satisfied.

use std::collections::{BTreeMap, HashSet};

use super::statement::Statement;
use crate::judge::offline::claims::as_sentence;
use crate::text::{negation, words};

/// A wider record is checked by its first fields, since every two of them are compared.
const MAX_FIELDS: usize = 40;

/// The rows of tables and the objects of JSON. Those of one shape are kept together.
#[derive(Default)]
pub struct Records(BTreeMap<Vec<String>, Vec<Record>>);

type Record = Vec<(String, Statement)>;

impl Records {
    pub fn add(&mut self, fields: &[(String, String)]) {
        // The objects of a list may lack a key. Objects with names of their own are alike only
        // if all their keys are.
        let is_named = fields.last().is_some_and(|(key, _)| key.is_empty());
        let keys = fields.iter().map(|(key, _)| key.clone());
        let shape = Vec::from_iter(keys.take(if is_named { MAX_FIELDS } else { 2 }));
        let read =
            |(key, value): &(String, String)| (key.clone(), Statement::new(as_sentence(value)));
        if shape.len() > 1 {
            let record = fields.iter().take(MAX_FIELDS).map(read).collect();
            self.0.entry(shape).or_default().push(record);
        }
    }

    /// Says which two values of `claim` no record has together. `before` says who "it" is.
    pub fn mixed(&self, claim: &Statement, before: &str) -> Option<String> {
        let mut affirmed = claim
            .clauses()
            .filter(|clause| negation::find(clause).is_empty());
        affirmed.find_map(|clause| {
            let clause = Statement::new(format!("{before} {clause}"));
            let mut alike = self.0.values().filter(|records| records.len() > 1);
            alike.find_map(|records| mixed_among(records, &clause))
        })
    }
}

fn mixed_among(records: &[Record], clause: &Statement) -> Option<String> {
    // For each key, the places where the clause states one of its values, or half of one.
    let mut stated = BTreeMap::<&String, HashSet<usize>>::new();
    for (key, value) in records.iter().flatten() {
        let shared = shared(value, clause);
        if !shared.is_empty() && 2 * shared.len() >= size(value) {
            stated.entry(key).or_default().extend(shared);
        }
    }
    // A word that every record has tells none from another. One may stand under any key.
    let held = Vec::from_iter(records.iter().map(|record| {
        HashSet::<usize>::from_iter(record.iter().flat_map(|(_, value)| shared(value, clause)))
    }));
    let is_telling = |place: &&usize| !held.iter().all(|places| places.contains(place));
    let holders = Vec::from_iter(stated.values().take(MAX_FIELDS).filter_map(|places| {
        let telling = Vec::from_iter(places.iter().filter(is_telling));
        let holds = |record: &HashSet<usize>| telling.iter().any(|place| record.contains(place));
        Some((
            **telling.iter().min()?,
            Vec::from_iter(held.iter().map(holds)),
        ))
    }));
    holders.iter().find_map(|(first, ours)| {
        let is_apart = |theirs: &[bool]| !ours.iter().zip(theirs).any(|(a, b)| *a && *b);
        let (second, _) = holders.iter().find(|(_, theirs)| is_apart(theirs))?;
        let [a, b] = [first.min(second), first.max(second)].map(|&at| clause.cite_at(at));
        Some(format!(
            "The context has \"{a}\" and \"{b}\" in different rows or records."
        ))
    })
}

fn size(value: &Statement) -> usize {
    value.terms.len() + value.figures().count()
}

/// Where each word and figure of `clause` that `value` has starts.
fn shared(value: &Statement, clause: &Statement) -> Vec<usize> {
    let is_label = |at: usize| words::gap_before(&clause.text, &clause.words, at + 1) == ": ";
    let terms = clause
        .terms
        .iter()
        .filter(|term| value.has(term) && !is_label(term.at));
    let figures = clause
        .figures()
        .filter(|figure| value.figures().any(|known| known.supports(figure)));
    let starts = terms.map(|term| clause.span_of(term).start);
    starts
        .chain(figures.map(|figure| figure.span.start))
        .collect()
}
