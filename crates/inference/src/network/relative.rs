//! DeBERTa's attention to distance: each query also meets a key for the distance to the other
//! token, and each key a query for it.
//!
//! Projecting all 512 distances in every layer would cost a short pair several times the rest of
//! its pass. So a layer projects only those that it has needed, and keeps them.

use std::ops::Range;

use super::layer::Norm;
use crate::{
    Result,
    config::Config,
    math::{Matrix, float},
    weights::Prepared,
};

pub struct Distances {
    /// One vector for each bucket of distances. The middle row is distance zero.
    vectors: Matrix,
    /// The bucket of each distance, from the most negative to the most positive.
    buckets: Vec<usize>,
}

/// Some buckets' vectors, through one layer's query and key weights.
pub struct Projected {
    buckets: Range<usize>,
    queries: Matrix,
    keys: Matrix,
}

/// What one layer needs for one sequence.
pub struct Relative<'a> {
    projected: &'a Projected,
    /// The rows of `projected` that the sequence reaches.
    rows: Range<usize>,
    /// For each distance in the sequence, its place among those rows.
    places: Vec<usize>,
}

impl Distances {
    pub fn read(prepared: &Prepared, config: &Config) -> Result<Self> {
        let span = config.position_buckets;
        let mut vectors =
            prepared.matrix("encoder.rel_embeddings.weight", 2 * span, config.width)?;
        Norm::read(prepared, config, "encoder.LayerNorm")?.apply(&mut vectors);
        let farthest = config.positions as isize - 1;
        let buckets = (-farthest..=farthest).map(|distance| bucket(distance, span, farthest));
        Ok(Self {
            vectors,
            buckets: buckets.collect(),
        })
    }

    /// `project` gives queries and keys, and is called only if `kept` does not reach far enough.
    pub fn for_length<'a>(
        &self,
        tokens: usize,
        kept: &'a mut Option<Projected>,
        project: impl FnOnce(&Matrix) -> [Matrix; 2],
    ) -> Relative<'a> {
        let within = self.within(tokens);
        let needed = reach(within);
        kept.take_if(|kept| kept.buckets.start > needed.start || kept.buckets.end < needed.end);
        let projected = kept.get_or_insert_with(|| {
            let buckets = reach(self.within(tokens.next_power_of_two()));
            let [queries, keys] =
                project(&self.vectors.block(buckets.clone(), 0..self.vectors.columns));
            Projected {
                buckets,
                queries,
                keys,
            }
        });
        let first = projected.buckets.start;
        Relative {
            projected,
            rows: needed.start - first..needed.end - first,
            places: within.iter().map(|bucket| bucket - needed.start).collect(),
        }
    }

    /// The buckets of the distances that occur among so many tokens.
    fn within(&self, tokens: usize) -> &[usize] {
        let zero = self.buckets.len() / 2;
        let farthest = (tokens - 1).min(zero);
        &self.buckets[zero - farthest..=zero + farthest]
    }
}

impl Relative<'_> {
    /// Adds both distance terms to the scores of the head that owns `columns`.
    pub fn add_scores(
        &self,
        scores: &mut Matrix,
        queries: &Matrix,
        keys: &Matrix,
        columns: Range<usize>,
    ) {
        let turned = |all: &Matrix| all.transposed_block(self.rows.clone(), columns.clone());
        let by_query = float::multiply(queries, &turned(&self.projected.keys));
        let by_key = float::multiply(keys, &turned(&self.projected.queries));
        for (query, (scores, by_query)) in scores.rows_mut().zip(by_query.rows()).enumerate() {
            // The distance is query minus key, so it falls as the key advances.
            let places = self.places[query..][..keys.height()].iter().rev();
            for ((score, by_key), place) in scores.iter_mut().zip(by_key.rows()).zip(places) {
                *score += by_query[*place] + by_key[*place];
            }
        }
    }
}

/// Near distances have a bucket each; far ones share buckets on a logarithmic scale.
fn bucket(distance: isize, span: usize, farthest: isize) -> usize {
    let near = (span / 2) as f32;
    let mut steps = distance.abs() as f32;
    if steps > near {
        let share = (steps / near).ln() / (farthest as f32 / near).ln();
        steps = (share * (near - 1.0)).ceil() + near;
    }
    span.saturating_add_signed(distance.signum() * steps as isize)
        .min(2 * span - 1)
}

/// From the first of some rising buckets to the last.
fn reach(buckets: &[usize]) -> Range<usize> {
    buckets[0]..buckets[buckets.len() - 1] + 1
}
