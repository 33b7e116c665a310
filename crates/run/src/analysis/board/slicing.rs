//! One run's boards, with a line for each value of a column.

use serde::Serialize;
use tsify::Tsify;

use super::{Board, Lineup, has_run};
use crate::analysis::slices::{self, Slice};
use crate::analysis::summary::counted;
use crate::record::Case;

/// The smaller slices are one more.
const MAX_SLICES: usize = 20;

/// A run by one name of its metadata.
#[derive(Debug, Serialize, Tsify)]
pub struct Slicing {
    pub name: String,
    pub slices: Vec<ListedSlice>,
    pub boards: Vec<Board>,
}

#[derive(Debug, Serialize, Tsify)]
pub struct ListedSlice {
    pub label: String,
    /// The places of its tests.
    pub tests: Vec<usize>,
}

impl Slicing {
    pub fn new(cases: &[Case], lineups: &[Lineup], name: &str) -> Self {
        let ran = cases.iter().enumerate().filter(|(_, case)| has_run(case));
        let (valued, without): (Vec<_>, Vec<_>) =
            (slices::split(ran, name).into_iter()).partition(|slice| slice.value.is_some());
        let listed = |slice: Slice| ListedSlice {
            label: slice.label(),
            tests: slice.members,
        };
        let mut slices = Vec::from_iter(valued.into_iter().map(listed));
        if slices.len() > MAX_SLICES + 1 {
            let small = slices.split_off(MAX_SLICES);
            let label = format!("({})", counted(small.len(), "other value"));
            let mut tests = Vec::from_iter(small.into_iter().flat_map(|slice| slice.tests));
            tests.sort_unstable();
            tests.dedup();
            slices.push(ListedSlice { label, tests });
        }
        slices.extend(without.into_iter().map(listed));

        let mut memberships = vec![Vec::new(); cases.len()];
        for (place, slice) in slices.iter().enumerate() {
            slice
                .tests
                .iter()
                .for_each(|&at| memberships[at].push(place));
        }
        let rest = Lineup::of_the_rest(cases);
        let boards = lineups.iter().chain([&rest]);
        let boards =
            boards.filter_map(|lineup| Board::sliced(cases, lineup, |at| &memberships[at]));
        Self {
            name: name.into(),
            boards: boards.collect(),
            slices,
        }
    }
}
