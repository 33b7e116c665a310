//! Multi-head attention over one sequence. Nothing is batched, so there is no padding to mask.

use super::relative::Relative;
use crate::math::{Matrix, float};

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
    for head in 0..heads {
        let columns = head * head_width..(head + 1) * head_width;
        let queries = queries.block(0..asking, columns.clone());
        let mut scores =
            float::multiply(&queries, &keys.transposed_block(0..tokens, columns.clone()));
        if let Some(relative) = relative {
            let keys = keys.block(0..tokens, columns.clone());
            relative.add_scores(&mut scores, &queries, &keys, columns.clone());
        }
        for row in scores.rows_mut() {
            float::softmax(row, tokens, scale);
        }
        let gathered = float::multiply(&scores, &values.block(0..tokens, columns.clone()));
        for (target, row) in attended.rows_mut().zip(gathered.rows()) {
            target[columns.clone()].copy_from_slice(row);
        }
    }
    attended
}
