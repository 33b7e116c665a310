//! An exact product of integer matrices, by one level of Strassen's method.
//!
//! The inner loop already keeps the processor's multipliers full, so the way to go faster is to
//! multiply less. Both matrices are dealt into quarters, and seven products of sums of quarters
//! take the place of eight. In integers that loses nothing, so one row never affects another.
//!
//! Rows of the left matrix are dealt by ones, columns of both by twos, and outputs by eights.

use bytemuck::cast;
use wide::{i16x8, i32x4};

/// The sum of two values must fit in 16 bits.
pub const MAX_VALUE: f32 = 16_000.0;
/// A row whose sizes add up to no more than this gives results that fit in 32 bits. Sums on the
/// way there may wrap.
pub const MAX_ROW_TOTAL: f32 = 16_000_000.0;
/// The right matrix has a row for each output, in groups of this many.
pub const GROUP: usize = 16;

/// Pairs of rows multiplied at once. With eight outputs that is eight sums, which fit in registers.
const BAND: usize = 4;

/// Two neighbouring values for each of a band's four, or for four outputs.
type Pairs = i16x8;
/// Eight outputs for each of a band's four.
type Tile = [[i32x4; 2]; BAND];

/// Puts a group of the right matrix's rows in the order that `multiply` reads: two values of each
/// row in turn.
pub fn arrange(group: &mut [u8]) {
    let pairs = group.as_chunks_mut::<2>().0;
    let rows = pairs.to_vec();
    let length = rows.len() / GROUP;
    for (at, out) in pairs.as_chunks_mut::<GROUP>().0.iter_mut().enumerate() {
        *out = std::array::from_fn(|row| rows[row * length + at]);
    }
}

/// The left matrix, as its seven sums of quarters.
pub struct Left {
    rows: usize,
    columns: usize,
    /// For each band, one sum after another.
    sums: Vec<Pairs>,
}

impl Left {
    /// `values` has at least one row, and `columns` is a multiple of eight.
    pub fn new(values: &[i16], columns: usize) -> Self {
        let (rows, steps) = (values.len() / columns, columns / 4);
        let mut sums = vec![Pairs::ZERO; rows.div_ceil(2 * BAND) * 7 * steps];
        for (band, sums) in sums.chunks_exact_mut(7 * steps).enumerate() {
            // A last band of fewer rows repeats one, and drops the repeats.
            let halves = [[0, 2, 4, 6], [1, 3, 5, 7]].map(|half| {
                half.map(|row| {
                    &values[(2 * BAND * band + row).min(rows - 1) * columns..][..columns]
                })
            });
            for at in 0..steps / 2 {
                let [upper, lower] = halves.map(|rows| -> [Pairs; 4] {
                    cast(i32x4::transpose(
                        rows.map(|row| cast(row.as_chunks::<8>().0[at])),
                    ))
                });
                for step in 0..2 {
                    let [a, b] = upper.as_chunks::<2>().0[step];
                    let [c, d] = lower.as_chunks::<2>().0[step];
                    let seven = [a + d, c + d, a, d, a + b, c - a, b - d];
                    for (sum, value) in seven.into_iter().enumerate() {
                        sums[sum * steps + 2 * at + step] = value;
                    }
                }
            }
        }
        Self {
            rows,
            columns,
            sums,
        }
    }

    /// Each row's dot product with each row of `right`, which is [`arrange`]d.
    pub fn multiply(&self, right: &[i8]) -> Vec<i32> {
        let (outputs, steps) = (right.len() / self.columns, self.columns / 4);
        let mut product = vec![0; self.rows.next_multiple_of(2) * outputs];
        let mut sums = vec![[Pairs::ZERO; 2]; 7 * steps];
        let mut tiles = [Tile::default(); 7];
        let size = GROUP * self.columns;
        let size_for_each_tile = size.div_ceil(self.sums.len() / steps);
        for (group, weights) in right.chunks_exact(size).enumerate() {
            sum_quarters(weights, &mut sums);
            let next = right.get((group + 1) * size..(group + 2) * size);
            let mut ahead = next.unwrap_or_default().chunks(size_for_each_tile);
            let bands = self.sums.chunks_exact(7 * steps);
            for (left, out) in bands.zip(product.chunks_mut(2 * BAND * outputs)) {
                let tile =
                    [tile::<1>, tile::<2>, tile::<3>, tile::<4>][out.len() / outputs / 2 - 1];
                let operands = left.chunks_exact(steps).zip(sums.chunks_exact(steps));
                for ((left, right), out) in operands.zip(&mut tiles) {
                    prefetch(ahead.next().unwrap_or_default());
                    tile(left, right, out);
                }
                for (at, two_rows) in out.chunks_exact_mut(2 * outputs).enumerate() {
                    let [[a, b, c, d], [e, f, g, h]] = [0, 1].map(|four| {
                        let [p, q, r, s, t, u, v] = tiles.each_ref().map(|tile| tile[at][four]);
                        [p + s - t + v, r + t, q + s, p - q + r + u]
                    });
                    let groups = two_rows.as_chunks_mut::<GROUP>().0;
                    groups[group] = cast([a, e, b, f]);
                    groups[outputs / GROUP + group] = cast([c, g, d, h]);
                }
            }
        }
        product.truncate(self.rows * outputs);
        product
    }
}

