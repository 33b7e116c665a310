//! DeBERTa's attention to distance: each query also meets a key for the distance to the other
//! token, and each key a query for it.
//!
//! Projecting all 512 distances in every layer would cost a short pair several times the rest of
//! its pass. So the prepared form holds the near ones, and a layer projects the far ones when it
//! first needs them.

use std::ops::Range;

use super::layer::Norm;
use crate::{
    Result,
    math::{
        Matrix, Rows,
        float::{self, Turned},
    },
    weights::{DISTANCES, Prepared, Stored},
};

pub struct Distances {
    /// One vector for each bucket of distances. The middle row is distance zero.
    vectors: Matrix<Stored<f32>>,
    norm: Norm,
    /// The bucket of each distance, from the most negative to the most positive.
    buckets: Vec<usize>,
    near: Range<usize>,
}

/// The buckets' vectors through one layer's weights, in groups of eight. Each group is its
/// [`Turned`] queries, then its keys.
pub struct Projected {
    near: Stored<[f32; 8]>,
    /// Empty where a group is near, or no sequence has reached it yet.
    far: Vec<Vec<[f32; 8]>>,
}

/// What one layer needs for one sequence.
pub struct Relative<'a> {
    /// By group.
    queries: Vec<&'a Turned>,
    keys: Vec<&'a Turned>,
    /// The bucket of each distance in the sequence.
    buckets: &'a [usize],
}

impl Projected {
    pub fn read(prepared: &Prepared, layer: usize) -> Result<Self> {
        let shape = prepared.config.distances_shape();
        Ok(Self {
            near: prepared.floats(DISTANCES, &shape)?.nth_of(layer, shape[0]),
            far: Vec::new(),
        })
    }
}

impl Distances {
    pub fn read(prepared: &Prepared) -> Result<Self> {
        let config = &prepared.config;
        let span = config.position_buckets;
        let farthest = config.positions as isize - 1;
        let buckets = (-farthest..=farthest).map(|distance| bucket(distance, span, farthest));
        Ok(Self {
            vectors: prepared.matrix("encoder.rel_embeddings.weight", 2 * span, config.width)?,
            norm: Norm::read(prepared, "encoder.LayerNorm")?,
            buckets: buckets.collect(),
            near: config.near_groups(),
        })
    }

    /// `project` gives one layer's queries and keys.
    pub fn project_near(&self, project: impl Fn(&Matrix) -> [Matrix; 2]) -> Vec<[f32; 8]> {
        self.project(&Vec::from_iter(self.near.clone()), &project)
            .concat()
    }

    /// `project` is called only for what `kept` lacks.
    pub fn for_length<'a>(
        &'a self,
        tokens: usize,
        kept: &'a mut Projected,
        project: impl Fn(&Matrix) -> [Matrix; 2],
    ) -> Relative<'a> {
        let (buckets, width) = (self.within(tokens), self.vectors.columns);
        kept.far
            .resize(self.vectors.height().div_ceil(8), Vec::new());
        let is_missing = |group: &usize| !self.near.contains(group) && kept.far[*group].is_empty();
        let missing = Vec::from_iter(groups_of(buckets).filter(is_missing));
        if !missing.is_empty() {
            for (group, projected) in missing.iter().zip(self.project(&missing, &project)) {
                kept.far[*group] = projected;
            }
        }
        let mut groups = Vec::from_iter(kept.far.iter().map(Vec::as_slice));
        groups.splice(self.near.clone(), kept.near.chunks(2 * width));
        let halves = groups.iter().map(|group| group.split_at(group.len() / 2));
        let (queries, keys) = halves.unzip();
        Relative {
            queries,
            keys,
            buckets,
        }
    }

    fn project(
        &self,
        groups: &[usize],
        project: &dyn Fn(&Matrix) -> [Matrix; 2],
    ) -> Vec<Vec<[f32; 8]>> {
        let bands = groups.iter().flat_map(|group| [8 * group, 8 * group + 4]);
        let rows = bands.flat_map(|first| self.vectors.band(first));
        let mut vectors = Matrix::stack(self.vectors.columns, rows);
        self.norm.apply(&mut vectors);
        let both = project(&vectors);
        let turn = |at| {
            both.each_ref()
                .map(|half| float::turn(half.part(8 * at..8 * at + 8)))
        };
        (0..groups.len()).map(|at| turn(at).concat()).collect()
    }

    /// The buckets of the distances that occur among so many tokens.
    fn within(&self, tokens: usize) -> &[usize] {
        let zero = self.buckets.len() / 2;
        let farthest = (tokens - 1).min(zero);
        &self.buckets[zero - farthest..=zero + farthest]
    }
}

impl Relative<'_> {
    /// Adds both distance terms to the scores of the head that owns `columns`. The first query is at
    /// `position` among the keys.
    ///
    /// A token is at only half of the sequence's distances from the others, so it meets only those.
    #[inline(never)]
    pub fn add_scores(
        &self,
        scores: &mut [Vec<f32>],
        position: usize,
        queries: Rows,
        keys: Rows,
        columns: &Range<usize>,
    ) {
        let (asking, tokens) = (queries.height(), keys.height());
        let buckets = &self.buckets[position..];
        let mut dots = Default::default();
        // The distance is query minus key, so it falls as the key advances.
        for (first, band) in (0..).step_by(4).zip(scores.chunks_mut(4)) {
            let groups = groups_of(&buckets[first..][..band.len() - 1 + tokens]);
            let reached = &self.keys[groups.clone()];
            float::dots(queries.band(first), reached, columns, &mut dots);
            for ((query, scores), dots) in (first..).zip(band).zip(&dots) {
                let falling = buckets[query..][..tokens].iter().rev();
                for (score, bucket) in scores.iter_mut().zip(falling) {
                    *score += dots[bucket - 8 * groups.start];
                }
            }
        }
        for first in (0..tokens).step_by(4) {
            let band = first..tokens.min(first + 4);
            let groups = groups_of(&buckets[tokens - band.end..][..band.len() - 1 + asking]);
            let reached = &self.queries[groups.clone()];
            float::dots(keys.band(first), reached, columns, &mut dots);
            for (key, dots) in band.zip(&dots) {
                for (scores, bucket) in scores.iter_mut().zip(&buckets[tokens - 1 - key..]) {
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
