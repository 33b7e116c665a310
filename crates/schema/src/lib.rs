//! Reads a user's JSON Schema, and lists where a value breaks it.
//!
//! The `jsonschema` crate validates. The standard has it ignore what it doesn't know, which would
//! turn a slip into a test that cannot fail, so a schema is first searched for slips.

mod constraints;
mod dialect;
mod formats;
mod fuel;
mod issues;
mod json;
mod keywords;
mod mistakes;
mod pattern;
mod places;

use jsonschema::{Draft, PatternOptions, Validator};
use serde_json::Value;

pub use issues::Issue;
use places::Places;

/// The memory that one pattern may compile to, in bytes.
const MAX_PATTERN_SIZE: usize = 32 << 20;
/// Divided by the length of the JSON, since one step back may read all of a string again.
const BACKTRACKING_BUDGET: usize = 200_000_000;
/// The references to follow in search of errors, beyond one for each byte of the JSON.
const LEAST_FUEL: usize = 20_000;

pub struct Schema {
    root: Value,
    draft: Draft,
    /// Absent if a pattern has a lookaround or a backreference, and so needs backtracking.
    linear: Option<Validator>,
}

impl Schema {
    /// `has_validator` says that the schema's own library checks the value too, so the schema
    /// need not say everything.
    pub fn read(text: &str, has_validator: bool) -> Result<Self, String> {
        let mut root = json::parse(text).map_err(|problem| format!("it {problem}."))?;
        dialect::standardize(&mut root)?;
        let (places, draft) = (Places::of(&root), dialect::draft_of(&root));
        mistakes::find(&root, &places, draft, has_validator)?;
        let linear = build(&root, draft, None).ok();
        if linear.is_none() {
            build(&root, draft, Some(1))?;
        }
        if !has_validator {
            constraints::require(&root, &places, draft)?;
        }
        Ok(Self {
            root,
            draft,
            linear,
        })
    }

    /// An error means that it is not known whether `json` matches.
    pub fn issues(&self, json: &str) -> Result<Vec<Issue>, String> {
        let value = json::parse(json).map_err(|problem| format!("the output {problem}."))?;
        let limit = (BACKTRACKING_BUDGET / json.len().max(1)).clamp(200, 1_000_000);
        let backtracking = self.linear.is_none().then_some(limit);
        let is_valid = match &self.linear {
            Some(validator) => validator.is_valid(&value),
            None => build(&self.root, self.draft, backtracking)?.is_valid(&value),
        };
        if is_valid {
            return Ok(Vec::new());
        }
        let metered = fuel::metered(&self.root, self.draft);
        let metered = build(&metered, self.draft, backtracking)?;
        let listed = fuel::spend(LEAST_FUEL + json.len(), || issues::list(&metered, &value));
        match listed.transpose()? {
            Some(issues) if !issues.is_empty() => Ok(issues),
            // Only the list would tell a mismatch from a pattern that gave up.
            _ if backtracking.is_some() => Err(issues::too_much_backtracking("")),
            _ => Ok(vec![issues::unplaced()]),
        }
    }
}

/// With no limit on `backtracking`, patterns run on an engine that never does.
fn build(root: &Value, draft: Draft, backtracking: Option<usize>) -> Result<Validator, String> {
    let options = jsonschema::options().with_draft(draft).offline();
    let options = fuel::add_to(formats::add_to(options));
    let options = match backtracking {
        None => options.with_pattern_options(PatternOptions::regex().size_limit(MAX_PATTERN_SIZE)),
        Some(limit) => {
            let patterns = PatternOptions::fancy_regex().size_limit(MAX_PATTERN_SIZE);
            options.with_pattern_options(patterns.backtrack_limit(limit))
        }
    };
    options
        .build(root)
        .map_err(|error| issues::of_schema(&error))
}
