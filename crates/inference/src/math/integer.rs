//! The product that takes most of a pass: activations times a layer's weights, in integers.
//!
//! Weights have 8 bits and a scale for each row. Activations get 16 bits and a scale for each
//! token, because a few of their features are hundreds of times larger than the rest, and 8 bits
//! would erase the others. Wasm's one integer dot product takes 16-bit lanes, so that is free.

use wide::{f32x4, i16x8, i32x4};

use super::{Matrix, float::fours};

/// Tokens multiplied at once. With two weight rows that is eight sums, which stay in registers.
const BAND: usize = 4;

/// Appends `row` in 8 bits to `out`, and returns the scale that restores it.
pub fn quantise_weights(row: &[f32], out: &mut Vec<u8>) -> f32 {
    let (scale, inverse) = scale_for(row, 127.0);
    out.extend(row.iter().map(|value| round(value * inverse) as u8));
    scale
}

/// Activations in 16 bits, ready to be multiplied by any number of weight matrices.
pub struct Activations {
    columns: usize,
    values: Vec<i16>,
    scales: Vec<f32>,
}

impl Activations {
    pub fn new(matrix: &Matrix) -> Self {
        // Each 32-bit lane sums a quarter of a row's products, and must not overflow.
        let limit = (i32::MAX as usize / (128 * matrix.columns / 4) - 1).min(32_000);
        let mut values = Vec::with_capacity(matrix.values.len());
        let mut scales = Vec::with_capacity(matrix.height());
        for row in matrix.rows() {
            let (scale, inverse) = scale_for(row, limit as f32);
            values.extend(row.iter().map(|value| round(value * inverse) as i16));
            scales.push(scale);
        }
        Self {
            columns: matrix.columns,
            values,
            scales,
        }
    }

    /// One output for each row of `weights`: an even number of rows as wide as the activations.
    pub fn multiply(&self, weights: &[i8], scales: &[f32], bias: &[f32]) -> Matrix {
        let mut product = Matrix::zeros(self.scales.len(), scales.len());
        let bands = self.values.chunks(BAND * self.columns);
        for (band, out) in bands.zip(product.values.chunks_mut(BAND * scales.len())) {
            match band.len() / self.columns {
                1 => multiply_band::<1>(band, weights, out),
                2 => multiply_band::<2>(band, weights, out),
                3 => multiply_band::<3>(band, weights, out),
                _ => multiply_band::<BAND>(band, weights, out),
            }
        }
        for (row, token_scale) in product.rows_mut().zip(&self.scales) {
            for ((value, scale), bias) in row.iter_mut().zip(scales).zip(bias) {
                *value = *value * token_scale * scale + bias;
            }
        }
        product
    }
}

#[inline(never)]
fn multiply_band<const TOKENS: usize>(band: &[i16], weights: &[i8], out: &mut [f32]) {
    let (steps, outputs) = (band.len() / TOKENS / 8, out.len() / TOKENS);
    let band = band.as_chunks::<8>().0;
    let tokens: [&[[i16; 8]]; TOKENS] = std::array::from_fn(|at| &band[at * steps..][..steps]);
    for (pair, rows) in weights
        .as_chunks::<8>()
        .0
        .chunks_exact(2 * steps)
        .enumerate()
    {
        let (first, second) = (&rows[..steps], &rows[steps..][..steps]);
        let mut sums = [[i32x4::ZERO; 2]; TOKENS];
        for step in 0..steps {
            let (first, second) = (widen(first[step]), widen(second[step]));
            for (sum, token) in sums.iter_mut().zip(tokens) {
                let token = i16x8::from_array(token[step]);
                sum[0] += token.dot(first);
                sum[1] += token.dot(second);
            }
        }
        for (token, sums) in sums.into_iter().enumerate() {
            let totals = sums.map(|sum| f32x4::from_i32x4(sum).reduce_add());
            out[token * outputs + 2 * pair..][..2].copy_from_slice(&totals);
        }
    }
}

/// Spelled out, because the portable form compiles to one move for each byte and halves the speed.
#[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
fn widen(weights: [i8; 8]) -> i16x8 {
    use std::arch::wasm32::{i16x8_extend_low_i8x16, u64x2};
    i16x8_extend_low_i8x16(u64x2(bytemuck::cast(weights), 0)).into()
}

#[cfg(not(all(target_arch = "wasm32", target_feature = "simd128")))]
fn widen(weights: [i8; 8]) -> i16x8 {
    i16x8::from_array(weights.map(i16::from))
}

/// The scale that brings `row` within `limit`, and its inverse.
fn scale_for(row: &[f32], limit: f32) -> (f32, f32) {
    let largest = fours(row).fold(f32x4::ZERO, |largest, four| largest.fast_max(four.abs()));
    let largest = largest.to_array().into_iter().fold(1e-30, f32::max);
    (largest / limit, limit / largest)
}

/// The nearest integer, in the low 16 bits. Adding 1.5 * 2^23 leaves it at the end of the
/// mantissa, which vectorises where a saturating `as` does not.
fn round(value: f32) -> u32 {
    (value + 12_582_912.0).to_bits()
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
        let bias = vec![1.0; scales.len()];
        Activations::new(input).multiply(bytemuck::cast_slice(&bytes), &scales, &bias)
    }

    #[test]
    fn agrees_with_floats_to_within_the_rounding_of_the_weights() {
        let mut rng = fastrand::Rng::with_seed(2);
        for _ in 0..50 {
            let columns = 8 * rng.usize(1..6);
            let mut input = Matrix::zeros(rng.usize(1..11), columns);
            let mut weights = Matrix::zeros(2 * rng.usize(1..6), columns);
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
        for columns in [8, 3072, 16_384] {
            let full = |rows, value| Matrix {
                columns,
                values: vec![value; rows * columns],
            };
            let output = product(&full(1, -1.0), &full(2, -1.0)).values[0];
            assert!(
                (output - 1.0 - columns as f32).abs() < 0.1,
                "{output} at {columns}"
            );
        }
    }

    #[test]
    fn a_row_of_zeros_gives_the_bias() {
        assert_eq!(
            product(&Matrix::zeros(1, 8), &Matrix::zeros(2, 8)).values,
            [1.0, 1.0]
        );
    }
}
