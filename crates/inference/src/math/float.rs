//! Everything that stays in 32-bit floats: attention's products, normalisation and activations.

use bytemuck::cast;
use wide::f32x4;

use super::Matrix;

/// `left` times `right`, whose column count is a multiple of eight.
///
/// Columns of `left` past the height of `right` are padding, and are ignored.
pub fn multiply(left: &Matrix, right: &Matrix) -> Matrix {
    let mut product = Matrix::zeros(left.height(), right.columns);
    for (index, out) in product.values.chunks_mut(4 * right.columns).enumerate() {
        // A last band of fewer than four rows repeats a row, and drops the repeats.
        let rows = [0, 1, 2, 3].map(|row| left.row((4 * index + row).min(left.height() - 1)));
        multiply_band(rows, right, out);
    }
    product
}

fn multiply_band([a, b, c, d]: [&[f32]; 4], right: &Matrix, out: &mut [f32]) {
    let eights = right.values.as_chunks::<8>().0;
    let stride = right.columns / 8;
    for column in 0..stride {
        let mut sums = [[f32x4::ZERO; 2]; 4];
        for (step, (((a, b), c), d)) in (0..right.height()).zip(a.iter().zip(b).zip(c).zip(d)) {
            let [low, high]: [f32x4; 2] = cast(eights[step * stride + column]);
            for (sum, factor) in sums.iter_mut().zip([a, b, c, d]) {
                let factor = f32x4::splat(*factor);
                sum[0] += factor * low;
                sum[1] += factor * high;
            }
        }
        for (row, sum) in out.chunks_exact_mut(right.columns).zip(sums) {
            row.as_chunks_mut::<8>().0[column] = cast(sum);
        }
    }
}

pub fn add(target: &mut [f32], values: &[f32]) {
    for (target, value) in target.iter_mut().zip(values) {
        *target += value;
    }
}

pub fn dot(left: &[f32], right: &[f32]) -> f32 {
    left.iter().zip(right).map(|(a, b)| a * b).sum()
}

/// `values` four at a time. Every row that gets here has a multiple of eight.
pub fn fours(values: &[f32]) -> impl Iterator<Item = f32x4> {
    values
        .as_chunks::<4>()
        .0
        .iter()
        .map(|four| f32x4::from_array(*four))
}

/// Scales a row to mean 0 and variance 1, then applies `gain` and `bias`.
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
pub fn softmax(row: &mut [f32], count: usize, scale: f32) {
    /// Far below rounding error, and far above the subnormal numbers that processors are slow on.
    const LEAST_EXPONENT: f32x4 = f32x4::splat(-50.0);
    row[count..].fill(f32::MIN);
    let largest = fours(row).fold(f32x4::splat(f32::MIN), f32x4::fast_max);
    let largest = largest.to_array().into_iter().fold(f32::MIN, f32::max);
    let mut total = f32x4::ZERO;
    for four in row.as_chunks_mut::<4>().0 {
        let powers = ((f32x4::from_array(*four) - largest) * scale)
            .fast_max(LEAST_EXPONENT)
            .exp();
        total += powers;
        *four = powers.to_array();
    }
    let share = 1.0 / total.reduce_add();
    for value in row {
        *value *= share;
    }
}

/// The exact GELU, with erf by Abramowitz and Stegun's formula 7.1.28.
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

    #[test]
    fn multiply_agrees_with_the_definition() {
        let mut rng = fastrand::Rng::with_seed(1);
        for _ in 0..50 {
            let (rows, inner, columns) = (rng.usize(1..10), rng.usize(1..20), 8 * rng.usize(1..4));
            let mut left = Matrix::zeros(rows, inner + rng.usize(0..3));
            let mut right = Matrix::zeros(inner, columns);
            left.values.fill_with(|| rng.f32() - 0.5);
            right.values.fill_with(|| rng.f32() - 0.5);
            for (index, value) in multiply(&left, &right).values.iter().enumerate() {
                let column: Vec<f32> = right.rows().map(|row| row[index % columns]).collect();
                assert!((value - dot(left.row(index / columns), &column)).abs() < 1e-5);
            }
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
