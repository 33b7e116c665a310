//! One text's inference, advanced a layer at a time.
//!
//! A job owns all of its changing state, so any number can be interleaved on one model.

use std::ops::Range;

use serde::Serialize;

use crate::{
    Entity, Error, Model, Result, batch, entities,
    marks::{Marked, Marker},
    math::{Rows, float},
    network::Pass,
    text::{Sequence, Token},
};

pub(crate) enum Goal {
    Vector,
    Labels,
    Marks(Marker),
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

pub struct Job {
    pub(crate) model: Model,
    goal: Goal,
    passes: Vec<Sequence>,
    /// The next layer of the pass under way.
    layer: usize,
    /// What enters that layer. Empty between passes.
    states: Vec<f32>,
    /// For each finished pass, the head's rows, or for a vector the sum of its states.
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
            Goal::Labels if is_last => [0..1, 0..0],
            Goal::Marks(_) if is_last => [0..1, sequence.second()],
            _ => [0..tokens, 0..0],
        };
        Some((self.layer, Pass { tokens, wanted }))
    }

    pub(crate) fn states(&self) -> &[f32] {
        &self.states
    }

    /// Takes what came out of the next layer.
    pub(crate) fn advance(&mut self, states: Rows) {
        let (at, layers_left) = (self.finished.len(), self.model.layers - self.layer - 1);
        if let Goal::Marks(marker) = &mut self.goal {
            let second = match layers_left {
                0 => 1..states.height(),
                _ => self.passes[at].second(),
            };
            marker.tap(at, layers_left, states.part(second));
        }
        self.layer = (self.layer + 1) % self.model.layers;
        if self.layer > 0 {
            self.states.copy_from_slice(states.values);
            return;
        }
        self.states = Vec::new();
        self.finished.push(match self.goal {
            Goal::Vector => vec![sum(states)],
            Goal::Marks(_) => self.model.head.apply(states.part(0..1)),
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
            Goal::Marks(Marker { mut windows, .. }) => {
                for (window, rows) in windows.iter_mut().zip(self.finished) {
                    window.labels = rows.concat();
                }
                Output::Marks(windows)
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
