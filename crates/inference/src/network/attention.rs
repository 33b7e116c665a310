//! Multi-head attention over one sequence, so there is no padding to mask.

use super::relative::Relative;
use crate::math::{Rows, float};

/// Writes a row of `attended` for each query. `relative` comes with the first query's position.
#[inline(never)]
pub fn attend(
    [queries, keys, values]: [Rows; 3],
    heads: usize,
    relative: Option<(&Relative, usize)>,
    attended: &mut [f32],
) {
    let (asking, tokens, head_width) = (queries.height(), keys.height(), keys.columns / heads);
    let terms = if relative.is_some() { 3 } else { 1 };
    let scale = 1.0 / ((head_width * terms) as f32).sqrt();
    let turned_keys = float::turn(keys);
    let turned_keys = Vec::from_iter(turned_keys.chunks(keys.columns));
    let mut scores = vec![<[Vec<f32>; 4]>::default(); asking.div_ceil(4)];
    let mut strip = Vec::with_capacity(tokens);
    for head in 0..heads {
        let columns = head * head_width..(head + 1) * head_width;
        for (band, scores) in scores.iter_mut().enumerate() {
            float::dots(queries.band(4 * band), &turned_keys, &columns, scores);
        }
        let rows = &mut scores.as_flattened_mut()[..asking];
        if let Some((relative, position)) = relative {
            relative.add_scores(rows, position, queries, keys, &columns);
        }
        for row in rows {
            float::softmax(row, tokens, scale);
        }
        for eighth in columns.start / 8..columns.end / 8 {
            strip.clear();
            strip.extend(values.rows().map(|row| row.as_chunks::<8>().0[eighth]));
            let bands = attended.chunks_mut(4 * keys.columns);
            for (scores, band) in scores.iter().zip(bands) {
                let sums = float::weigh(scores.each_ref().map(Vec::as_slice), &strip);
                for (row, sum) in band.chunks_exact_mut(keys.columns).zip(sums) {
                    row.as_chunks_mut::<8>().0[eighth] = sum;
                }
            }
        }
    }
}
