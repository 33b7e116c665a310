//! Sorts a sentence into registers, such as plain, empathetic or rude.
//!
//! An entailment model can't tell "Learn to read." from "Restart the app.". A linear classifier
//! over an embedding model's middle layer can, at a twentieth of the cost. `training/tone/registers/`
//! holds its examples, one file for each register, and `npm run fit` fits it.

use adjudge_verdict::Result;

use crate::judge::offline::classifier;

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
const WEIGHTS: &[u8] = include_bytes!("register.bin");

/// The probability of each register.
pub struct Mix([f32; REGISTERS]);

impl Mix {
    pub fn of(vector: &[f32]) -> Result<Self> {
        classifier::probabilities(WEIGHTS, vector).map(Self)
    }

    /// The probability that the sentence is in one of `registers`.
    pub fn share(&self, registers: &[Register]) -> f32 {
        registers
            .iter()
            .map(|&register| self.0[register as usize])
            .sum()
    }
}
