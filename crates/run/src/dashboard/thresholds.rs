//! A project's thresholds: one for each type of the wire format, and the default where none is set.

use std::collections::BTreeMap;

use serde::Serialize;
use tsify::Tsify;

use super::evaluation::MATCHERS;
use crate::upload::ingest::TYPES;
use adjudge_verdict::{Error, Result, Score};

const DEFAULT: f64 = Score::DEFAULT_THRESHOLD.get();

#[derive(Debug, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct ProjectThreshold {
    /// The assertion type.
    pub name: &'static str,
    pub matcher: &'static str,
    pub value: f64,
    pub default: f64,
    pub is_set: bool,
}

pub fn all(stored: &BTreeMap<String, f64>) -> Vec<ProjectThreshold> {
    let describe = |((_, name), matcher): ((&str, &'static str), &'static str)| ProjectThreshold {
        name,
        matcher,
        value: stored.get(name).copied().unwrap_or(DEFAULT),
        default: DEFAULT,
        is_set: stored.contains_key(name),
    };
    TYPES.into_iter().zip(MATCHERS).map(describe).collect()
}

/// A blank field goes back to the default. One bad field refuses the whole form.
pub fn read_form(fields: &[(String, String)]) -> Result<Vec<(&str, Option<f64>)>> {
    let mut changes = Vec::new();
    for (name, text) in fields {
        let names = TYPES.map(|(_, name)| name);
        if !names.contains(&name.as_str()) {
            let names = names.join(", ");
            return Err(Error::invalid(format!(
                "A threshold must be one of {names}."
            )));
        }
        let value = text
            .trim()
            .parse()
            .ok()
            .filter(|it| (0.0..=1.0).contains(it));
        if value.is_none() && !text.trim().is_empty() {
            let message = format!("The {name} threshold must be a number from 0 to 1, or blank.");
            return Err(Error::invalid(message));
        }
        changes.push((name.as_str(), value));
    }
    Ok(changes)
}
