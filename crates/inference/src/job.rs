//! One text's inference, advanced a layer at a time.
//!
//! A job owns all of its changing state, so any number can be interleaved on one model.

use std::{ops::Range, rc::Rc};

use serde::Serialize;

use crate::{
    Entity, Error, Model, Result, batch, entities,
    math::{Rows, float},
    network::{Pass, adapter::Adapter},
    text::{Sequence, Token},
};

pub(crate) enum Goal {
    Vector,
    Labels,
    Marks {
        adapter: Rc<Adapter>,
        /// Those of each pass, as in [`Marked`].
        starts: Vec<Vec<usize>>,
    },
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
    Marks(Vec<Marked>),
    Entities(Vec<Entity>),
}

/// One window of a pair.
#[derive(Debug, PartialEq, Serialize)]
pub struct Marked {
    /// For each token of the second text, the byte at which its word starts.
    starts: Vec<usize>,
    /// For each, the log-odds that the first text supports it.
    marks: Vec<f32>,
}

pub struct Job {
    pub(crate) model: Model,
    goal: Goal,
    passes: Vec<Sequence>,
    /// The next layer of the pass under way.
    layer: usize,
    /// What enters that layer. Empty between passes.
    states: Vec<f32>,
    /// For each finished pass, the head's rows, its marks, or for a vector the sum of its states.
    finished: Vec<Vec<Vec<f32>>>,
}

impl Job {
    pub(crate) fn new(model: &Model, passes: Vec<Sequence>, goal: Goal) -> Self {
        Self {
            model: model.clone(),
            goal,
            passes,
            layer: 0,
            states: Vec::new(),
            finished: Vec::new(),
        }
    }

    /// Where the rows of the word table that this job still needs start in the prepared file.
    pub fn missing_words(&self) -> Vec<usize> {
        let ids = self.passes.iter().flat_map(|pass| pass.ids.iter().copied());
        self.model.prepared().words.borrow().missing(ids)
    }

    /// The layer that is to run next, and on what. `None` at the end, or if a word is missing.
    pub(crate) fn next_layer(&mut self) -> Option<(usize, Pass)> {
        let sequence = self.passes.get(self.finished.len())?;
        if self.states.is_empty() {
            let words = self.model.prepared().words.borrow();
            self.states = self.model.encoder.look_up(sequence, &words)?.values;
        }
        let tokens = sequence.ids.len();
        let is_last = self.layer + 1 == self.model.layers;
        // A text's labels are read from its first token alone.
        let wanted = match self.goal {
            Goal::Labels if is_last => 0..1,
            // With the separator, so that there is a row even if the second text is empty.
            Goal::Marks { .. } if is_last => sequence.second_start..tokens,
            _ => 0..tokens,
        };
        Some((self.layer, Pass { tokens, wanted }))
    }

    pub(crate) fn adapter(&self) -> Option<&Rc<Adapter>> {
        match &self.goal {
            Goal::Marks { adapter, .. } => Some(adapter),
            _ => None,
        }
    }

    pub(crate) fn states(&self) -> &[f32] {
        &self.states
    }

    /// Takes what came out of the next layer.
    pub(crate) fn advance(&mut self, states: Rows) {
        self.layer = (self.layer + 1) % self.model.layers;
        if self.layer > 0 {
            self.states.copy_from_slice(states.values);
            return;
        }
        self.states = Vec::new();
        self.finished.push(match &self.goal {
            Goal::Vector => vec![sum(states)],
            Goal::Marks { adapter, .. } => {
                let tokens = states.rows().take(states.height() - 1);
                vec![tokens.map(|state| adapter.mark(state)).collect()]
            }
            _ => self.model.head.apply(states),
        });
    }

    pub(crate) fn is_finished(&self) -> bool {
        self.finished.len() == self.passes.len()
    }

    /// Runs whatever is left, and gives the answer.
    pub fn finish(mut self) -> Result<Output> {
        while batch::step(std::slice::from_mut(&mut self)) {}
        if !self.is_finished() {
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
        Ok(match self.goal {
            Goal::Vector => Output::Vector(unit_sum(&self.finished.concat())),
            Goal::Labels => Output::Labels(self.finished.concat()),
            Goal::Marks { starts, .. } => {
                let windows = starts.into_iter().zip(self.finished.concat());
                Output::Marks(Vec::from_iter(
                    windows.map(|(starts, marks)| Marked { starts, marks }),
                ))
            }
            Goal::Entities { tokens, windows } => Output::Entities(entities::find(
                self.model.labels(),
                &tokens,
                &windows,
                &self.finished,
            )),
        })
    }
}

fn sum(states: Rows) -> Vec<f32> {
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
