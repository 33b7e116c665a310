//! Everything that stays in 32-bit floats: attention's products, normalisation and activations.

use std::f32::consts::{LN_2, LOG2_E};
use std::ops::Range;

use bytemuck::cast;
use wide::{f32x4, i32x4};

use super::{ROUNDER, Rows};

/// Eight rows of a matrix, turned so that each column's values lie together.
pub type Turned = [[f32; 8]];

/// `matrix` as one [`Turned`] after another. A last group of fewer rows repeats one.
pub fn turn(matrix: Rows) -> Vec<[f32; 8]> {
    let mut turned = vec![[0.0; 8]; matrix.height().div_ceil(8) * matrix.columns];
    for (group, out) in turned.chunks_exact_mut(matrix.columns).enumerate() {
        for half in 0..2 {
            turn_band(matrix.band(8 * group + 4 * half), half, out);
        }
    }
    turned
}

#[inline(never)]
fn turn_band(band: [&[f32]; 4], half: usize, out: &mut Turned) {
    let [a, b, c, d] = band.map(fours);
    for (out, (((a, b), c), d)) in
        (out.as_chunks_mut::<4>().0.iter_mut()).zip(a.zip(b).zip(c).zip(d))
    {
        for (out, column) in out.iter_mut().zip(f32x4::transpose([a, b, c, d])) {
            out.as_chunks_mut().0[half] = column.to_array();
        }
    }
}

/// The dot product of each row of `band` with each row of `groups`, over `columns` alone.
#[inline(never)]
pub fn dots(
    band: [&[f32]; 4],
    groups: &[&Turned],
    columns: &Range<usize>,
    out: &mut [Vec<f32>; 4],
) {
    let band = band.map(|row| &row[columns.clone()]);
    out.iter_mut().for_each(Vec::clear);
    for group in groups {
        for (out, sums) in out.iter_mut().zip(weigh(band, &group[columns.clone()])) {
            out.extend_from_slice(&sums);
        }
    }
}

/// For each of four rows of weights, the weighted sum of `eights`. Weights past those are ignored.
#[inline(never)]
pub fn weigh([a, b, c, d]: [&[f32]; 4], eights: &[[f32; 8]]) -> [[f32; 8]; 4] {
    let mut sums = [[f32x4::ZERO; 2]; 4];
    for (eight, (((a, b), c), d)) in eights.iter().zip(a.iter().zip(b).zip(c).zip(d)) {
        let [low, high]: [f32x4; 2] = cast(*eight);
        for (sum, weight) in sums.iter_mut().zip([a, b, c, d]) {
            let weight = f32x4::splat(*weight);
            sum[0] += weight * low;
            sum[1] += weight * high;
        }
    }
    cast(sums)
}

#[inline(never)]
pub fn add(target: &mut [f32], values: &[f32]) {
    for (target, value) in target.iter_mut().zip(values) {
        *target += value;
    }
}

#[inline(never)]
pub fn dot(left: &[f32], right: &[f32]) -> f32 {
    left.iter().zip(right).map(|(a, b)| a * b).sum()
}

/// `values` four at a time. Every row that gets here has a multiple of eight.
fn fours(values: &[f32]) -> impl Iterator<Item = f32x4> {
    values
        .as_chunks::<4>()
        .0
        .iter()
        .map(|four| f32x4::from_array(*four))
}

/// Scales a row to mean 0 and variance 1, then applies `gain` and `bias`.
#[inline(never)]
pub fn normalise(row: &mut [f32], gain: &[f32], bias: &[f32], epsilon: f32) {
    let count = row.len() as f32;
    let mean = fours(row).sum::<f32x4>().reduce_add() / count;
    let squares = fours(row).map(|four| (four - mean) * (four - mean));
    let scale = 1.0 / (squares.sum::<f32x4>().reduce_add() / count + epsilon).sqrt();
    for ((value, gain), bias) in row.iter_mut().zip(gain).zip(bias) {
        *value = (*value - mean) * scale * gain + bias;
    }
}

