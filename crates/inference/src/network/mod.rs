//! The transformer encoder that BERT, DistilBERT and DeBERTa share.
//!
//! They differ in the names of their weights, and in how they know where a token is: the first two
//! add a vector for its position, and DeBERTa weighs distances inside attention.

pub mod adapter;
mod attention;
pub mod head;
mod layer;
mod relative;

use adapter::Corrections;
pub use layer::Pass;
use layer::{Layer, Norm};
use relative::Distances;

use crate::{
    Result,
    config::Family,
    math::{Matrix, float},
    text::Sequence,
    weights::{Prepared, Stored, Words},
};

pub struct Encoder {
    pub width: usize,
    positions: Positions,
    /// One row for each text of a pair, in models that have them.
    segments: Option<Matrix<Stored<f32>>>,
    norm: Norm,
    layers: Vec<Layer>,
}

enum Positions {
    Absolute(Matrix<Stored<f32>>),
    Relative(Distances),
}

impl Encoder {
    pub fn read(prepared: &Prepared) -> Result<Self> {
        let config = &prepared.config;
        let width = config.width;
        let table = |name, rows| prepared.matrix(&format!("embeddings.{name}.weight"), rows, width);
        Ok(Self {
            width,
            positions: match config.family {
                Family::Deberta => Positions::Relative(Distances::read(prepared)?),
                _ => Positions::Absolute(table("position_embeddings", config.positions)?),
            },
            segments: (config.type_vocab_size > 0)
                .then(|| table("token_type_embeddings", config.type_vocab_size))
                .transpose()?,
            norm: Norm::read(prepared, "embeddings.LayerNorm")?,
            layers: (0..config.layers)
                .map(|index| Layer::read(prepared, index))
                .collect::<Result<_>>()?,
        })
    }

    /// What the prepared form keeps of DeBERTa's distances. Other models have none.
    pub fn project_near_distances(&self) -> Vec<[f32; 8]> {
        let Some(distances) = self.distances() else {
            return Vec::new();
        };
        let project = |layer: &Layer| distances.project_near(|vectors| layer.project(vectors));
        self.layers.iter().flat_map(project).collect()
    }

    /// The states that enter the first layer, one row for each token. `None` if a token's word is
    /// yet to be supplied.
    #[inline(never)]
    pub fn look_up(&self, sequence: &Sequence, words: &Words) -> Option<Matrix> {
        let mut states = Matrix::zeros(sequence.ids.len(), self.width);
        for (position, (state, id)) in states.rows_mut().zip(&sequence.ids).enumerate() {
            for (value, word) in state.iter_mut().zip(words.vector(*id)?) {
                *value = word;
            }
            if let Positions::Absolute(positions) = &self.positions {
                float::add(state, positions.row(position));
            }
            if let Some(segments) = &self.segments {
                let segment = usize::from(position >= sequence.second_start);
                float::add(state, segments.row(segment.min(segments.height() - 1)));
            }
        }
        self.norm.apply(&mut states);
        Some(states)
    }

    /// The states that `passes` want, after layer `index`.
    pub fn run_layer(
        &self,
        index: usize,
        states: &Matrix,
        passes: &[Pass],
        corrections: Option<&Corrections>,
    ) -> Matrix {
        self.layers[index].run(states, passes, self.distances(), corrections)
    }

    fn distances(&self) -> Option<&Distances> {
        match &self.positions {
            Positions::Relative(distances) => Some(distances),
            Positions::Absolute(_) => None,
        }
    }
}
