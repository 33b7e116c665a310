//! Compares two runs within each slice, where a loss can hide behind the others' gains.
//!
//! All the slices and their keys share one level of significance, so a column with many values
//! makes no more false alarms than one with few.

use serde::Serialize;
use tsify::Tsify;

use super::pairing::Match;
use super::{CompareOptions, KeyChange, KeyResult, keys};
use crate::analysis::slices;

/// All are tested, and this many are listed.
const MAX_SLICES: usize = 50;

#[derive(Debug, Serialize, Tsify)]
pub struct SliceChanges {
    /// The name of the metadata.
    pub by: String,
    /// How many slices there are, listed or not.
    pub count: usize,
    /// How many have a key that got worse beyond noise.
    pub regressed: usize,
    /// Those first, and then the largest.
    pub slices: Vec<SliceChange>,
}

#[derive(Debug, Serialize, Tsify)]
pub struct SliceChange {
    /// Absent for the cases that have none.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub value: Option<String>,
    pub label: String,
    pub keys: Vec<KeyChange>,
}

/// A case is in the slice that the head run gives it, unless only the base has the name.
pub fn compare(matches: &[Match], by: &str, options: &CompareOptions) -> SliceChanges {
    let paired = matches.iter().enumerate().filter_map(|(at, each)| {
        let (base, head) = each.both()?;
        let has_name = head
            .metadata
            .as_ref()
            .is_some_and(|it| it.get(by).is_some());
        Some((at, if has_name { head } else { base }))
    });
    let split = slices::split(paired, by);
    let groups = split
        .iter()
        .map(|slice| slice.members.iter().map(|&at| matches[at]).collect());
    let changes = keys::of_each_variant(&Vec::from_iter(groups), options);
    let mut slices =
        Vec::from_iter(
            split
                .into_iter()
                .zip(changes)
                .map(|(slice, keys)| SliceChange {
                    label: slice.label(),
                    value: slice.value,
                    keys: keys.into_iter().filter(|key| key.pairs > 0).collect(),
                }),
        );
    let holds = |slice: &SliceChange| {
        slice
            .keys
            .iter()
            .all(|it| it.result != KeyResult::Regression)
    };
    slices.sort_by_key(holds);
    let (count, regressed) = (slices.len(), slices.partition_point(|slice| !holds(slice)));
    slices.truncate(MAX_SLICES);
    SliceChanges {
        by: by.into(),
        count,
        regressed,
        slices,
    }
}