/// Wasm has no such instruction, so this reads a byte of each cache line.
fn prefetch(bytes: &[i8]) {
    std::hint::black_box(bytes.iter().step_by(64).fold(0, |any, byte| any | byte));
}

/// The seven sums of quarters of one group of the right matrix, one after another.
#[inline(never)]
fn sum_quarters(group: &[i8], sums: &mut [[Pairs; 2]]) {
    let blocks: &[[[[i8; 8]; 2]; 4]] = bytemuck::cast_slice(group);
    let mut sums = sums.chunks_exact_mut(blocks.len());
    let mut sums: [_; 7] = std::array::from_fn(|_| sums.next().unwrap_or_default());
    for (step, quarters) in blocks.iter().enumerate() {
        for four in 0..2 {
            let [a, b, c, d] = quarters.each_ref().map(|quarter| widen(quarter[four]));
            for (sum, value) in sums
                .iter_mut()
                .zip([a + d, a, b - d, c - a, d, a + b, c + d])
            {
                sum[step][four] = value;
            }
        }
    }
}

#[inline(never)]
fn tile<const ROWS: usize>(left: &[Pairs], right: &[[Pairs; 2]], out: &mut Tile) {
    let mut sums = [[i32x4::ZERO; 2]; ROWS];
    let left: &[[i32; BAND]] = bytemuck::cast_slice(left);
    for (pairs, [first, second]) in left.iter().zip(right) {
        for (sum, pair) in sums.iter_mut().zip(pairs) {
            let pair: Pairs = cast(i32x4::splat(*pair));
            sum[0] += pair.dot(*first);
            sum[1] += pair.dot(*second);
        }
    }
    out[..ROWS].copy_from_slice(&sums);
}

/// Spelled out, because the portable form compiles to one move for each byte and halves the speed.
#[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
fn widen(weights: [i8; 8]) -> i16x8 {
    use std::arch::wasm32::{i16x8_extend_low_i8x16, u64x2};
    i16x8_extend_low_i8x16(u64x2(cast(weights), 0)).into()
}

#[cfg(not(all(target_arch = "wasm32", target_feature = "simd128")))]
fn widen(weights: [i8; 8]) -> i16x8 {
    i16x8::from_array(weights.map(i16::from))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn equals_the_definition() {
        let mut rng = fastrand::Rng::with_seed(3);
        for round in 0..200 {
            let (rows, outputs) = (rng.usize(1..20), GROUP * rng.usize(1..4));
            // Now and then, the longest rows of extreme values that are allowed.
            let (columns, extreme) = [(8 * rng.usize(1..6), false), (1000, true)][round % 20 / 19];
            let mut draw = |limit: i16| match extreme {
                true => limit * [1, 1, 1, -1][rng.usize(..4)],
                false => rng.i16(-limit..=limit),
            };
            let left = Vec::from_iter((0..rows * columns).map(|_| draw(MAX_VALUE as i16)));
            let right = Vec::from_iter((0..outputs * columns).map(|_| draw(127) as i8));
            let dot = |a: &[i16], b: &[i8]| -> i32 {
                a.iter()
                    .zip(b)
                    .map(|(&a, &b)| i32::from(a) * i32::from(b))
                    .sum()
            };
            let expected =
                (left.chunks(columns)).flat_map(|a| right.chunks(columns).map(|b| dot(a, b)));
            let mut arranged = right.clone();
            let groups = bytemuck::cast_slice_mut(&mut arranged).chunks_mut(GROUP * columns);
            groups.for_each(arrange);
            assert_eq!(
                Left::new(&left, columns).multiply(&arranged),
                Vec::from_iter(expected)
            );
        }
    }
}
