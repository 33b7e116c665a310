//! One text's inference, advanced a layer at a time.
//!
//! A job owns all of its changing state, so any number can be interleaved on one model.

use std::ops::Range;

use serde::Serialize;

use crate::{
    Entity, Error, Model, Result, entities,
    math::{Matrix, float},
    text::{Sequence, Token},
};

pub(crate) enum Goal {
    Vector,
    Labels,
    Entities {
        tokens: Vec<Token>,
        windows: Vec<Range<usize>>,
    },
}

#[derive(Debug, PartialEq, Serialize)]
#[serde(untagged)]
pub enum Output {
    Vector(Vec<f32>),
    /// For each window, the probability of each label.
    Labels(Vec<Vec<f32>>),
    Entities(Vec<Entity>),
}

pub struct Job {
    model: Model,
    goal: Goal,
    passes: Vec<Sequence>,
    /// The next layer of the pass under way, and the states that enter it.
    under_way: Option<(usize, Matrix)>,
    /// For each finished pass, the head's rows, or for a vector the sum of its states.
    finished: Vec<Vec<Vec<f32>>>,
}

impl Job {
    pub(crate) fn new(model: &Model, passes: Vec<Sequence>, goal: Goal) -> Self {
        Self {
            model: model.clone(),
            goal,
            passes,
            under_way: None,
            finished: Vec::new(),
        }
    }

    /// Where the rows of the word table that this job still needs start in the prepared file.
    pub fn missing_words(&self) -> Vec<usize> {
        let ids = self.passes.iter().flat_map(|pass| pass.ids.iter().copied());
        self.model.prepared().words.borrow().missing(ids)
    }

    /// Runs one layer. False once there is nothing left that can be run.
    pub fn step(&mut self) -> bool {
        let Some(sequence) = self.passes.get(self.finished.len()) else {
            return false;
        };
        let encoder = &self.model.encoder;
        let first = || Some((0, encoder.look_up(sequence)?));
        let Some((layer, states)) = self.under_way.take().or_else(first) else {
            return false;
        };
        let is_last = layer + 1 == self.model.layers;
        // A text's labels are read from its first token alone.
        let only_first = is_last && matches!(self.goal, Goal::Labels);
        let states =
            encoder.run_layer(layer, &states, if only_first { 1 } else { states.height() });
        if is_last {
            self.finished.push(match self.goal {
                Goal::Vector => vec![sum(&states)],
                _ => self.model.head.apply(&states),
            });
        } else {
            self.under_way = Some((layer + 1, states));
        }
        self.finished.len() < self.passes.len()
    }

    /// Runs whatever is left, and gives the answer.
    pub fn finish(mut self) -> Result<Output> {
        while self.step() {}
        if self.finished.len() < self.passes.len() {
            return Err(Error::model("it was not given the words that it needs"));
        }
        if !self
            .finished
            .iter()
            .flatten()
            .flatten()
            .all(|value| value.is_finite())
        {
            return Err(Error::model(
                "its weights give an answer that is not a number",
            ));
        }
        Ok(match &self.goal {
            Goal::Vector => Output::Vector(unit_sum(&self.finished.concat())),
            Goal::Labels => Output::Labels(self.finished.concat()),
            Goal::Entities { tokens, windows } => Output::Entities(entities::find(
                self.model.labels(),
                tokens,
                windows,
                &self.finished,
            )),
        })
    }
}

fn sum(states: &Matrix) -> Vec<f32> {
    let mut sum = vec![0.0; states.columns];
    states.rows().for_each(|state| float::add(&mut sum, state));
    sum
}

fn unit_sum(rows: &[Vec<f32>]) -> Vec<f32> {
    let mut sum = vec![0.0; rows.first().map_or(0, Vec::len)];
    rows.iter().for_each(|row| float::add(&mut sum, row));
    let length = float::dot(&sum, &sum).sqrt().max(f32::MIN_POSITIVE);
    sum.iter().map(|value| value / length).collect()
}