/// Turns the first `count` values, times `scale`, into probabilities. The row has a multiple of
/// four values, and those past `count` are padding.
#[inline(never)]
pub fn softmax(row: &mut [f32], count: usize, scale: f32) {
    /// Far below rounding error, and far above the subnormal numbers that processors are slow on.
    const LEAST_EXPONENT: f32x4 = f32x4::splat(-50.0);
    row[count..].fill(f32::MIN);
    let largest = fours(row).fold(f32x4::splat(f32::MIN), f32x4::fast_max);
    let largest = largest.to_array().into_iter().fold(f32::MIN, f32::max);
    let mut total = f32x4::ZERO;
    for four in row.as_chunks_mut::<4>().0 {
        let powers = exp(((f32x4::from_array(*four) - largest) * scale).fast_max(LEAST_EXPONENT));
        total += powers;
        *four = powers.to_array();
    }
    let share = 1.0 / total.reduce_add();
    for value in row {
        *value *= share;
    }
}

/// For exponents from -80 to 0. `wide`'s own takes any, and three times as long.
fn exp(x: f32x4) -> f32x4 {
    const FACTORIALS: [f32; 7] = [720.0, 120.0, 24.0, 6.0, 2.0, 1.0, 1.0];
    let rounded = x * LOG2_E + ROUNDER;
    let rest = x - (rounded - ROUNDER) * LN_2;
    let series =
        (FACTORIALS.iter()).fold(f32x4::ZERO, |sum, factorial| sum * rest + 1.0 / factorial);
    // The whole powers of two go straight into the float's exponent.
    cast(cast::<_, i32x4>(series) + (cast::<_, i32x4>(rounded) << 23))
}

/// The exact GELU, with erf by Abramowitz and Stegun's formula 7.1.28.
#[inline(never)]
pub fn gelu(values: &mut [f32]) {
    const COEFFICIENTS: [f32; 7] = [
        4.30638e-5,
        2.765672e-4,
        1.520143e-4,
        9.270527e-3,
        4.228201e-2,
        7.052308e-2,
        1.0,
    ];
    for value in values {
        let size = value.abs();
        let x = size * std::f32::consts::FRAC_1_SQRT_2;
        let base = COEFFICIENTS
            .iter()
            .fold(0.0, |sum, coefficient| sum * x + coefficient);
        let sixteenth_power = (0..4).fold(base, |power, _| power * power);
        *value = 0.5 * (*value + size - size / sixteenth_power);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::math::Matrix;

    #[test]
    fn dots_agree_with_the_definition() {
        let mut rng = fastrand::Rng::with_seed(1);
        for _ in 0..50 {
            let mut matrix = Matrix::zeros(rng.usize(1..20), 24);
            matrix.values.fill_with(|| rng.f32() - 0.5);
            let (band, columns) = (matrix.band(rng.usize(0..20)), rng.usize(0..8)..24);
            let mut out = Default::default();
            let turned = turn(matrix.part(0..matrix.height()));
            dots(band, &Vec::from_iter(turned.chunks(24)), &columns, &mut out);
            for (left, out) in band.iter().zip(out) {
                assert_eq!(out.len(), matrix.height().next_multiple_of(8));
                for (right, value) in matrix.rows().zip(out) {
                    let exact = dot(&left[columns.clone()], &right[columns.clone()]);
                    assert!((value - exact).abs() < 1e-5);
                }
            }
        }
    }

    #[test]
    fn exp_is_right_to_five_digits() {
        for step in 0..=8000 {
            let x = step as f32 / -100.0;
            assert!(
                (exp(f32x4::splat(x)).to_array()[0] / x.exp() - 1.0).abs() < 1e-5,
                "at {x}"
            );
        }
    }

    #[test]
    fn gelu_matches_known_values() {
        let mut values = [-1e4, -1.0, 0.0, 0.5, 2.0, 1e4];
        gelu(&mut values);
        for (value, exact) in values
            .iter()
            .zip([0.0, -0.158655, 0.0, 0.345731, 1.9545, 1e4])
        {
            assert!((value - exact).abs() < 1e-5, "{value} is not {exact}");
        }
    }

    #[test]
    fn softmax_ignores_padding_and_survives_large_scores() {
        let mut row = [2000.0, 2000.0 + 2.0 * 3f32.ln(), -2000.0, 9999.0];
        softmax(&mut row, 3, 0.5);
        for (value, exact) in row.iter().zip([0.25, 0.75, 0.0, 0.0]) {
            assert!((value - exact).abs() < 1e-4, "{value} is not {exact}");
        }
    }
}
