//! Finds the variants that are rivals, and sets each of their cases side by side.
//!
//! Suites that have one title and the same variants are one lineup, whichever files they are in.

use std::collections::HashMap;

use serde::Serialize;
use tsify::Tsify;

use crate::analysis::compare::across_variants;
use crate::analysis::grouped;
use crate::record::Case;

/// Further variants make another lineup, so that time and memory stay linear.
const MAX_VARIANTS: usize = 50;

#[derive(Debug, Serialize, Tsify)]
pub struct Lineup {
    pub suite: String,
    /// As declared. The others are compared with the first.
    pub variants: Vec<String>,
    /// For each case, the place of each variant's test, if it has one.
    #[tsify(type = "(number | null | undefined)[][]")]
    pub rows: Vec<Vec<Option<usize>>>,
}

impl Lineup {
    pub fn all_in(cases: &[Case]) -> Vec<Self> {
        let tests = (cases.iter().enumerate())
            .filter_map(|(at, case)| Some((at, case, case.variant.as_ref()?)));
        let suites = grouped(tests, |&(_, case, it)| {
            (&case.project, &case.file, &it.suite)
        });
        let suites = suites.into_iter().map(|((.., suite), tests)| {
            let columns = grouped(tests, |&(.., variant)| &variant.name);
            (
                suite,
                Vec::from_iter(columns.iter().map(|it| it.0)),
                columns,
            )
        });
        let alike = grouped(suites, |(suite, names, _)| (*suite, names.clone()));
        let mut lineups = Vec::new();
        for ((suite, names), suites) in alike {
            let mut columns = HashMap::<&String, Vec<usize>>::new();
            for (name, tests) in suites.into_iter().flat_map(|(.., columns)| columns) {
                let places = tests.into_iter().map(|(at, ..)| at);
                columns.entry(name).or_default().extend(places);
            }
            lineups.extend(names.chunks(MAX_VARIANTS).map(|names| Self {
                suite: suite.clone(),
                variants: names.iter().map(|&name| name.clone()).collect(),
                rows: rows(
                    cases,
                    &Vec::from_iter(names.iter().map(|name| &columns[name][..])),
                ),
            }));
        }
        lineups
    }

    /// The tests that are in no variant, as one column with no name.
    pub fn of_the_rest(cases: &[Case]) -> Self {
        let rest = (0..cases.len()).filter(|&at| cases[at].variant.is_none());
        Self {
            suite: String::new(),
            variants: Vec::new(),
            rows: rest.map(|at| vec![Some(at)]).collect(),
        }
    }
}

/// Each variant is paired with the rows so far, so a case that the first lacks has one row too.
fn rows(cases: &[Case], columns: &[&[usize]]) -> Vec<Vec<Option<usize>>> {
    let (mut rows, mut firsts) = (Vec::<Vec<_>>::new(), Vec::new());
    for (column, places) in columns.iter().enumerate() {
        let own = Vec::from_iter(places.iter().map(|&at| &cases[at]));
        for (&at, partner) in places.iter().zip(across_variants(&firsts, &own)) {
            let row = partner.unwrap_or_else(|| {
                firsts.push(&cases[at]);
                rows.push(vec![None; columns.len()]);
                rows.len() - 1
            });
            rows[row][column] = Some(at);
        }
    }
    rows
}
