//! The context, cut into units of evidence and indexed by word.

use std::collections::{HashMap, HashSet};

use super::plain;
use super::statement::{Statement, initials};
use crate::pipeline::assessment::Evidence;
use crate::text::quantities::Quantity;
use crate::text::words::slice;
use crate::text::{markdown, sentences};

/// A transcript may have no full stops, and a model reads short premises best.
const MAX_UNIT_WORDS: usize = 60;
/// A table's header is repeated in each of its rows.
const MAX_HEADER_BYTES: usize = 500;
/// Words that agree this far count as forms of one word: "analysis", "analyse".
const SHARED_PREFIX: usize = 5;

pub struct Context {
    pub units: Vec<Unit>,
    /// For each stem, the units that hold it, in order.
    places: HashMap<String, Vec<usize>>,
    prefixes: HashSet<String>,
    acronyms: HashSet<String>,
}

pub struct Unit {
    pub place: Evidence,
    pub statement: Statement,
}

impl Context {
    pub fn new(passages: &[String]) -> Self {
        let units: Vec<_> = passages
            .iter()
            .enumerate()
            .flat_map(|(index, passage)| units(index, passage))
            .collect();
        let mut places: HashMap<String, Vec<usize>> = HashMap::new();
        let mut acronyms = HashSet::new();
        for (index, Unit { statement, .. }) in units.iter().enumerate() {
            for word in &statement.words {
                let holders = places.entry(word.stem()).or_default();
                if holders.last() != Some(&index) {
                    holders.push(index);
                }
            }
            acronyms.extend(
                statement
                    .proper_nouns()
                    .iter()
                    .filter(|name| name.len() > 1)
                    .map(|name| initials(name)),
            );
        }
        let prefixes = places
            .keys()
            .filter_map(|stem| prefix(stem))
            .map(str::to_owned)
            .collect();
        Context {
            units,
            places,
            prefixes,
            acronyms,
        }
    }

    pub fn texts(&self) -> Vec<&str> {
        self.units
            .iter()
            .map(|unit| unit.statement.text.as_str())
            .collect()
    }

    /// The indices of the units that hold `stem`, in order.
    pub fn holding(&self, stem: &str) -> &[usize] {
        self.places.get(stem).map_or(&[], Vec::as_slice)
    }

    /// The indices of the units that support `quantity`, in order.
    pub fn supporting(&self, quantity: &Quantity) -> Vec<usize> {
        let supports = |unit: &Unit| {
            unit.statement
                .quantities
                .iter()
                .any(|known| known.supports(quantity))
        };
        self.units
            .iter()
            .enumerate()
            .filter(|(_, unit)| supports(unit))
            .map(|(index, _)| index)
            .collect()
    }

    /// Whether the context uses this stem, a close form of it, or a name that it abbreviates.
    pub fn knows(&self, stem: &str) -> bool {
        let has_close_form = prefix(stem).is_some_and(|prefix| self.prefixes.contains(prefix));
        has_close_form || self.places.contains_key(stem) || self.acronyms.contains(stem)
    }
}

fn prefix(stem: &str) -> Option<&str> {
    stem.get(..SHARED_PREFIX)
        .filter(|_| stem.chars().all(char::is_alphabetic))
}

fn units(index: usize, passage: &str) -> Vec<Unit> {
    let mut units = Vec::new();
    let (mut header, mut previous) = (None, 0..0);
    for sentence in sentences::split(passage) {
        if slice(passage, &(previous.end..sentence.start))
            .lines()
            .any(markdown::is_table_rule)
        {
            header = Some(slice(passage, &previous)).filter(|row| row.len() <= MAX_HEADER_BYTES);
        }
        header = header.filter(|_| slice(passage, &sentence).starts_with('|'));
        for span in sentences::cut(passage, &sentence, MAX_UNIT_WORDS) {
            let statement = Statement::new(plain::prose(slice(passage, &span), header));
            if !statement.words.is_empty() {
                units.push(Unit {
                    place: Evidence {
                        passage: index,
                        span,
                    },
                    statement,
                });
            }
        }
        previous = sentence;
    }
    units
}
