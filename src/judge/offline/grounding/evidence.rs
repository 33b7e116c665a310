//! Chooses the units of the context that bear on one claim.
//!
//! The first is the nearest by meaning and wording. Each further one must hold
//! something of the claim that is still missing: given more than that, a small
//! model starts to combine facts that don't belong together.

use std::collections::HashSet;

use super::context::{Context, Unit};
use super::statement::Statement;
use crate::judge::offline::models::cosine;
use crate::pipeline::assessment::Evidence;
use crate::text::quantities::{Kind, Quantity};

/// What nearness in meaning counts for, beside holding all of the claim's words.
const MEANING_WEIGHT: f64 = 0.5;
/// Facts that belong together tend to stand together.
const NEIGHBOUR_BONUS: f64 = 0.05;
const MAX_PREMISE_WORDS: usize = 110;
const MAX_UNITS: usize = 8;
/// A sentence that opens with one of these needs the one before it.
const REFERS_BACK: &str = "it its they their this these he she his her yes";

pub struct Selection<'a> {
    context: &'a Context,
    /// Indices of units, the nearest first.
    chosen: Vec<usize>,
    /// The cosine of the claim and the unit that is nearest to it in meaning.
    pub similarity: f64,
}

/// A word or a figure of the claim, and the units that hold it.
struct Need {
    holders: Vec<usize>,
    is_figure: bool,
}

impl Need {
    /// A word says less the more units hold it.
    fn weight(&self) -> f64 {
        1.0 / (self.holders.len().max(1) as f64).sqrt()
    }
}

impl<'a> Selection<'a> {
    pub fn new(
        context: &'a Context,
        unit_vectors: &[Vec<f32>],
        claim: &Statement,
        claim_vector: &[f32],
    ) -> Self {
        let similarities: Vec<_> = unit_vectors
            .iter()
            .map(|unit| cosine(unit, claim_vector))
            .collect();
        let similarity = similarities.iter().copied().fold(0.0, f64::max);
        let mut selection = Selection {
            context,
            chosen: Vec::new(),
            similarity,
        };
        let mut needs = needs(context, claim);
        let total: f64 = needs.iter().map(Need::weight).sum();
        let budget = MAX_PREMISE_WORDS.min(30 + claim.words.len() * 5 / 2);
        while let Some(next) = selection.best(&needs, total, &similarities) {
            if !selection.add(next, budget) {
                break;
            }
            // A claim's one amount is not fetched from elsewhere once the evidence gives another.
            let has_rival = claim.sole_figure().is_some_and(|figure| {
                figure.unit.kind != Kind::Count && selection.rival(claim, figure).is_some()
            });
            needs.retain(|need| !(need.holders.contains(&next) || (need.is_figure && has_rival)));
        }
        for index in selection.chosen.clone() {
            if let Some(companion) = selection.companion(index) {
                selection.add(companion, budget);
            }
        }
        selection
    }

    fn best(&self, needs: &[Need], total: f64, similarities: &[f64]) -> Option<usize> {
        let mut gains = vec![0.0; similarities.len()];
        for need in needs {
            for &holder in &need.holders {
                if let Some(gain) = gains.get_mut(holder) {
                    *gain += need.weight() / total;
                }
            }
        }
        let useful = gains
            .iter()
            .zip(similarities)
            .enumerate()
            .filter(|(_, (gain, _))| **gain > 0.0 || self.chosen.is_empty());
        let ranked = useful.map(|(index, (gain, similarity))| {
            let adjoins = self.chosen.iter().any(|chosen| chosen.abs_diff(index) == 1);
            (
                index,
                gain + MEANING_WEIGHT * similarity + if adjoins { NEIGHBOUR_BONUS } else { 0.0 },
            )
        });
        ranked
            .rev()
            .max_by(|a, b| a.1.total_cmp(&b.1))
            .map(|(index, _)| index)
    }

