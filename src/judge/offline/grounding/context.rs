//! The context, cut into units of evidence and indexed by word.

use std::collections::{HashMap, HashSet};

use super::statement::{Statement, initials};
use crate::judge::offline::claims::{Claim, as_sentence};
use crate::pipeline::assessment::Evidence;
use crate::text::document::{self, Kind, under};
use crate::text::quantities::Quantity;
use crate::text::sentences;
use crate::text::words::slice;

/// A transcript may have no full stops, and a model reads short premises best.
const MAX_UNIT_WORDS: usize = 60;
/// Words that agree this far count as forms of one word: "analysis", "analyse".
const SHARED_PREFIX: usize = 5;

pub struct Context<'a> {
    pub passages: &'a [&'a str],
    /// Every claim of the reply that is being judged. Facts to cover are no reply.
    pub reply: Vec<Statement>,
    pub units: Vec<Unit>,
    /// For each stem, the units that hold it, in order.
    places: HashMap<String, Vec<usize>>,
    prefixes: HashSet<String>,
    acronyms: HashSet<String>,
    /// Its words of two or three capitals, in lower case.
    codes: HashSet<String>,
}

pub struct Unit {
    pub place: Evidence,
    /// Its text under its lead.
    pub statement: Statement,
    lead: String,
    pub text: String,
    stands_alone: bool,
}

impl<'a> Context<'a> {
    pub fn new(passages: &'a [&'a str], claims: &[Claim]) -> Self {
        let units: Vec<_> = passages
            .iter()
            .enumerate()
            .flat_map(|(index, passage)| units(index, passage))
            .collect();
        let mut places: HashMap<String, Vec<usize>> = HashMap::new();
        let (mut acronyms, mut codes) = (HashSet::new(), HashSet::new());
        for (index, Unit { statement, .. }) in units.iter().enumerate() {
            for word in &statement.words {
                let written = statement.quote(&word.span);
                if matches!(written.len(), 2 | 3) && written.bytes().all(|c| c.is_ascii_uppercase())
                {
                    codes.insert(word.text.clone());
                }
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
            passages,
            reply: claims
                .iter()
                .map(|claim| Statement::new(claim.text.clone()))
                .collect(),
            units,
            places,
            prefixes,
            acronyms,
            codes,
        }
    }

    /// The units at `indices`, which are in order, as one text. Each lead is said once.
    pub fn premise(&self, indices: &[usize]) -> String {
        let (mut texts, mut said) = (Vec::new(), "");
        for unit in indices.iter().filter_map(|&at| self.units.get(at)) {
            let is_led = unit.lead == said && unit.stands_alone;
            texts.push(if is_led {
                unit.text.as_str()
            } else {
                &unit.statement.text
            });
            said = &unit.lead;
        }
        texts.join(" ")
    }

    /// All units, in runs of about `bytes` that share their last and first unit.
    pub fn stretches(&self, bytes: usize) -> impl Iterator<Item = Vec<usize>> {
        let mut next = 0_usize;
        std::iter::from_fn(move || {
            let (start, mut length) = (next.saturating_sub(1), 0);
            while let Some(unit) = self.units.get(next).filter(|_| length < bytes) {
                length += unit.statement.text.len();
                next += 1;
            }
            (length > 0).then(|| (start..next).collect())
        })
    }

    /// The unit that `claim` is over again.
    pub fn repeating(&self, claim: &Statement) -> Option<&Unit> {
        let is_claim = |text: &str| text.eq_ignore_ascii_case(&claim.text);
        self.units.iter().find(|unit| {
            is_claim(&unit.statement.text) || (unit.stands_alone && is_claim(&unit.text))
        })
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

    /// Whether the context has a code that may stand for `name`, as "TX" does for Texas.
    pub fn may_abbreviate(&self, name: &str) -> bool {
        self.codes.iter().any(|code| {
            let mut letters = name.chars();
            code.get(..1) == name.get(..1)
                && code.chars().all(|c| letters.any(|letter| letter == c))
        })
    }

    /// Whether the context uses this stem, a close form of it, or a name that it abbreviates.
    pub fn knows(&self, stem: &str) -> bool {
        let has_close_form = prefix(stem).is_some_and(|prefix| self.prefixes.contains(prefix));
        let singular = stem.strip_suffix('s').unwrap_or(stem);
        has_close_form
            || self.places.contains_key(stem)
            || self.places.contains_key(singular)
            || self.places.contains_key(&format!("{stem}s"))
            || self.acronyms.contains(stem)
    }
}

fn prefix(stem: &str) -> Option<&str> {
    stem.get(..SHARED_PREFIX)
        .filter(|_| stem.chars().all(char::is_alphabetic))
}

fn units(index: usize, passage: &str) -> Vec<Unit> {
    let mut units = Vec::new();
    for unit in document::units(passage) {
        for part in sentences::cut(&unit.text, &(0..unit.text.len()), MAX_UNIT_WORDS) {
            let text = as_sentence(slice(&unit.text, &part));
            if text.contains(char::is_alphanumeric) {
                units.push(Unit {
                    place: Evidence {
                        passage: index,
                        span: unit.span.clone(),
                    },
                    statement: Statement::new(under(&unit.lead, &text)),
                    stands_alone: unit.kind == Kind::Sentence,
                    lead: unit.lead.clone(),
                    text,
                });
            }
        }
    }
    units
}
