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
    math::{
        Matrix,
        float::{self, Turned},
    },
    weights::Prepared,
};

pub struct Distances {
    /// One vector for each bucket of distances. The middle row is distance zero.
    vectors: Matrix,
    /// The bucket of each distance, from the most negative to the most positive.
    buckets: Vec<usize>,
}

/// The buckets' vectors through one layer's query and key weights, in groups of eight. A group
/// that no sequence has reached yet is empty.
#[derive(Default)]
pub struct Projected {
    queries: Vec<Turned>,
    keys: Vec<Turned>,
    filled: Range<usize>,
}

/// What one layer needs for one sequence.
pub struct Relative<'a> {
    projected: &'a Projected,
    /// The bucket of each distance in the sequence.
    buckets: &'a [usize],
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

    /// `project` gives queries and keys, and is called only for what `kept` lacks.
    pub fn for_length<'a>(
        &'a self,
        tokens: usize,
        kept: &'a mut Projected,
        project: impl Fn(&Matrix) -> [Matrix; 2],
    ) -> Relative<'a> {
        let buckets = self.within(tokens);
        let needed = groups_of(buckets);
        if kept.filled.is_empty() {
            let groups = self.vectors.height().div_ceil(8);
            *kept = Projected {
                queries: vec![Turned::new(); groups],
                keys: vec![Turned::new(); groups],
                filled: needed.start..needed.start,
            };
        }
        for groups in [needed.start..kept.filled.start, kept.filled.end..needed.end] {
            if groups.is_empty() {
                continue;
            }
            let rows = 8 * groups.start..self.vectors.height().min(8 * groups.end);
            let [queries, keys] = project(&self.vectors.part(rows));
            kept.queries.splice(groups.clone(), float::turn(&queries));
            kept.keys.splice(groups.clone(), float::turn(&keys));
            kept.filled = kept.filled.start.min(groups.start)..kept.filled.end.max(groups.end);
        }
        Relative {
            projected: kept,
            buckets,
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
    ///
    /// A token is at only half of the sequence's distances from the others, so it meets only those.
    #[inline(never)]
    pub fn add_scores(
        &self,
        scores: &mut [Vec<f32>],
        queries: &Matrix,
        keys: &Matrix,
        columns: &Range<usize>,
    ) {
        let (asking, tokens) = (queries.height(), keys.height());
        let mut dots = Default::default();
        // The distance is query minus key, so it falls as the key advances.
        for (first, band) in (0..).step_by(4).zip(scores.chunks_mut(4)) {
            let groups = groups_of(&self.buckets[first..][..band.len() - 1 + tokens]);
            let reached = &self.projected.keys[groups.clone()];
            float::dots(queries.band(first), reached, columns, &mut dots);
            for ((query, scores), dots) in (first..).zip(band).zip(&dots) {
                let buckets = self.buckets[query..][..tokens].iter().rev();
                for (score, bucket) in scores.iter_mut().zip(buckets) {
                    *score += dots[bucket - 8 * groups.start];
                }
            }
        }
        for first in (0..tokens).step_by(4) {
            let band = first..tokens.min(first + 4);
            let groups = groups_of(&self.buckets[tokens - band.end..][..band.len() - 1 + asking]);
            let reached = &self.projected.queries[groups.clone()];
            float::dots(keys.band(first), reached, columns, &mut dots);
            for (key, dots) in band.zip(&dots) {
                for (scores, bucket) in scores.iter_mut().zip(&self.buckets[tokens - 1 - key..]) {
                    scores[key] += dots[bucket - 8 * groups.start];
                }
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

/// The groups of eight that hold some rising buckets.
fn groups_of(buckets: &[usize]) -> Range<usize> {
    buckets[0] / 8..buckets[buckets.len() - 1] / 8 + 1
}
