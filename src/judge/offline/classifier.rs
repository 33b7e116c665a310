//! A linear classifier over a model's vectors, with weights that `npm run fit` writes.

use adjudge_verdict::{Code, Error, Result};

/// The probability of each class.
///
/// `weights` has a row for each: a bias and a scale, as little-endian `f32`, then one `i8` for each
/// dimension.
pub fn probabilities<const CLASSES: usize>(
    weights: &[u8],
    vector: &[f32],
) -> Result<[f32; CLASSES]> {
    let row_bytes = 8 + vector.len();
    if weights.len() != CLASSES * row_bytes {
        let message = format!(
            "A classifier was not fitted to vectors of {} numbers.",
            vector.len()
        );
        return Err(Error::new(Code::ModelUnavailable, message));
    }
    let mut odds = [0.0; CLASSES];
    for (odds, row) in odds.iter_mut().zip(weights.chunks(row_bytes)) {
        if let [b0, b1, b2, b3, s0, s1, s2, s3, bytes @ ..] = row {
            let terms = bytes.iter().zip(vector);
            let sum: f32 = terms
                .map(|(&weight, x)| f32::from(weight.cast_signed()) * x)
                .sum();
            *odds = f32::from_le_bytes([*b0, *b1, *b2, *b3])
                + f32::from_le_bytes([*s0, *s1, *s2, *s3]) * sum;
        }
    }
    let highest = odds.iter().copied().fold(f32::MIN, f32::max);
    let odds = odds.map(|odds| (odds - highest).exp());
    let total: f32 = odds.iter().sum();
    Ok(odds.map(|odds| odds / total))
}
