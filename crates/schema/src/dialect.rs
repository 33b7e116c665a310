//! Decides which draft a schema is in, and rewrites what OpenAPI, Gemini and JavaScript
//! spell differently.

use jsonschema::Draft;
use serde_json::{Map, Value, json};

use crate::keywords::{TYPES, lists};
use crate::pattern;
use crate::places::{Places, at};

const DRAFTS: [(Draft, &str, &str); 5] = [
    (
        Draft::Draft202012,
        "2020-12",
        "https://json-schema.org/draft/2020-12/schema",
    ),
    (
        Draft::Draft201909,
        "2019-09",
        "https://json-schema.org/draft/2019-09/schema",
    ),
    (
        Draft::Draft7,
        "draft-07",
        "http://json-schema.org/draft-07/schema#",
    ),
    (
        Draft::Draft6,
        "draft-06",
        "http://json-schema.org/draft-06/schema#",
    ),
    (
        Draft::Draft4,
        "draft-04",
        "http://json-schema.org/draft-04/schema#",
    ),
];

pub fn standardize(root: &mut Value) -> Result<(), String> {
    // From the inside out, since a pattern may be a step of a pointer.
    for pointer in Places::of(root).pointers.iter().rev() {
        if let Some(Value::Object(schema)) = root.pointer_mut(pointer) {
            standardize_uri(schema).map_err(|problem| at(pointer) + &problem)?;
            standardize_type(schema);
            standardize_counts(schema);
            standardize_patterns(schema);
        }
    }
    Ok(())
}

/// A draft's URI is written with either scheme, and with or without its `#`.
fn standardize_uri(schema: &mut Map<String, Value>) -> Result<(), String> {
    let Some(Value::String(uri)) = schema.get_mut("$schema") else {
        return Ok(());
    };
    let is_latest = uri
        .trim_end_matches('#')
        .ends_with("//json-schema.org/schema");
    match DRAFTS
        .iter()
        .find(|(_, name, _)| uri.contains("//json-schema.org/") && uri.contains(name))
    {
        Some((.., standard)) => *uri = (*standard).to_owned(),
        None if is_latest => drop(schema.remove("$schema")),
        None => {
            let (.., latest) = DRAFTS[0];
            return Err(format!(
                "`$schema` is \"{uri}\", which is no draft from 4 to 2020-12. \
                 Write \"{latest}\", or leave it out."
            ));
        }
    }
    Ok(())
}

fn standardize_type(schema: &mut Map<String, Value>) {
    let is_nullable = schema.get("nullable") == Some(&Value::Bool(true));
    let Some(types) = schema.get_mut("type") else {
        return;
    };
    if let Value::String(name) = types {
        let lower = name.to_ascii_lowercase();
        if lists(TYPES, &lower) && *name == lower.to_ascii_uppercase() {
            *name = lower;
        }
    }
    let null = json!("null");
    match types {
        Value::Array(names) if is_nullable && !names.contains(&null) => names.push(null),
        Value::String(_) if is_nullable && *types != null => *types = json!([types, "null"]),
        _ => {}
    }
}

/// Gemini writes its 64-bit counts as strings.
fn standardize_counts(schema: &mut Map<String, Value>) {
    for name in "minItems maxItems minLength maxLength minProperties maxProperties".split(' ') {
        if let Some(count) = schema.get_mut(name)
            && let Some(Ok(number)) = count.as_str().map(str::parse::<u64>)
        {
            *count = number.into();
        }
    }
}

fn standardize_patterns(schema: &mut Map<String, Value>) {
    if let Some(Value::String(text)) = schema.get_mut("pattern") {
        *text = pattern::standardized(text);
    }
    if let Some(Value::Object(by_pattern)) = schema.get_mut("patternProperties") {
        for (text, inner) in std::mem::take(by_pattern) {
            let mut text = pattern::standardized(&text);
            // Two spellings of one pattern each keep their schema.
            while by_pattern.contains_key(&text) {
                text.push_str("(?:)");
            }
            by_pattern.insert(text, inner);
        }
    }
}

pub fn declared(schema: &Value) -> Option<Draft> {
    let found = DRAFTS.iter().find(|(.., uri)| schema["$schema"] == *uri);
    found.map(|&(draft, ..)| draft)
}

/// The declared one, or else the latest that allows the schema.
pub fn draft_of(root: &Value) -> Draft {
    let allows = |draft: &Draft| match draft {
        Draft::Draft202012 => jsonschema::draft202012::meta::is_valid(root),
        Draft::Draft201909 => jsonschema::draft201909::meta::is_valid(root),
        Draft::Draft7 => jsonschema::draft7::meta::is_valid(root),
        Draft::Draft4 => jsonschema::draft4::meta::is_valid(root),
        _ => false,
    };
    let allowing = || DRAFTS.iter().map(|&(draft, ..)| draft).find(allows);
    declared(root)
        .or_else(allowing)
        .unwrap_or(Draft::Draft202012)
}

pub fn name(draft: Draft) -> &'static str {
    let found = DRAFTS.iter().find(|(listed, ..)| *listed == draft);
    found.map_or("", |&(_, name, _)| name)
}
