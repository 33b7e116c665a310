//! The encoder's arithmetic. `wide` maps it to wasm's 128-bit SIMD, or to the host's in cargo tests.
//!
//! Nothing uses relaxed SIMD, so the wasm gives the same bits on every machine.
//! Shapes are checked once, when a model is read, and trusted here.

pub mod float;
pub mod integer;
pub mod strassen;

use std::ops::{Deref, Range};

/// Adding 1.5 * 2^23 leaves the nearest integer at the end of the mantissa, which vectorises where
/// a saturating `as` does not.
const ROUNDER: f32 = 12_582_912.0;

/// Row-major, with at least one column.
#[derive(Clone, Copy)]
pub struct Matrix<Values = Vec<f32>> {
    pub columns: usize,
    pub values: Values,
}

pub type Rows<'a> = Matrix<&'a [f32]>;

impl Matrix {
    pub fn zeros(rows: usize, columns: usize) -> Self {
        Self {
            columns,
            values: vec![0.0; rows * columns],
        }
    }

    /// Each of `parts` is some whole rows.
    pub fn stack<'a>(columns: usize, parts: impl Iterator<Item = &'a [f32]>) -> Self {
        Self {
            columns,
            values: Vec::from_iter(parts).concat(),
        }
    }

    pub fn rows_mut(&mut self) -> impl Iterator<Item = &mut [f32]> {
        self.values.chunks_exact_mut(self.columns)
    }
}

impl<Values: Deref<Target = [f32]>> Matrix<Values> {
    pub fn height(&self) -> usize {
        self.values.len() / self.columns
    }

    pub fn row(&self, index: usize) -> &[f32] {
        &self.values[index * self.columns..][..self.columns]
    }

    pub fn rows(&self) -> impl Iterator<Item = &[f32]> {
        self.values.chunks_exact(self.columns)
    }

    /// Four rows from `first`. Past the end, the last is repeated.
    pub fn band(&self, first: usize) -> [&[f32]; 4] {
        let last = self.height() - 1;
        [0, 1, 2, 3].map(|row| self.row((first + row).min(last)))
    }

    pub fn part(&self, rows: Range<usize>) -> Rows<'_> {
        Matrix {
            columns: self.columns,
            values: &self.values[rows.start * self.columns..rows.end * self.columns],
        }
    }
}
