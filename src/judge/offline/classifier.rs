//! A linear classifier over a model's vectors, with weights that `npm run fit` writes.

use adjudge_verdict::{Code, Error, Result};

/// A bias and a scale, as little-endian `f32`, then one `i8` for each dimension.
#[derive(Default)]
pub struct Row<'a> {
    bias: f32,
    scale: f32,
    weights: &'a [u8],
}

impl<'a> Row<'a> {
    pub fn read(bytes: &'a [u8]) -> Self {
        let &[b0, b1, b2, b3, s0, s1, s2, s3, ref weights @ ..] = bytes else {
            return Self::default();
        };
        Self {
            bias: f32::from_le_bytes([b0, b1, b2, b3]),
            scale: f32::from_le_bytes([s0, s1, s2, s3]),
            weights,
        }
    }

    pub fn weights(&self) -> impl Iterator<Item = i8> {
        self.weights.iter().map(|weight| weight.cast_signed())
    }

    /// The log-odds, from the product of the weights and a vector.
    pub fn odds(&self, product: f32) -> f32 {
        self.bias + self.scale * product
    }
}

/// The probability of each class. `weights` has a [`Row`] for each.
pub fn probabilities<const CLASSES: usize>(
    weights: &[u8],
    vector: &[f32],
) -> Result<[f32; CLASSES]> {
    let rows = Vec::from_iter(weights.chunks(8 + vector.len()).map(Row::read));
    if weights.len() != CLASSES * (8 + vector.len()) {
        let message = format!(
            "A classifier was not fitted to vectors of {} numbers.",
            vector.len()
        );
        return Err(Error::new(Code::ModelUnavailable, message));
    }
    let odds: [f32; CLASSES] = std::array::from_fn(|class| {
        let terms = rows[class].weights().zip(vector);
        rows[class].odds(terms.map(|(weight, x)| f32::from(weight) * x).sum())
    });
    let highest = odds.iter().copied().fold(f32::MIN, f32::max);
    let odds = odds.map(|odds| (odds - highest).exp());
    let total: f32 = odds.iter().sum();
    Ok(odds.map(|odds| odds / total))
}
