//! Finds a claim that joins the values of different records, such as one day's name and another
//! day's weather, or that swaps two values of one record. The model sees that the context has both
//! values, and is satisfied.

use std::collections::{BTreeMap, HashSet};

use super::forms::root;
use super::statement::{Statement, Term};
use crate::judge::offline::claims::as_sentence;
use crate::text::{negation, words};

/// A wider record is checked by its first fields, since every two of them are compared.
const MAX_FIELDS: usize = 40;
/// How many words from its key a value may stand, as in "assigned to Ann".
const NEAR: usize = 2;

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

    /// Says which two values of one record `claim` gives under each other's key.
    pub fn crossed(&self, claim: &Statement) -> Option<String> {
        let mut fault = None;
        for record in self.0.values().flatten() {
            let pairs = pairings(record, claim);
            let is_crossed = |&&(key, field, _): &&Pairing| {
                key != field && pairs.iter().any(|&(a, b, _)| (b, a) == (key, field))
            };
            let mut crossed = pairs.iter().filter(is_crossed);
            if let Some((a, b)) = crossed.next().zip(crossed.next()) {
                fault = Some([a, b].map(|&(.., start)| claim.cite_at(start)));
            } else if pairs.iter().filter(|(key, field, _)| key == field).count() > 1 {
                // Another record may have the same values the other way round.
                return None;
            }
        }
        fault.map(|[a, b]| format!("The context has \"{a}\" and \"{b}\" the other way round."))
    }
}

/// A field whose key the claim names, the field whose value stands nearest, and where that starts.
type Pairing = (usize, usize, usize);

fn pairings(record: &Record, claim: &Statement) -> Vec<Pairing> {
    let word_at = |start: usize| claim.words.partition_point(|word| word.span.end <= start);
    let values = Vec::from_iter(record.iter().enumerate().flat_map(|(field, (_, value))| {
        let starts = shared(value, claim);
        let is_stated = 2 * starts.len() >= size(value);
        starts
            .into_iter()
            .filter(move |_| is_stated)
            .map(move |start| (field, start))
    }));
    if values.len() < 2 {
        return Vec::new();
    }
    let keys = Vec::from_iter(
        record
            .iter()
            .map(|(key, _)| Vec::from_iter(words::split(key).iter().map(|word| word.stem()))),
    );
    let pair = |term: &Term| {
        let has_term = |&key: &usize| keys[key].iter().any(|stem| root(stem) == root(&term.stem));
        let named = Vec::from_iter((0..keys.len()).filter(has_term));
        let distance = |&(_, start): &(usize, usize)| word_at(start).abs_diff(term.at);
        let least = values
            .iter()
            .map(distance)
            .min()
            .filter(|&least| least <= NEAR)?;
        let nearest = Vec::from_iter(values.iter().filter(|value| distance(value) == least));
        match (&named[..], &nearest[..]) {
            (&[key], &[&(field, start)]) => Some((key, field, start)),
            _ => None,
        }
    };
    claim.terms.iter().filter_map(pair).collect()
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
    let held = clause
        .compounds()
        .into_iter()
        .filter(|parts| value.supports_all(parts));
    let starts = terms.map(|term| clause.span_of(term).start);
    starts
        .chain(held.flatten().map(|figure| figure.span.start))
        .collect()
}
