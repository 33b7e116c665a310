//! Sorts tests by one value of their metadata.
//!
//! Tests without the value are a slice too, so the slices leave no test out. A list, such as of
//! tags, puts its test in the slice of each item.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use adjudge_verdict::options::nearest;
use adjudge_verdict::{Error, Result};
use serde_json::Value;

use super::summary::{first, one_line};
use crate::record::Case;

const MAX_LABEL: usize = 60;
const NAMES_SHOWN: usize = 30;

pub struct Slice {
    /// None for the tests without a value.
    pub value: Option<String>,
    /// Their places among the tests given.
    pub members: Vec<usize>,
}

impl Slice {
    pub fn label(&self) -> String {
        (self.value.as_ref()).map_or("(no value)".into(), |value| one_line(value, MAX_LABEL))
    }
}

fn values(case: &Case, name: &str) -> BTreeSet<String> {
    let items = match case.metadata.as_ref().and_then(|it| it.get(name)) {
        Some(Value::Array(items)) => &items[..],
        Some(value) => std::slice::from_ref(value),
        None => &[],
    };
    let texts = items.iter().filter_map(|item| match item {
        Value::Null => None,
        Value::String(text) => Some(text.trim().to_owned()),
        other => Some(other.to_string()),
    });
    texts.filter(|text| !text.is_empty()).collect()
}

/// The largest first.
pub fn split<'a>(cases: impl IntoIterator<Item = (usize, &'a Case)>, name: &str) -> Vec<Slice> {
    let mut slices = BTreeMap::<Option<String>, Vec<usize>>::new();
    for (at, case) in cases {
        let values = values(case, name);
        let none = values.is_empty().then_some(None);
        for value in values.into_iter().map(Some).chain(none) {
            slices.entry(value).or_default().push(at);
        }
    }
    let slices = slices.into_iter();
    let mut slices = Vec::from_iter(slices.map(|(value, members)| Slice { value, members }));
    slices.sort_by_key(|slice| Reverse(slice.members.len()));
    slices
}

/// What the tests can be sliced by. The names that most of them have come first.
pub fn names<'a>(cases: impl IntoIterator<Item = &'a Case>) -> Vec<String> {
    let mut counts = BTreeMap::<&String, usize>::new();
    let fields = cases
        .into_iter()
        .filter_map(|case| case.metadata.as_ref()?.as_object());
    for name in fields.flat_map(|fields| fields.keys()) {
        *counts.entry(name).or_default() += 1;
    }
    let mut counts = Vec::from_iter(counts);
    counts.sort_by_key(|&(_, count)| Reverse(count));
    counts.into_iter().map(|(name, _)| name.clone()).collect()
}

/// The known name that the user means. Letter case counts only where it tells two apart.
pub fn find<'a>(name: &str, known: &'a [String]) -> Result<&'a String> {
    let lower = name.to_lowercase();
    let alike = Vec::from_iter(known.iter().filter(|each| each.to_lowercase() == lower));
    let meant = |each: &&&String| alike.len() == 1 || **each == name;
    if let Some(found) = alike.iter().find(meant) {
        return Ok(found);
    }
    let shown = first(known.iter().map(|each| one_line(each, 40)), NAMES_SHOWN).join(", ");
    let help = match nearest(name, &Vec::from_iter(known.iter().map(String::as_str))) {
        _ if known.is_empty() => "Add a column to its rows, or give it `metadata`.".into(),
        Some(near) => format!(
            "Did you mean \"{}\"? The names are: {shown}.",
            one_line(near, 40)
        ),
        None => format!("The names are: {shown}."),
    };
    let name = one_line(name, 100);
    Err(Error::invalid(format!(
        "--by: no test has \"{name}\". {help}"
    )))
}
