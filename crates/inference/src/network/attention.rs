//! Multi-head attention over one sequence. Nothing is batched, so there is no padding to mask.

use super::relative::Relative;
use crate::math::{Matrix, float};

#[inline(never)]
pub fn attend(
    queries: &Matrix,
    keys: &Matrix,
    values: &Matrix,
    heads: usize,
    relative: Option<&Relative>,
) -> Matrix {
    let (asking, tokens, head_width) = (queries.height(), keys.height(), keys.columns / heads);
    let terms = if relative.is_some() { 3 } else { 1 };
    let scale = 1.0 / ((head_width * terms) as f32).sqrt();
    let mut attended = Matrix::zeros(asking, keys.columns);
    let turned_keys = float::turn(keys);
    let mut scores = vec![<[Vec<f32>; 4]>::default(); asking.div_ceil(4)];
    let mut strip = Vec::with_capacity(tokens);
    for head in 0..heads {
        let columns = head * head_width..(head + 1) * head_width;
        for (band, scores) in scores.iter_mut().enumerate() {
            float::dots(queries.band(4 * band), &turned_keys, &columns, scores);
        }
        let rows = &mut scores.as_flattened_mut()[..asking];
        if let Some(relative) = relative {
            relative.add_scores(rows, queries, keys, &columns);
        }
        for row in rows {
            float::softmax(row, tokens, scale);
        }
        for eighth in columns.start / 8..columns.end / 8 {
            strip.clear();
            strip.extend(values.rows().map(|row| row.as_chunks::<8>().0[eighth]));
            let bands = attended.values.chunks_mut(4 * keys.columns);
            for (scores, band) in scores.iter().zip(bands) {
                let sums = float::weigh(scores.each_ref().map(Vec::as_slice), &strip);
                for (row, sum) in band.chunks_exact_mut(keys.columns).zip(sums) {
                    row.as_chunks_mut::<8>().0[eighth] = sum;
                }
            }
        }
    }
    attended
}
