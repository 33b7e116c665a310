//! Fills the table stripe by stripe, but only where a path within some bound could run.
//!
//! A cell is *live* if its floor is within the bound. Along a row, floors fall towards the diagonal
//! that ends in the answer and rise after it, so a row's live cells are one interval; along a
//! diagonal they never fall, so that interval moves right by at most one column a row. Cells
//! outside it are assumed to rise by one a step. That can only overstate them, and the best path to
//! a live cell crosses live cells alone, so live cells are exact.
//!
//! A pass costs about `rows * bound / 512` vector steps and one byte a column. The bound is guessed,
//! and at least doubles its slack after each miss, so the misses cost about as much as the last pass.

use crate::Miss;
use crate::stripe::{HEIGHT, Stripe};
use crate::word::Slope;

/// The least room for edits beyond the gap that is worth a pass.
const LEAST_SLACK: usize = 160;

/// A forecast is believed once it is within this factor of the next bound. Until then it may rest
/// on one dense spot, such as a moved block, and a small bound that misses does so early.
const TRUST: usize = 8;

/// The time a pass takes, in columns of a stripe. Indexing a row takes about a third of a column's time.
pub(crate) fn cost(rows: usize, columns: usize, bound: usize) -> f32 {
    let gap = rows - columns;
    let width = columns.min((bound + gap) / 2 + HEIGHT);
    rows.div_ceil(HEIGHT) as f32 * width as f32 + rows as f32 / 3.0
}

#[derive(Default)]
pub(crate) struct Band {
    stripe: Stripe,
    /// `edge[c]` is `D[r][c + 1] - D[r][c]`, on the last row `r` filled.
    edge: Vec<Slope>,
}

impl Band {
    /// The distance, or `None` if it exceeds `max`. Requires `miss.least <= max <= rows.len()`.
    #[inline(never)]
    pub(crate) fn search(
        &mut self,
        rows: &[u32],
        columns: &[u32],
        max: usize,
        mut miss: Miss,
    ) -> Option<usize> {
        while miss.least <= max {
            match self.pass(
                rows,
                columns,
                next_bound(rows.len(), columns.len(), max, miss),
            ) {
                Ok(distance) => return Some(distance),
                Err(next) => miss = next,
            }
        }
        None
    }

    /// The distance, if it is within `bound`.
    fn pass(&mut self, rows: &[u32], columns: &[u32], bound: usize) -> Result<usize, Miss> {
        let gap = rows.len() - columns.len();
        let reach = (bound - gap) / 2;
        let mut first = Cell {
            column: 0,
            value: 0,
        };
        let mut last = Cell {
            column: reach,
            value: reach as isize,
        };
        let mut row = 0;
        self.edge.clear();
        for stripe in rows.chunks(HEIGHT) {
            let end = columns.len().min(last.column + stripe.len());
            self.edge.truncate(last.column);
            self.edge.resize(end, 1);
            let live = first.column..end;
            let rise = self
                .stripe
                .fill(stripe, &columns[live.clone()], &mut self.edge[live]);
            row += stripe.len();
            first.value += stripe.len() as isize;
            last = Cell {
                column: end,
                value: last.value + (end - last.column) as isize + rise,
            };

            let remaining = rows.len() - row;
            let alive = if remaining == 0 {
                last.value <= bound as isize
            } else {
                self.narrow(&mut first, &mut last, row as isize - gap as isize, bound)
            };
            if !alive {
                return Err(Miss::new(bound + 1, bound + 1 - gap, row, remaining));
            }
        }
        Ok(last.value as usize)
    }

    /// Moves `first` and `last` inwards to the row's live cells, and says whether it has any.
    /// The answer's diagonal crosses the row at column `target`.
    fn narrow(&self, first: &mut Cell, last: &mut Cell, target: isize, bound: usize) -> bool {
        // A floor changes by at most two a column, so half a cell's excess can be skipped at once.
        let dead_columns = |cell: &Cell| {
            let floor = cell.value + (cell.column as isize - target).abs();
            (floor as usize).saturating_sub(bound).div_ceil(2)
        };
        let climb = |from: usize, to: usize| {
            self.edge[from..to]
                .iter()
                .map(|&slope| isize::from(slope))
                .sum::<isize>()
        };
        while let skip @ 1.. = dead_columns(first) {
            if first.column + skip > last.column {
                return false;
            }
            first.value += climb(first.column, first.column + skip);
            first.column += skip;
        }
        while let skip @ 1.. = dead_columns(last) {
            last.value -= climb(last.column - skip, last.column);
            last.column -= skip;
        }
        true
    }
}

/// A cell on the last row filled.
struct Cell {
    column: usize,
    value: isize,
}

/// The bound to try after `miss`: in `miss.least..=max`.
fn next_bound(rows: usize, columns: usize, max: usize, miss: Miss) -> usize {
    let gap = rows - columns;
    let doubled = LEAST_SLACK.max(2 * (miss.least - gap));
    let forecast = (miss.forecast - gap) + (miss.forecast - gap) / 8;
    let slack = if forecast <= TRUST * doubled {
        forecast.max(doubled)
    } else {
        doubled
    };
    let bound = gap + slack;
    // A small saving is not worth the risk of another pass.
    if cost(rows, columns, bound) < 0.6 * cost(rows, columns, max) {
        bound
    } else {
        max
    }
}
