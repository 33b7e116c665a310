//! Decides which sentences each citation covers.
//!
//! A mark covers its own sentence, and the unmarked ones before it in its paragraph. One on a
//! lead-in covers the list that follows. A heading or lead-in with no mark rests on those below it.

use std::collections::HashSet;

use crate::text::document::{Kind, Unit};
use crate::text::marks::{Mark, Marked, Place};
use crate::text::words::slice;

/// Sentences that rest on the same marks.
#[derive(Default)]
pub struct Scope<'a> {
    /// Indices of units, in order.
    pub units: Vec<usize>,
    /// Empty for the sentences that cite nothing.
    pub marks: Vec<&'a Mark>,
    /// The unit that the marks stand in. None if they are borrowed from below.
    pub owner: Option<usize>,
}

/// Each unit is in exactly one scope.
pub fn of<'a>(marked: &'a Marked, units: &[Unit]) -> Vec<Scope<'a>> {
    let own = own_marks(marked, units);
    let gap_after = |at: usize| {
        slice(
            &marked.plain,
            &(units[at].span.end..units[at + 1].span.start),
        )
    };
    let is_listed = |at: &usize| matches!(units[*at].kind, Kind::Item | Kind::Datum | Kind::Code);
    let announces = |at: usize| units[at].text.ends_with([':', '：']);
    let mut is_free = Vec::from_iter(own.iter().map(Vec::is_empty));
    let mut scopes = Vec::new();
    for (owner, marks) in own
        .iter()
        .enumerate()
        .filter(|(_, marks)| !marks.is_empty())
    {
        let has = |place| marks.iter().any(|mark| mark.place == place);
        let reaches = |&at: &usize| match gap_after(at).matches('\n').count() {
            0 => has(Place::After) || has(Place::Apart),
            breaks => has(Place::Apart) && (breaks == 1 || announces(at) || is_listed(&at)),
        };
        let before = (0..owner)
            .rev()
            .take_while(|at| is_free[*at] && reaches(at));
        let start = before.last().unwrap_or(owner);
        let is_lead = announces(owner) || units[owner].kind == Kind::Heading;
        let below = (owner + 1..units.len()).take_while(|at| is_lead && is_listed(at));
        let covered = Vec::from_iter((start..=owner).chain(below.filter(|&at| is_free[at])));
        covered.iter().for_each(|&at| is_free[at] = false);
        scopes.push(Scope {
            units: covered,
            marks: marks.clone(),
            owner: Some(owner),
        });
    }
    let mut uncited = Scope::default();
    for at in (0..units.len()).filter(|&at| is_free[at]) {
        let is_under = |below: &usize| match units[at].kind {
            Kind::Heading => units[*below].kind != Kind::Heading,
            _ => announces(at) && is_listed(below) && !announces(*below),
        };
        let below = (at + 1..units.len()).take_while(is_under);
        let marks = Vec::from_iter(below.flat_map(|below| own[below].iter().copied()));
        match marks.is_empty() {
            true => uncited.units.push(at),
            false => scopes.push(Scope {
                units: vec![at],
                marks,
                owner: None,
            }),
        }
    }
    scopes.extend((!uncited.units.is_empty()).then_some(uncited));
    scopes
}

fn own_marks<'a>(marked: &'a Marked, units: &[Unit]) -> Vec<Vec<&'a Mark>> {
    let (mut own, mut seen) = (vec![Vec::new(); units.len()], HashSet::new());
    for mark in &marked.marks {
        let news = mark.labels.iter().filter(|&label| seen.insert(label));
        let is_new = news.count() > 0;
        let owner = units
            .partition_point(|unit| unit.span.start <= mark.at)
            .saturating_sub(1);
        // A closing "Sources: [1], [2]" only sums up the marks above it.
        let sums_up = mark.place == Place::Apart && !is_new && {
            let last = own.iter().rfind(|marks: &&Vec<&Mark>| !marks.is_empty());
            last.is_some_and(|marks| marks.iter().all(|mark| mark.place != Place::Apart))
        };
        if let Some(marks) = own.get_mut(owner).filter(|_| !sums_up) {
            marks.push(mark);
        }
    }
    own
}
