//! A linear classifier over a model's vectors, with weights that `npm run fit` writes.

use adjudge_verdict::{Code, Error, Result};

/// The log-odds by one row of weights: a bias and a scale, as little-endian `f32`, then one `i8`
/// for each dimension.
fn log_odds(row: &[u8], vector: &[f32]) -> f32 {
    let &[b0, b1, b2, b3, s0, s1, s2, s3, ref weights @ ..] = row else {
        return 0.0;
    };
    let terms = weights.iter().zip(vector);
    let product: f32 = terms
        .map(|(weight, x)| f32::from(weight.cast_signed()) * x)
        .sum();
    f32::from_le_bytes([b0, b1, b2, b3]) + f32::from_le_bytes([s0, s1, s2, s3]) * product
}

/// The probability of each class. `weights` has a row for each.
pub fn probabilities<const CLASSES: usize>(
    weights: &[u8],
    vector: &[f32],
) -> Result<[f32; CLASSES]> {
    let rows = Vec::from_iter(weights.chunks(8 + vector.len()));
    if weights.len() != CLASSES * (8 + vector.len()) {
        let message = format!(
            "A classifier was not fitted to vectors of {} numbers.",
            vector.len()
        );
        return Err(Error::new(Code::ModelUnavailable, message));
    }
    let odds: [f32; CLASSES] = std::array::from_fn(|class| log_odds(rows[class], vector));
    let highest = odds.iter().copied().fold(f32::MIN, f32::max);
    let odds = odds.map(|odds| (odds - highest).exp());
    let total: f32 = odds.iter().sum();
    Ok(odds.map(|odds| odds / total))
}
