//! Chooses the units of the context that bear on one claim.
//!
//! The first is the nearest by meaning and wording. Each further one must hold
//! something of the claim that is still missing: given more than that, a small
//! model starts to combine facts that don't belong together.

use std::collections::{BTreeSet, HashSet};

use super::context::{Context, Unit};
use super::statement::Statement;
use crate::host::Role;
use crate::judge::offline::claims::refers_back;
use crate::judge::offline::models::Models;
use crate::pipeline::assessment::Evidence;
use crate::text::quantities::{Kind, Quantity};
use adjudge_verdict::Result;

/// What nearness in meaning counts for, beside holding all of the claim's words.
const MEANING_WEIGHT: f64 = 0.5;
/// Facts that belong together tend to stand together.
const NEIGHBOUR_BONUS: f64 = 0.05;
const MAX_PREMISE_WORDS: usize = 110;
const MAX_UNITS: usize = 8;
const WIDER_PREMISE_WORDS: usize = 120;
const SHORT_CONTEXT_BYTES: usize = 400;
/// In a longer context, only the units that share most words with a claim are embedded.
const ALL_EMBEDDED: usize = 400;
const SOME_EMBEDDED: usize = 48;

pub struct Selection<'a> {
    context: &'a Context<'a>,
    /// Indices of units, the nearest first.
    chosen: Vec<usize>,
    /// How near each unit is to the claim, by meaning and wording.
    nearness: Vec<f64>,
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
    pub async fn new(
        models: &Models<'_>,
        context: &'a Context<'a>,
        claim: &Statement,
    ) -> Result<Self> {
        let mut needs = needs(context, claim);
        let total: f64 = needs.iter().map(Need::weight).sum();
        let shares = gains(&needs, total, context.units.len());
        let similarities = similarities(models, context, &claim.text, &shares).await?;
        let nearness = shares
            .iter()
            .zip(&similarities)
            .map(|(share, similarity)| share + MEANING_WEIGHT * similarity);
        let mut selection = Selection {
            context,
            chosen: Vec::new(),
            nearness: nearness.collect(),
        };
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
        Ok(selection)
    }

    fn best(&self, needs: &[Need], total: f64, similarities: &[f64]) -> Option<usize> {
        let gains = gains(needs, total, similarities.len());
        let useful = gains
            .iter()
            .zip(similarities)
            .enumerate()
            .filter(|(_, (gain, _))| **gain > 0.0 || self.chosen.is_empty());
        let ranked = useful.map(|(index, (gain, similarity))| {
            (
                index,
                gain + MEANING_WEIGHT * similarity + self.neighbour_bonus(index),
            )
        });
        ranked
            .rev()
            .max_by(|a, b| a.1.total_cmp(&b.1))
            .map(|(index, _)| index)
    }

    fn neighbour_bonus(&self, index: usize) -> f64 {
        let adjoins = self.chosen.iter().any(|chosen| chosen.abs_diff(index) == 1);
        if adjoins { NEIGHBOUR_BONUS } else { 0.0 }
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
        let Unit { text, place, .. } = self.context.units.get(index)?;
        let companion = if text.ends_with(['?', ':']) {
            index + 1
        } else {
            index.checked_sub(1).filter(|_| refers_back(text))?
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
        self.units()
            .find_map(|unit| unit.statement.rival(claim, figure))
    }

    /// What the nearest unit says.
    pub fn source(&self) -> Option<&'a Statement> {
        self.units().next().map(|unit| &unit.statement)
    }

    pub fn nearest(&self) -> Option<Evidence> {
        self.units().next().map(|unit| unit.place.clone())
    }

    /// The evidence as one text, in the context's order.
    pub fn premise(&self) -> String {
        self.premise_with([], MAX_PREMISE_WORDS)
    }

    /// The same, with the units that are nearest to the claim and to its `doubted` words.
    pub async fn wider_premise(&self, models: &Models<'_>, doubted: &str) -> Result<String> {
        let mut nearness = match doubted.is_empty() || self.is_of_short_context() {
            true => vec![0.0; self.nearness.len()],
            false => similarities(models, self.context, doubted, &self.nearness).await?,
        };
        for (at, near) in nearness.iter_mut().enumerate() {
            *near += self.nearness[at] + 2.0 * self.neighbour_bonus(at);
        }
        Ok(self.premise_with(by_rank(&nearness), WIDER_PREMISE_WORDS))
    }

    /// Whether all of the context is quick to read.
    pub fn is_of_short_context(&self) -> bool {
        let mut bytes = 0;
        self.context.units.iter().all(|unit| {
            bytes += unit.text.len();
            bytes <= SHORT_CONTEXT_BYTES
        })
    }

    /// A JSON value brings the rest of its object, since the field that shows a claim to be wrong
    /// often shares no word with it.
    fn premise_with(&self, others: impl IntoIterator<Item = usize>, budget: usize) -> String {
        let mut taken = BTreeSet::from_iter(self.chosen.iter().copied());
        let mut words: usize = taken.iter().map(|&at| self.context.length(at)).sum();
        let mut take = |indices: &[usize]| {
            let new = indices.iter().filter(|at| !taken.contains(at));
            let more: usize = new.take(budget).map(|&at| self.context.length(at)).sum();
            let fits = more == 0 || (words + more <= budget && indices.len() <= budget);
            if fits {
                words += more;
                taken.extend(indices);
            }
            fits
        };
        for at in self.chosen.iter().copied().chain(others) {
            if !take(&[at]) {
                break;
            }
            take(self.context.fellows(at));
        }
        self.context.premise(&Vec::from_iter(taken))
    }

    /// The claim with its amounts written as the evidence writes them, because
    /// the model can't tell that two weeks are 14 days.
    pub fn hypothesis(&self, claim: &Statement) -> String {
        let mut text = String::new();
        let mut copied = 0;
        let compounds = claim.compounds();
        for &figure in compounds.iter().filter(|parts| parts.len() == 1).flatten() {
            let same = || self.quantities().filter(|(_, known)| known.same_as(figure));
            let alike = same().find(|(_, known)| known.comparable_to(figure));
            let written = match figure.unit.kind {
                Kind::Month | Kind::Weekday => None,
                // "At 8" may be 20:00.
                Kind::Count => {
                    same().find(|(_, it)| alike.is_none() && it.unit.kind == Kind::Clock)
                }
                _ => alike,
            };
            if let Some((statement, known)) = written {
                text += claim.quote(&(copied..figure.span.start));
                text += statement.quote(&known.span);
                copied = figure.span.end;
            }
        }
        text += claim.quote(&(copied..claim.text.len()));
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

/// For each unit, the share of `total` that it holds of `needs`.
fn gains(needs: &[Need], total: f64, units: usize) -> Vec<f64> {
    let mut gains = vec![0.0; units];
    for need in needs {
        for &holder in &need.holders {
            if let Some(gain) = gains.get_mut(holder) {
                *gain += need.weight() / total;
            }
        }
    }
    gains
}

/// The indices of `values`, the highest first.
fn by_rank(values: &[f64]) -> Vec<usize> {
    let mut ranked: Vec<_> = values.iter().enumerate().collect();
    ranked.sort_by(|a, b| b.1.total_cmp(a.1));
    ranked.into_iter().map(|(at, _)| at).collect()
}

/// Each unit's cosine with `text`, or 0 for one that is not embedded.
async fn similarities(
    models: &Models<'_>,
    context: &Context<'_>,
    text: &str,
    shares: &[f64],
) -> Result<Vec<f64>> {
    let mut candidates = by_rank(shares);
    if candidates.len() > ALL_EMBEDDED {
        candidates.truncate(SOME_EMBEDDED);
    }
    let found = context.similarities(models, (Role::Embedding, None), &candidates, text);
    let mut similarities = vec![0.0; shares.len()];
    for (&at, similarity) in candidates.iter().zip(found.await?) {
        similarities[at] = similarity;
    }
    Ok(similarities)
}
