//! A low-rank correction (LoRA) of a model's upper layers, after which a probe gives each token a
//! mark. It is added as a pass runs, so the same weights still serve every other task.
//!
//! The file has two bytes, the first corrected layer and the number of layers that run, and then
//! rows. A row is a little-endian `f32` scale and an `i8` for each value. Each product of a
//! corrected layer has eight rows for the way down and eight for the way up. The probe and its bias
//! come last.

use wide::f32x8;

use crate::{
    Error, Result,
    math::{Matrix, float},
};

const RANK: usize = 8;

pub struct Adapter {
    first: usize,
    layers: Vec<Corrections>,
    probe: Vec<f32>,
    bias: f32,
}

/// For a layer's queries, keys, values, mix, expansion and contraction.
pub type Corrections = [Correction; 6];

pub struct Correction {
    down: Vec<[f32; RANK]>,
    /// For each eight outputs, each rank's weights.
    up: Vec<[[f32; 8]; RANK]>,
}

impl Adapter {
    /// Fails unless `file` was fitted to a model of these widths.
    pub fn read(file: &[u8], width: usize, inner: usize) -> Result<Self> {
        Self::parse(file, width, inner)
            .ok_or_else(|| Error::model("the adapter was fitted to another model"))
    }

    fn parse(file: &[u8], width: usize, inner: usize) -> Option<Self> {
        let (&[first, end], mut rest) = file.split_first_chunk()?;
        let mut layer = || {
            let square = (width, width);
            let shapes = [
                square,
                square,
                square,
                square,
                (width, inner),
                (inner, width),
            ];
            let read = |(inputs, outputs)| Correction::read(&mut rest, inputs, outputs);
            Vec::from_iter(shapes.into_iter().map_while(read))
                .try_into()
                .ok()
        };
        let adapter = Self {
            first: first.into(),
            layers: (first..end).map(|_| layer()).collect::<Option<_>>()?,
            probe: read_rows(&mut rest, 1, width)?.values,
            bias: read_rows(&mut rest, 1, 1)?.values[0],
        };
        rest.is_empty().then_some(adapter)
    }

    /// How many of the model's layers a pass runs.
    pub fn depth(&self) -> usize {
        self.first + self.layers.len()
    }

    pub fn corrections(&self, layer: usize) -> Option<&Corrections> {
        self.layers.get(layer.checked_sub(self.first)?)
    }

    pub fn mark(&self, state: &[f32]) -> f32 {
        float::dot(&self.probe, state) + self.bias
    }
}

impl Correction {
    fn read(file: &mut &[u8], inputs: usize, outputs: usize) -> Option<Self> {
        let down = read_rows(file, RANK, inputs)?;
        let up = read_rows(file, RANK, outputs)?;
        let eighth = |at| std::array::from_fn(|rank| up.row(rank).as_chunks().0[at]);
        Some(Self {
            down: float::turn(down.part(0..RANK)),
            up: (0..outputs / 8).map(eighth).collect(),
        })
    }

    /// `output` is the uncorrected product of `input`.
    #[inline(never)]
    pub fn add(&self, input: &Matrix, output: &mut Matrix) {
        for (at, band) in output.values.chunks_mut(4 * output.columns).enumerate() {
            let narrow = float::weigh(input.band(4 * at), &self.down);
            for (row, ranks) in band.chunks_exact_mut(output.columns).zip(narrow) {
                let ranks = ranks.map(f32x8::splat);
                for (eight, weights) in row.as_chunks_mut().0.iter_mut().zip(&self.up) {
                    let terms = ranks.iter().zip(weights);
                    let add = |sum, (rank, weights): (&f32x8, &[f32; 8])| {
                        sum + *rank * f32x8::from_array(*weights)
                    };
                    *eight = terms.fold(f32x8::from_array(*eight), add).to_array();
                }
            }
        }
    }
}

fn read_rows(file: &mut &[u8], rows: usize, columns: usize) -> Option<Matrix> {
    let mut values = Vec::new();
    for _ in 0..rows {
        let scale = f32::from_le_bytes(file.split_off(..4)?.try_into().ok()?);
        let row = file.split_off(..columns)?;
        values.extend(row.iter().map(|it| scale * f32::from(it.cast_signed())));
    }
    Some(Matrix { columns, values })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn random_rows(rng: &mut fastrand::Rng, rows: usize, columns: usize) -> Vec<u8> {
        let row = |_| {
            let mut row = (rng.f32() / 100.0).to_le_bytes().to_vec();
            row.extend((0..columns).map(|_| rng.u8(..)));
            row
        };
        (0..rows).flat_map(row).collect()
    }

    #[test]
    fn a_correction_is_the_product_of_both_ways() {
        let mut rng = fastrand::Rng::with_seed(5);
        for tokens in 1..10 {
            let (inputs, outputs) = (8 * rng.usize(1..5), 8 * rng.usize(1..5));
            let [down, up] = [inputs, outputs].map(|it| random_rows(&mut rng, RANK, it));
            let file = [down.as_slice(), &up].concat();
            let correction = Correction::read(&mut file.as_slice(), inputs, outputs).unwrap();
            let down = read_rows(&mut down.as_slice(), RANK, inputs).unwrap();
            let up = read_rows(&mut up.as_slice(), RANK, outputs).unwrap();

            let mut input = Matrix::zeros(tokens, inputs);
            input.values.fill_with(|| rng.f32() - 0.5);
            let mut output = Matrix::zeros(tokens, outputs);
            output.values.fill(1.0);
            correction.add(&input, &mut output);
            for (token, row) in input.rows().zip(output.rows()) {
                for (at, value) in row.iter().enumerate() {
                    let terms = down.rows().zip(up.rows());
                    let change: f32 = terms.map(|(a, b)| float::dot(a, token) * b[at]).sum();
                    assert!((value - 1.0 - change).abs() < 1e-3);
                }
            }
        }
    }

    #[test]
    fn a_file_fits_only_the_widths_that_it_was_made_for() {
        let mut rng = fastrand::Rng::with_seed(6);
        let mut file = vec![2, 3];
        for columns in [8, 8, 8, 8, 8, 8, 8, 8, 8, 16, 16, 8] {
            file.extend(random_rows(&mut rng, RANK, columns));
        }
        file.extend([8, 1].map(|it| random_rows(&mut rng, 1, it)).concat());
        let adapter = Adapter::read(&file, 8, 16).unwrap();
        assert_eq!(adapter.depth(), 3);
        let corrected = [1, 2, 3].map(|layer| adapter.corrections(layer).is_some());
        assert_eq!(corrected, [false, true, false]);
        assert!(Adapter::read(&file, 8, 8).is_err() && Adapter::read(&file, 16, 16).is_err());
        assert!(Adapter::read(&file[..file.len() - 1], 8, 16).is_err());
    }
}