    fn add(&mut self, index: usize, budget: usize) -> bool {
        let length: usize = self
            .units()
            .chain(self.context.units.get(index))
            .map(|unit| unit.statement.words.len())
            .sum();
        let fits = self.chosen.is_empty()
            || (length <= budget && self.chosen.len() < MAX_UNITS && !self.chosen.contains(&index));
        if fits {
            self.chosen.push(index);
        }
        fits
    }

    /// The answer to a question, or the sentence that a pronoun points back to.
    fn companion(&self, index: usize) -> Option<usize> {
        let Unit { statement, place } = self.context.units.get(index)?;
        let companion = if statement.text.ends_with(['?', ':']) {
            index + 1
        } else {
            index.checked_sub(1).filter(|_| {
                statement
                    .words
                    .first()
                    .is_some_and(|word| word.is_in(REFERS_BACK))
            })?
        };
        (self.context.units.get(companion)?.place.passage == place.passage).then_some(companion)
    }

    /// The chosen units, the nearest first.
    pub fn units(&self) -> impl Iterator<Item = &'a Unit> {
        self.chosen
            .iter()
            .filter_map(|index| self.context.units.get(*index))
    }

    /// Every quantity of the evidence, with the statement that it stands in.
    pub fn quantities(&self) -> impl Iterator<Item = (&'a Statement, &'a Quantity)> {
        self.units().flat_map(|Unit { statement, .. }| {
            statement
                .quantities
                .iter()
                .map(move |quantity| (statement, quantity))
        })
    }

    /// What the evidence says in place of `figure`: an amount of the same kind that the claim doesn't use.
    pub fn rival(&self, claim: &Statement, figure: &Quantity) -> Option<&'a str> {
        let mut rivals = self
            .quantities()
            .filter(|(_, known)| !known.is_weak() && known.comparable_to(figure));
        let (statement, rival) = rivals
            .find(|(_, known)| !claim.quantities.iter().any(|stated| known.supports(stated)))?;
        Some(statement.cite(&rival.span))
    }

    pub fn nearest(&self) -> Option<Evidence> {
        self.units().next().map(|unit| unit.place.clone())
    }

    /// Whether the claim is a whole unit of the context over again.
    pub fn repeats(&self, claim: &Statement) -> bool {
        self.units()
            .any(|unit| unit.statement.text.eq_ignore_ascii_case(&claim.text))
    }

    /// The evidence as one text, in the context's order.
    pub fn premise(&self) -> String {
        let units = self
            .context
            .units
            .iter()
            .enumerate()
            .filter(|(index, _)| self.chosen.contains(index));
        units
            .map(|(_, unit)| unit.statement.text.as_str())
            .collect::<Vec<_>>()
            .join(" ")
    }

    /// The claim with its amounts written as the evidence writes them, because
    /// the model can't tell that two weeks are 14 days.
    pub fn hypothesis(&self, claim: &Statement) -> String {
        let mut text = String::new();
        let mut copied = 0;
        for figure in claim
            .figures()
            .filter(|figure| !matches!(figure.unit.kind, Kind::Count | Kind::Month | Kind::Weekday))
        {
            if let Some((statement, known)) = self
                .quantities()
                .find(|(_, known)| known.comparable_to(figure) && known.same_as(figure))
            {
                text += claim.quote(&(copied..figure.span.start));
                text += statement.quote(&known.span);
                copied = figure.span.end;
            }
        }
        text += claim.quote(&(copied..claim.text.len()));
        if let Some(first) = text.get_mut(..1) {
            first.make_ascii_uppercase();
        }
        text
    }
}

fn needs(context: &Context, claim: &Statement) -> Vec<Need> {
    let mut seen = HashSet::new();
    let stems = claim.terms.iter().map(|term| term.stem.as_str());
    let words = stems.filter(|stem| seen.insert(*stem)).map(|stem| Need {
        holders: context.holding(stem).to_vec(),
        is_figure: false,
    });
    let figures = claim.figures().map(|figure| Need {
        holders: context.supporting(figure),
        is_figure: true,
    });
    words.chain(figures).collect()
}
