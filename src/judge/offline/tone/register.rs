//! Sorts a sentence into registers, such as plain, empathetic or rude.
//!
//! An entailment model can't tell "Learn to read." from "Restart the app.". A linear classifier
//! over an embedding model's middle layer can, at a twentieth of the cost. `training/tone/` holds
//! its examples, one file for each register, and `scripts/train-tone.mjs` fits it.

use adjudge_verdict::{Code, Error, Result};

/// In the order of the example files' names.
#[derive(Clone, Copy)]
pub enum Register {
    Apology,
    BrushOff,
    Casual,
    Courteous,
    Empathetic,
    Formal,
    Plain,
    Reassuring,
    Rude,
    Sarcastic,
    Slang,
    Solution,
    Unhelpful,
    Upset,
    Warm,
}

const REGISTERS: usize = Register::Warm as usize + 1;
const WIDTH: usize = 384;
/// A row is a bias and a scale, as little-endian `f32`, then one `i8` weight for each dimension.
const ROW: usize = 8 + WIDTH;
const WEIGHTS: &[u8; REGISTERS * ROW] = include_bytes!("register.bin");

/// The probability of each register.
pub struct Mix([f32; REGISTERS]);

impl Mix {
    pub fn of(vector: &[f32]) -> Result<Self> {
        if vector.len() != WIDTH {
            let message = format!(
                "The tone classifier needs vectors of {WIDTH} numbers, and got {}.",
                vector.len()
            );
            return Err(Error::new(Code::ModelUnavailable, message));
        }
        let mut odds = [0.0; REGISTERS];
        for (odds, row) in odds.iter_mut().zip(WEIGHTS.as_chunks::<ROW>().0) {
            let [b0, b1, b2, b3, s0, s1, s2, s3, weights @ ..] = row;
            let sum: f32 = weights
                .iter()
                .zip(vector)
                .map(|(&weight, x)| f32::from(weight.cast_signed()) * x)
                .sum();
            *odds = (f32::from_le_bytes([*b0, *b1, *b2, *b3])
                + f32::from_le_bytes([*s0, *s1, *s2, *s3]) * sum)
                .exp();
        }
        let total: f32 = odds.iter().sum();
        Ok(Self(odds.map(|odds| odds / total)))
    }

    /// The probability that the sentence is in one of `registers`.
    pub fn share(&self, registers: &[Register]) -> f32 {
        registers
            .iter()
            .map(|&register| self.0[register as usize])
            .sum()
    }
}
