//! The encoder's arithmetic. `wide` maps it to wasm's 128-bit SIMD, or to the host's in cargo tests.
//!
//! Nothing uses relaxed SIMD, so the wasm gives the same bits on every machine.
//! Shapes are checked once, when a model is read, and trusted here.

pub mod float;
pub mod integer;

use std::ops::Range;

/// Row-major, with at least one column.
#[derive(Clone)]
pub struct Matrix {
    pub columns: usize,
    pub values: Vec<f32>,
}

impl Matrix {
    pub fn zeros(rows: usize, columns: usize) -> Self {
        Self {
            columns,
            values: vec![0.0; rows * columns],
        }
    }

    pub fn height(&self) -> usize {
        self.values.len() / self.columns
    }

    pub fn row(&self, index: usize) -> &[f32] {
        &self.values[index * self.columns..][..self.columns]
    }

    pub fn rows(&self) -> impl Iterator<Item = &[f32]> {
        self.values.chunks_exact(self.columns)
    }

    pub fn rows_mut(&mut self) -> impl Iterator<Item = &mut [f32]> {
        self.values.chunks_exact_mut(self.columns)
    }

    pub fn block(&self, rows: Range<usize>, columns: Range<usize>) -> Self {
        let mut values = Vec::with_capacity(rows.len() * columns.len());
        for row in rows {
            values.extend_from_slice(&self.row(row)[columns.clone()]);
        }
        Self {
            columns: columns.len(),
            values,
        }
    }

    /// A block turned on its side, with zero columns added up to a multiple of eight.
    pub fn transposed_block(&self, rows: Range<usize>, columns: Range<usize>) -> Self {
        let mut turned = Self::zeros(columns.len(), rows.len().next_multiple_of(8));
        for (index, row) in rows.enumerate() {
            for (target, value) in turned.rows_mut().zip(&self.row(row)[columns.clone()]) {
                target[index] = *value;
            }
        }
        turned
    }
}
