//! What follows the encoder: a mean for embedding, or label probabilities for a text or a token.
//!
//! These weights are few and close to the answer, so they stay in floats.

use crate::{
    Error, Result,
    config::Family,
    math::{Matrix, Rows, float},
    weights::{Prepared, Stored},
};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Task {
    Embed,
    Classify,
    Tag,
}

pub struct Head {
    pub task: Task,
    family: Family,
    dense: Vec<Dense>,
}

struct Dense {
    weights: Matrix<Stored<f32>>,
    bias: Stored<f32>,
}

impl Head {
    pub fn read(prepared: &Prepared) -> Result<Self> {
        let config = &prepared.config;
        let is = |suffix| {
            config
                .architectures
                .iter()
                .any(|name| name.ends_with(suffix))
        };
        let classifier = ("classifier", config.id2label.len());
        let pooler = match config.family {
            Family::DistilBert => ("pre_classifier", config.width),
            _ => ("pooler.dense", config.width),
        };
        let (task, parts) = if is("ForSequenceClassification") {
            (Task::Classify, vec![pooler, classifier])
        } else if is("ForTokenClassification") {
            (Task::Tag, vec![classifier])
        } else {
            (Task::Embed, vec![])
        };
        let fewest = match task {
            Task::Embed => 0,
            Task::Classify => 1,
            Task::Tag => 2,
        };
        if config.id2label.len() < fewest {
            return Err(Error::unreadable(
                "config.json",
                "id2label has too few labels",
            ));
        }
        let dense = parts.into_iter().map(|(name, outputs)| {
            Ok(Dense {
                weights: prepared.matrix(&format!("{name}.weight"), outputs, config.width)?,
                bias: prepared.vector(&format!("{name}.bias"), outputs)?,
            })
        });
        Ok(Self {
            task,
            family: config.family,
            dense: dense.collect::<Result<_>>()?,
        })
    }

    /// Label probabilities for each row of `states`. None if the model only embeds.
    #[inline(never)]
    pub fn apply(&self, states: Rows) -> Vec<Vec<f32>> {
        let Some((classifier, poolers)) = self.dense.split_last() else {
            return Vec::new();
        };
        let label = |state| match poolers.first() {
            Some(pooler) => classifier.apply(&self.activate(pooler.apply(state))),
            None => classifier.apply(state),
        };
        states
            .rows()
            .map(|state| probabilities(label(state)))
            .collect()
    }

    fn activate(&self, mut pooled: Vec<f32>) -> Vec<f32> {
        match self.family {
            Family::Bert => pooled.iter_mut().for_each(|value| *value = value.tanh()),
            Family::DistilBert => pooled.iter_mut().for_each(|value| *value = value.max(0.0)),
            Family::Deberta => float::gelu(&mut pooled),
        }
        pooled
    }
}

impl Dense {
    fn apply(&self, input: &[f32]) -> Vec<f32> {
        let outputs = self.weights.rows().zip(self.bias.iter());
        outputs
            .map(|(row, bias)| float::dot(row, input) + bias)
            .collect()
    }
}

/// A lone label, as a reranker has, is weighed against a logit of zero.
fn probabilities(mut logits: Vec<f32>) -> Vec<f32> {
    let count = logits.len();
    logits.resize(count.next_multiple_of(4), 0.0);
    float::softmax(&mut logits, count.max(2), 1.0);
    logits.truncate(count);
    logits
}
