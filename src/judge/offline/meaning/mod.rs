//! Decides whether two texts mean the same.
//!
//! Every sentence of each is compared with the nearest sentence of the other, and the score is
//! that of the worst, so one changed, missing or added fact fails a text of any length. A
//! sentence with no match gets a second reading among its neighbours, since the same facts can be
//! cut into different sentences. That takes a few model passes for each sentence, and none for one that both texts have.

mod facts;
mod order;
mod pair;
mod sentence;
mod side;

use std::collections::BTreeMap;

use self::pair::{Difference, Likeness};
use self::side::Side;
use super::margin;
use super::models::Models;
use crate::pipeline::assessment::{Assessment, Evidence, Observation};
use adjudge_verdict::Result;

/// A text of up to this many words is a single passage.
const PASSAGE_WORDS: usize = 100;

pub async fn assess(models: &Models<'_>, output: &str, reference: &str) -> Result<Assessment> {
    if facts::flips_answer(output, reference) {
        return Ok(Assessment::overall(
            margin::score(pair::PROVEN),
            "One text answers yes and the other no.",
        ));
    }
    let (output, reference) = (
        Side::read(models, output).await?,
        Side::read(models, reference).await?,
    );
    let mut comparison = Comparison {
        models,
        sentences: BTreeMap::new(),
        passages: BTreeMap::new(),
    };
    let mut pairs: Vec<(usize, usize, Likeness, &str)> = Vec::new();
    for at in 0..output.count() {
        let (nearest, likeness) = comparison.find(&output, at, &reference).await?;
        pairs.push((at, nearest, likeness, "The reference does not say this."));
    }
    for at in 0..reference.count() {
        let (nearest, likeness) = comparison.find(&reference, at, &output).await?;
        pairs.push((
            nearest,
            at,
            likeness,
            "The output leaves out something that the reference says.",
        ));
    }
    let mut observations: BTreeMap<(usize, usize), Observation> = BTreeMap::new();
    for (ours, theirs, likeness, if_unmatched) in pairs {
        let observation = Observation {
            kind: "meaning",
            span: output.span(ours),
            score: margin::score(likeness.margin),
            evidence: Some(Evidence {
                passage: 0,
                span: reference.span(theirs),
            }),
            reason: reason(likeness, if_unmatched).to_owned(),
        };
        if observations
            .get(&(ours, theirs))
            .is_none_or(|known| observation.score < known.score)
        {
            observations.insert((ours, theirs), observation);
        }
    }
    Ok(Assessment::weakest(
        observations.into_values().collect(),
        "",
    ))
}

fn reason(likeness: Likeness, if_unmatched: &str) -> &str {
    match likeness.difference {
        _ if likeness.margin >= 0.0 => "The output and the reference say much the same.",
        Difference::Number => "A number, date or unit differs from the reference.",
        Difference::Name => "A name differs from the reference.",
        Difference::Negation => "One text denies what the other states.",
        Difference::Swap | Difference::Roles => "The same things appear in different roles.",
        Difference::Terms => "A condition or an obligation differs from the reference.",
        Difference::Contradiction => "The output and the reference disagree.",
        Difference::Subject | Difference::Content => if_unmatched,
    }
}

struct Comparison<'a> {
    models: &'a Models<'a>,
    /// Most pairs come up twice, once from each side.
    sentences: BTreeMap<(&'a str, &'a str), Likeness>,
    passages: BTreeMap<(String, String), f32>,
}

impl<'a> Comparison<'a> {
    /// The sentence of `other` that is nearest to the one at `at`, and how well `other` matches it.
    async fn find(
        &mut self,
        side: &Side<'a>,
        at: usize,
        other: &Side<'a>,
    ) -> Result<(usize, Likeness)> {
        let [(best, cosine), _] = side.nearest(at, other);
        let mut likeness = self
            .compare(side.sentence(at), other.sentence(best), cosine)
            .await?;
        let may_be_regrouped = likeness.margin < 0.0 && side.count() + other.count() > 2;
        if let Some(needed) = likeness
            .difference
            .excused_above()
            .filter(|_| may_be_regrouped)
        {
            let excess = self.passage_entailment(side, at, other).await? - needed;
            likeness.margin = likeness.margin.max(excess / 2.0);
        }
        Ok((best, likeness))
    }

    async fn compare(&mut self, a: &'a str, b: &'a str, cosine: f32) -> Result<Likeness> {
        let (a, b) = (a.min(b), a.max(b));
        if let Some(&known) = self.sentences.get(&(a, b)) {
            return Ok(known);
        }
        let likeness = pair::compare(self.models, a, b, cosine).await?;
        self.sentences.insert((a, b), likeness);
        Ok(likeness)
    }

    /// How surely `other` says what the passage around the sentence at `at` does.
    async fn passage_entailment(
        &mut self,
        side: &Side<'a>,
        at: usize,
        other: &Side<'a>,
    ) -> Result<f32> {
        if side.words.max(other.words) <= PASSAGE_WORDS {
            let (ours, theirs) = (side.join(0..side.count()), other.join(0..other.count()));
            return Ok(self
                .entailment(&theirs, &ours)
                .await?
                .min(self.entailment(&ours, &theirs).await?));
        }
        let around = at.saturating_sub(1)..side.count().min(at + 2);
        let mut counterparts: Vec<_> = around
            .clone()
            .flat_map(|at| side.nearest(at, other))
            .map(|(at, _)| at)
            .collect();
        counterparts.sort_unstable();
        counterparts.dedup();
        self.entailment(&other.join(counterparts), &side.join(around))
            .await
    }

    async fn entailment(&mut self, premise: &str, hypothesis: &str) -> Result<f32> {
        let key = (
            facts::respell_numbers(premise, hypothesis),
            hypothesis.to_owned(),
        );
        if let Some(&known) = self.passages.get(&key) {
            return Ok(known);
        }
        let odds = self
            .models
            .entail(super::language::Language::English, &[(&key.0, hypothesis)])
            .await?[0];
        self.passages.insert(key, odds);
        Ok(odds)
    }
}
