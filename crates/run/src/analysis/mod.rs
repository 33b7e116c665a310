//! What scores mean: statistics, gates, summaries, comparisons and the report's figures.

pub mod board;
pub mod calibrate;
pub mod compare;
pub mod evals;
mod grid;
mod judges;
pub mod numbers;
pub mod report;
pub mod result;
mod slices;
pub mod stats;
pub mod summary;

use std::collections::HashMap;
use std::hash::Hash;

/// The groups are in the order of their first items.
fn grouped<T, K: Clone + Eq + Hash>(
    items: impl IntoIterator<Item = T>,
    key_of: impl Fn(&T) -> K,
) -> Vec<(K, Vec<T>)> {
    let (mut groups, mut places) = (Vec::<(K, Vec<T>)>::new(), HashMap::new());
    for item in items {
        let place = *places.entry(key_of(&item)).or_insert_with_key(|key| {
            groups.push((key.clone(), Vec::new()));
            groups.len() - 1
        });
        groups[place].1.push(item);
    }
    groups
}
