//! Follows diagonals of the table while edits are few (Ukkonen, in Berghel and Roach's order).
//!
//! Diagonal `k` holds the cells whose row is their column plus `k`; the answer lies at the end of
//! diagonal `gap`. Round `p` finds the furthest cell of each diagonal whose floor is at most
//! `gap + p`: one edit from a cell already found, then along the run of equal symbols that follows.
//!
//! A distance `d` takes about `(d² - gap²) / 2` steps plus the runs, whatever the texts' length.
//! That beats the band for small `d` only, so each round ends by asking whether to go on:
//! yes if the forecast distance is cheaper to reach this way, or if little has been spent so far.

use crate::{Miss, band, common, shift};
use std::cell::LazyCell;

/// The time one step takes, in the unit of [`band::cost`].
const STEP_COST: f32 = 0.45;

/// Symbols of a run that take as long as one step.
const SYMBOLS_PER_STEP: usize = 16;

/// The share of the band's expected cost that is bet on the edits coming to an end.
const BET: f32 = 1.0 / 32.0;

/// How far one diagonal has been followed: the column after its furthest cell, or 0 if it has none.
#[derive(Clone, Copy, Default)]
struct Reach {
    last_round: u32,
    round_before: u32,
}

#[derive(Default)]
pub(crate) struct Diagonals {
    reaches: Vec<Reach>,
}

impl Diagonals {
    /// The distance, unless it exceeds `max` or the band would find it sooner.
    ///
    /// Requires `gap <= max <= rows.len()`.
    #[inline(never)]
    pub(crate) fn follow(
        &mut self,
        rows: &[u32],
        columns: &[u32],
        max: usize,
    ) -> Result<usize, Miss> {
        let gap = rows.len() - columns.len();
        let band_cost = |bound| band::cost(rows.len(), columns.len(), bound);
        let mut miss = Miss {
            least: gap,
            forecast: max,
        };
        if cost(gap, gap) > BET * band_cost(max) {
            return Err(miss);
        }
        // Past this many rounds the band always wins.
        let rounds = (max - gap).min(12 + rows.len() / 16);
        let origin = rounds / 2;
        self.reaches.clear();
        self.reaches
            .resize(origin + gap + origin + 1, Reach::default());

        let mut walk = Walk {
            rows,
            columns,
            matched: 0,
        };
        let detour = LazyCell::new(|| shift::detour(rows, columns));
        let mut start = 0;
        for round in 0..=rounds {
            let spread = round / 2;
            let column = walk.round(
                &mut self.reaches[origin - spread..=origin + gap + spread],
                spread,
            );
            if column == columns.len() {
                return Ok(gap + round);
            }
            // Round 0 spends the gap, which says nothing about the rate of other edits.
            if round == 0 {
                start = column;
            }
            miss = Miss::new(
                gap + round + 1,
                round,
                column - start,
                columns.len() - column,
            );
            let runs = STEP_COST * (walk.matched / SYMBOLS_PER_STEP) as f32;
            let worthwhile = |miss: Miss| {
                let forecast = miss.forecast.min(max);
                let rival = band_cost(forecast);
                runs + cost(gap, forecast) <= rival || runs + cost(gap, miss.least) <= BET * rival
            };
            if round < rounds && worthwhile(miss) {
                continue;
            }
            if miss.least <= max
                && let Some(detour) = *detour
                && detour >= miss.least
            {
                miss.forecast = miss.forecast.min(detour);
            }
            if !worthwhile(miss) {
                break;
            }
        }
        Err(miss)
    }
}

/// The cost of the rounds that find `distance`, without their runs.
fn cost(gap: usize, distance: usize) -> f32 {
    STEP_COST * (distance - gap + 1) as f32 * (distance + gap) as f32 / 2.0
}

struct Walk<'a> {
    rows: &'a [u32],
    columns: &'a [u32],
    /// The total length of the runs followed.
    matched: usize,
}

impl Walk<'_> {
    /// Advances diagonals `-spread..=gap + spread`, and returns the column reached on `gap`.
    ///
    /// An edit towards diagonal `gap` keeps the floor, so it extends this round's cell, and each
    /// side is swept from the outside in. A substitution adds one to the floor, and extends the
    /// last round's. An edit away from `gap` adds two, and extends the round before.
    fn round(&mut self, reaches: &mut [Reach], spread: usize) -> usize {
        let target = spread + self.rows.len() - self.columns.len();
        let mut from_left = 0;
        for at in 0..target {
            let column = from_left
                .max(reaches[at].last_round)
                .max(reaches[at + 1].round_before);
            from_left = self.advance(&mut reaches[at], column, at.wrapping_sub(spread)) - 1;
        }
        let mut from_right = 0;
        for at in (target + 1..reaches.len()).rev() {
            let outwards = reaches[at - 1].round_before.saturating_sub(1);
            let column = from_right.max(reaches[at].last_round).max(outwards);
            let column = column.min((self.rows.len() + spread - at) as u32);
            from_right = self.advance(&mut reaches[at], column, at - spread);
        }
        let column = from_left.max(from_right).max(reaches[target].last_round);
        self.advance(&mut reaches[target], column, target - spread) as usize - 1
    }

    /// Follows the run that starts at `column` of `diagonal` (negative ones wrap around), and
    /// records and returns its reach.
    #[inline(always)]
    fn advance(&mut self, reach: &mut Reach, column: u32, diagonal: usize) -> u32 {
        let mut column = self.columns.len().min(column as usize);
        let row = column.wrapping_add(diagonal);
        // Most runs are empty, and one comparison says so.
        if let (Some(x), Some(y)) = (self.rows.get(row), self.columns.get(column))
            && x == y
        {
            let run = 1 + common::prefix(&self.rows[row + 1..], &self.columns[column + 1..]);
            self.matched += run;
            column += run;
        }
        *reach = Reach {
            last_round: column as u32 + 1,
            round_before: reach.last_round,
        };
        reach.last_round
    }
}
