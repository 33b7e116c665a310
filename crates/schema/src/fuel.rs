//! Bounds the work of saying where a value breaks a schema.
//!
//! Deciding takes linear time, since the validator remembers what each reference gave. Listing
//! errors doesn't: it goes down every branch of every union, which is exponential in a recursive
//! schema. So errors are listed from a copy in which each reference is followed only on fuel.

use jsonschema::{Draft, Keyword, ValidationError, ValidationOptions};
use serde_json::{Map, Value, json};
use std::cell::Cell;

use crate::keywords::{ASSERTING, lists};
use crate::places::Places;

const KEYWORD: &str = "adjudgeFuel";

thread_local! {
    static FUEL: Cell<usize> = const { Cell::new(0) };
}

pub fn metered(root: &Value, draft: Draft) -> Value {
    let mut copy = root.clone();
    // The drafts before 7 have no `if`.
    if draft >= Draft::Draft7 {
        for pointer in &Places::of(root).pointers {
            if let Some(Value::Object(schema)) = copy.pointer_mut(pointer) {
                meter(schema, draft);
            }
        }
    }
    copy
}

fn meter(schema: &mut Map<String, Value>, draft: Draft) {
    for keyword in ["$ref", "$dynamicRef", "$recursiveRef"] {
        let Some(target) = schema.remove(keyword) else {
            continue;
        };
        if draft == Draft::Draft7 {
            // It ignores what stands beside a reference.
            schema.retain(|key, _| key != "$id" && !lists(ASSERTING, key));
        }
        if let Value::Array(all) = schema.entry("allOf").or_insert(json!([])) {
            all.push(json!({ "if": { KEYWORD: true }, "then": { keyword: target } }));
        }
    }
}

pub fn add_to(options: ValidationOptions<'static>) -> ValidationOptions<'static> {
    options.with_keyword(KEYWORD, |_, _, _| Ok(Box::new(Meter)))
}

/// Gives nothing if the fuel ran out, since references went unchecked from then on.
pub fn spend<T>(fuel: usize, work: impl FnOnce() -> T) -> Option<T> {
    FUEL.set(fuel);
    let result = work();
    (FUEL.get() > 0).then_some(result)
}

struct Meter;

impl<'i> Keyword<'i> for Meter {
    fn validate(&self, instance: &'i Value) -> Result<(), ValidationError<'i>> {
        match self.is_valid(instance) {
            true => Ok(()),
            false => Err(ValidationError::custom("out of fuel")),
        }
    }

    fn is_valid(&self, _: &'i Value) -> bool {
        FUEL.replace(FUEL.get().saturating_sub(1)) > 0
    }
}
