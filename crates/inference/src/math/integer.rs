//! The product that takes most of a pass: activations times a layer's weights, in integers.
//!
//! Weights have 8 bits and a scale for each row. Activations get 15 bits and a scale for each
//! token, because a few of their features are hundreds of times larger than the rest, and 8 bits
//! would erase the others. Wasm's one integer dot product takes 16-bit lanes, so that is free.

use bytemuck::cast;
use wide::{f32x8, i16x8, i32x8};

use super::{Matrix, ROUNDER, strassen};

/// Appends `row` in 8 bits to `out`, and returns the scale that restores it.
pub fn quantise_weights(row: &[f32], out: &mut Vec<u8>) -> f32 {
    let (largest, _) = sizes(row);
    let inverse = 127.0 / largest;
    out.extend(
        row.iter()
            .map(|value| (value * inverse + ROUNDER).to_bits() as u8),
    );
    largest / 127.0
}

/// Activations as integers, ready to be multiplied by any number of weight matrices.
pub struct Activations {
    left: strassen::Left,
    scales: Vec<f32>,
}

impl Activations {
    pub fn new(matrix: &Matrix) -> Self {
        let mut values = vec![0; matrix.values.len()];
        let rows = matrix.rows().zip(values.chunks_exact_mut(matrix.columns));
        let scales = rows.map(|(row, out)| quantise_token(row, out)).collect();
        Self {
            left: strassen::Left::new(&values, matrix.columns),
            scales,
        }
    }

    /// One output for each row of `weights`, which are as wide as the activations, and arranged.
    #[inline(never)]
    pub fn multiply(&self, weights: &[i8], scales: &[f32], bias: &[f32]) -> Matrix {
        let mut sums = self.left.multiply(weights);
        for (row, token_scale) in sums.chunks_exact_mut(scales.len()).zip(&self.scales) {
            for ((sum, scale), bias) in row.iter_mut().zip(scales).zip(bias) {
                *sum = cast(*sum as f32 * token_scale * scale + bias);
            }
        }
        Matrix {
            columns: scales.len(),
            values: sums.into_iter().map(cast).collect(),
        }
    }
}

/// Returns the scale that restores `row`.
#[inline(never)]
fn quantise_token(row: &[f32], out: &mut [i16]) -> f32 {
    let (largest, total) = sizes(row);
    let scale = (largest / strassen::MAX_VALUE).max(total / strassen::MAX_ROW_TOTAL);
    let inverse = f32x8::splat(1.0 / scale);
    // Even a row that is not a number stays in range, or it would spoil another job's beside it.
    let most = i16x8::splat(strassen::MAX_VALUE as i16);
    for (eight, out) in row.as_chunks().0.iter().zip(out.as_chunks_mut().0) {
        let rounded: i32x8 = cast(f32x8::from_array(*eight) * inverse + ROUNDER);
        let whole = i16x8::from_i32x8_saturate(rounded - ROUNDER.to_bits().cast_signed());
        *out = whole.min(most).max(-most).to_array();
    }
    scale
}

/// The largest size in `row`, which is never zero, and the sum of its sizes.
#[inline(never)]
fn sizes(row: &[f32]) -> (f32, f32) {
    let (eights, rest) = row.as_chunks();
    let (mut largest, mut total) = (f32x8::splat(1e-30), f32x8::ZERO);
    for eight in eights {
        let sizes = f32x8::from_array(*eight).abs();
        (largest, total) = (largest.fast_max(sizes), total + sizes);
    }
    let lanes = largest
        .to_array()
        .into_iter()
        .chain(rest.iter().map(|value| value.abs()));
    (lanes.fold(0.0, f32::max), total.reduce_add())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::math::float::dot;

    fn product(input: &Matrix, weights: &Matrix) -> Matrix {
        let mut bytes = Vec::new();
        let scales: Vec<f32> = weights
            .rows()
            .map(|row| quantise_weights(row, &mut bytes))
            .collect();
        let groups = bytes.chunks(strassen::GROUP * weights.columns);
        let bytes = Vec::from_iter(groups.flat_map(strassen::arrange));
        let bias = vec![1.0; scales.len()];
        Activations::new(input).multiply(bytemuck::cast_slice(&bytes), &scales, &bias)
    }

    #[test]
    fn agrees_with_floats_to_within_the_rounding_of_the_weights() {
        let mut rng = fastrand::Rng::with_seed(2);
        for _ in 0..50 {
            let columns = 16 * rng.usize(1..4);
            let mut input = Matrix::zeros(rng.usize(1..11), columns);
            let mut weights = Matrix::zeros(16 * rng.usize(1..4), columns);
            input.values.fill_with(|| rng.f32() - 0.5);
            weights.values.fill_with(|| rng.f32() - 0.5);
            for (token, outputs) in input.rows().zip(product(&input, &weights).rows()) {
                let allowed = token.iter().map(|value| value.abs()).sum::<f32>() / 500.0;
                for (row, output) in weights.rows().zip(outputs) {
                    assert!((output - 1.0 - dot(token, row)).abs() < allowed);
                }
            }
        }
    }

    #[test]
    fn the_largest_possible_sums_do_not_overflow() {
        for columns in [16, 3072, 16_384] {
            let full = |rows, value| Matrix {
                columns,
                values: vec![value; rows * columns],
            };
            let output = product(&full(1, -1.0), &full(16, -1.0)).values[0];
            assert!(
                (output - 1.0 - columns as f32).abs() < columns as f32 / 1000.0,
                "{output} at {columns}"
            );
        }
    }

    #[test]
    fn a_row_that_is_not_a_number_spoils_no_other() {
        let mut rng = fastrand::Rng::with_seed(4);
        let (mut input, mut weights) = (Matrix::zeros(2, 16), Matrix::zeros(16, 16));
        input.values.fill_with(|| rng.f32() - 0.5);
        weights.values.fill_with(|| rng.f32() - 0.5);
        let expected = product(&input, &weights);
        for bad in [f32::NAN, f32::INFINITY] {
            input.values[..16].fill(bad);
            assert_eq!(product(&input, &weights).row(1), expected.row(1));
        }
    }

    #[test]
    fn a_row_of_zeros_gives_the_bias() {
        assert_eq!(
            product(&Matrix::zeros(1, 16), &Matrix::zeros(16, 16)).values,
            [1.0; 16]
        );
    }
}
