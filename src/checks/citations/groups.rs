//! Gathers the scopes that cite the same passages, so that a judge reads those once for many.

use std::collections::HashMap;

use super::joint::{Cited, all_of};
use super::scopes::Scope;
use super::targets::Targets;
use crate::pipeline::assessment::Observation;
use crate::text::document::Unit;

/// A hosted judge is shown all that lies between a request's sentences, so they must be this near.
const NEAR_BYTES: usize = 1000;

/// A scope whose marks have been followed.
pub struct Citing<'a> {
    pub scope: &'a Scope<'a>,
    pub cited: Vec<Cited<'a>>,
}

impl<'a> Citing<'a> {
    /// None if a mark dangles. That is reported already, and the rest may not be all that was meant.
    pub fn of(scope: &'a Scope<'a>, targets: &Targets) -> Option<Self> {
        let mut cited = Vec::new();
        for mark in &scope.marks {
            for label in &mark.labels {
                let passages = targets.find(label).ok()?;
                cited.push(Cited {
                    mark,
                    label,
                    passages,
                });
            }
        }
        Some(Self { scope, cited })
    }

    fn start(&self, units: &[Unit]) -> usize {
        (self.scope.units.first()).map_or(0, |&first| units[first].span.start)
    }

    fn end(&self, units: &[Unit]) -> usize {
        (self.scope.units.last()).map_or(0, |&last| units[last].span.end)
    }
}

/// The scopes of a group are in the order of the text, and none reaches past the next one's start.
pub fn of<'a>(all: impl Iterator<Item = Citing<'a>>, units: &[Unit]) -> Vec<Vec<Citing<'a>>> {
    let (mut groups, mut latest) = (Vec::<Vec<Citing>>::new(), HashMap::new());
    for citing in all {
        let at = latest.entry(all_of(&citing.cited)).or_insert(groups.len());
        let last = groups.get(*at).and_then(|group| group.last());
        let gap = last.and_then(|last| citing.start(units).checked_sub(last.end(units)));
        if gap.is_none_or(|gap| gap > NEAR_BYTES) {
            *at = groups.len();
            groups.push(Vec::new());
        }
        groups[*at].push(citing);
    }
    groups
}

/// For each scope of `group`, the claims that lie in it.
pub fn share_out(
    claims: Vec<Observation>,
    group: &[Citing],
    units: &[Unit],
) -> Vec<Vec<Observation>> {
    let mut shares = vec![Vec::new(); group.len()];
    for claim in claims {
        let after = group.partition_point(|it| it.start(units) <= claim.span.start);
        shares[after.saturating_sub(1)].push(claim);
    }
    shares
}
