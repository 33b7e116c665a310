//! An exact product of integer matrices, by one level of Strassen's method.
//!
//! The inner loop already keeps the processor's multipliers full, so the way to go faster is to
//! multiply less. Both matrices are dealt into quarters, and seven products of sums of quarters
//! take the place of eight. Each of those uses Winograd's identity, which trades half of the
//! multiplications for additions: `ax + by = (a + y)(b + x) - ab - xy`. The last two terms, the
//! excess, each belong to one matrix alone, so they are found beforehand.
//!
//! In integers all this loses nothing, so one row never affects another.
//!
//! Rows of the left matrix are dealt by ones, columns of both by halves, and outputs by eights.

use bytemuck::{cast, cast_slice, pod_read_unaligned};
use wide::{i16x8, i32x4, u64x2};

/// The sum of two values and two weights must fit in 16 bits.
pub const MAX_VALUE: f32 = 16_000.0;
/// A row whose sizes add up to no more than this gives results that fit in 32 bits. Sums on the
/// way there may wrap.
pub const MAX_ROW_TOTAL: f32 = 16_000_000.0;
/// The right matrix has a row for each output, in groups of this many. Columns are a multiple too.
pub const GROUP: usize = 16;
/// What [`arrange`] adds for each row.
pub const EXCESS_BYTES: usize = size_of::<Outputs>() / GROUP;

/// Pairs of rows multiplied at once. With more, x86 runs out of registers.
const BAND: usize = 3;

/// Four columns of each of a band's sums, as two pairs.
type LeftStep = [[i32; 2]; BAND];
/// The same two pairs of columns, for four outputs and four more.
type RightStep = [[i16x8; 2]; 2];
/// Eight outputs for each of a band's sums.
type Tile = [[i32x4; 2]; BAND];
/// A group's outputs for a pair of rows, by quarter.
type Outputs = [[i32x4; 2]; 4];

/// A group of the right matrix's rows as `multiply` reads it: two values of each row in turn, from
/// one half and then the other, and last of all its excess.
pub fn arrange(group: &[u8]) -> Vec<u8> {
    let pairs = group.as_chunks::<2>().0;
    let length = pairs.len() / GROUP;
    let columns = (0..length / 2).flat_map(|at| [at, length / 2 + at]);
    let mut arranged = Vec::with_capacity(group.len() + GROUP * EXCESS_BYTES);
    for at in columns {
        let turned: [_; GROUP] = std::array::from_fn(|row| pairs[row * length + at]);
        arranged.extend_from_slice(turned.as_flattened());
    }
    let steps = length / 4;
    let mut sums = vec![RightStep::default(); 7 * steps];
    sum_quarters(cast_slice(&arranged), &mut sums);
    let mut tiles = [Tile::default(); 7];
    for (right, out) in sums.chunks_exact(steps).zip(&mut tiles) {
        tile::<1>(&vec![LeftStep::default(); steps], right, out);
    }
    arranged.extend(bytemuck::bytes_of(&outputs_of(&tiles, 0)));
    arranged
}

/// The left matrix, as its seven sums of quarters.
pub struct Left {
    rows: usize,
    columns: usize,
    /// For each band, one sum after another.
    sums: Vec<LeftStep>,
    /// For each pair of rows, by quarter of its outputs.
    excess: Vec<[i32x4; 4]>,
}

impl Left {
    /// `values` has at least one row.
    pub fn new(values: &[i16], columns: usize) -> Self {
        let (rows, steps) = (values.len() / columns, columns / 8);
        let mut sums = vec![LeftStep::default(); rows.div_ceil(2 * BAND) * 7 * steps];
        let mut excess = Vec::with_capacity(rows.div_ceil(2));
        let zeros = vec![0; columns / 2];
        for (pair, two_rows) in values.chunks(2 * columns).enumerate() {
            let mut quarters = two_rows.chunks_exact(columns / 2);
            let [a, b, c, d] = std::array::from_fn(|_| quarters.next().unwrap_or(&zeros));
            let o = zeros.as_slice();
            let terms = [
                [a, d, o],
                [c, d, o],
                [a, o, o],
                [d, o, o],
                [a, b, o],
                [c, o, a],
                [b, o, d],
            ];
            let band = &mut sums[pair / BAND * 7 * steps..];
            excess.push(combine(std::array::from_fn(|sum| {
                write_sum(terms[sum], pair % BAND, &mut band[sum * steps..][..steps])
            })));
        }
        Self {
            rows,
            columns,
            sums,
            excess,
        }
    }

    /// Each row's dot product with each row of `right`, which is [`arrange`]d.
    #[inline(never)]
    pub fn multiply(&self, right: &[i8]) -> Vec<i32> {
        let (size, steps) = (GROUP * (self.columns + EXCESS_BYTES), self.columns / 8);
        let outputs = right.len() / size * GROUP;
        let mut product = vec![0; self.rows.next_multiple_of(2) * outputs];
        let mut sums = vec![RightStep::default(); 7 * steps];
        let mut tiles = [Tile::default(); 7];
        for (group, arranged) in right.chunks_exact(size).enumerate() {
            prefetch(arranged);
            let (weights, excess) = arranged.split_at(GROUP * self.columns);
            let right_excess: Outputs = pod_read_unaligned(cast_slice(excess));
            sum_quarters(weights, &mut sums);
            let bands = self
                .sums
                .chunks_exact(7 * steps)
                .zip(self.excess.chunks(BAND));
            for ((left, excess), out) in bands.zip(product.chunks_mut(2 * BAND * outputs)) {
                let tile = [tile::<1>, tile::<2>, tile::<3>][excess.len() - 1];
                let operands = left.chunks_exact(steps).zip(sums.chunks_exact(steps));
                for ((left, right), out) in operands.zip(&mut tiles) {
                    tile(left, right, out);
                }
                for (at, two_rows) in out.chunks_exact_mut(2 * outputs).enumerate() {
                    let mut all = outputs_of(&tiles, at);
                    for ((eight, right), left) in all.iter_mut().zip(right_excess).zip(excess[at]) {
                        *eight = [0, 1].map(|four| eight[four] - right[four] - left);
                    }
                    let groups = two_rows.as_chunks_mut::<GROUP>().0;
                    [groups[group], groups[outputs / GROUP + group]] = cast(all);
                }
            }
        }
        product.truncate(self.rows * outputs);
        product
    }
}

/// The four quarters of the product, from the seven products of sums.
fn combine([p, q, r, s, t, u, v]: [i32x4; 7]) -> [i32x4; 4] {
    [p + s - t + v, r + t, q + s, p - q + r + u]
}

#[inline(never)]
fn outputs_of(tiles: &[Tile; 7], pair: usize) -> Outputs {
    let [low, high] = [0, 1].map(|four| combine(tiles.each_ref().map(|tile| tile[pair][four])));
    [0, 1, 2, 3].map(|quarter| [low[quarter], high[quarter]])
}

/// Writes `a + b - c` as one pair's part of `out`, and returns its excess in every lane.
#[inline(never)]
fn write_sum(terms: [&[i16]; 3], pair: usize, out: &mut [LeftStep]) -> i32x4 {
    let [a, b, c] = terms.map(|term| term.as_chunks::<8>().0);
    let mut excess = i32x4::ZERO;
    for (out, ((a, b), c)) in out
        .as_chunks_mut::<2>()
        .0
        .iter_mut()
        .zip(a.iter().zip(b).zip(c))
    {
        let sum = i16x8::from_array(*a) + i16x8::from_array(*b) - i16x8::from_array(*c);
        excess += sum.dot(cast(cast::<_, u64x2>(sum) >> 32));
        [out[0][pair], out[1][pair]] = cast(sum);
    }
    i32x4::splat(excess.to_array().into_iter().fold(0, i32::wrapping_add))
}

/// Wasm has no such instruction, so this reads a byte of each cache line. With no work in between,
/// many are on their way from memory at once.
fn prefetch(bytes: &[i8]) {
    std::hint::black_box(bytes.iter().step_by(64).fold(0, |any, byte| any | byte));
}

/// The seven sums of quarters of one group of the right matrix, one after another.
#[inline(never)]
fn sum_quarters(group: &[i8], sums: &mut [RightStep]) {
    let blocks: &[[[[i8; 8]; 2]; 4]] = cast_slice(group);
    let mut sums = sums.as_flattened_mut().chunks_exact_mut(blocks.len());
    let [p, q, r, s, t, u, v] =
        std::array::from_fn(|_| &mut sums.next().unwrap_or_default()[..blocks.len()]);
    for (at, quarters) in blocks.iter().enumerate() {
        for four in 0..2 {
            let [a, b, c, d] = quarters.each_ref().map(|quarter| widen(quarter[four]));
            (p[at][four], q[at][four], r[at][four]) = (a + d, a, b - d);
            (s[at][four], t[at][four]) = (c - a, d);
            (u[at][four], v[at][four]) = (a + b, c + d);
        }
    }
}

/// Leaves in the excess of both sides.
#[inline(never)]
fn tile<const ROWS: usize>(left: &[LeftStep], right: &[RightStep], out: &mut Tile) {
    let mut sums = [[i32x4::ZERO; 2]; ROWS];
    for (left, [x, y]) in left.iter().zip(right) {
        for (sum, [a, b]) in sums.iter_mut().zip(left) {
            let (a, b): (i16x8, i16x8) = (cast(i32x4::splat(*a)), cast(i32x4::splat(*b)));
            sum[0] += (a + y[0]).dot(b + x[0]);
            sum[1] += (a + y[1]).dot(b + x[1]);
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
            let (columns, extreme) = [(16 * rng.usize(1..4), false), (992, true)][round % 20 / 19];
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
            let groups = cast_slice(&right).chunks(GROUP * columns);
            let arranged = Vec::from_iter(groups.flat_map(arrange));
            assert_eq!(
                Left::new(&left, columns).multiply(cast_slice(&arranged)),
                Vec::from_iter(expected)
            );
        }
    }
}
