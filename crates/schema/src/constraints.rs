//! Refuses a schema that has keys and yet accepts every value. When in doubt, it refuses nothing.

use jsonschema::Draft;
use serde_json::{Map, Value};

use crate::formats;
use crate::keywords::{ASSERTING, lists};
use crate::places::{Places, local_target};

/// References can loop and multiply, and a schema with this many is no slip.
const MAX_REFERENCES: usize = 32;

pub fn require(root: &Value, places: &Places, draft: Draft) -> Result<(), String> {
    let Some(keys) = root.as_object().filter(|keys| !keys.is_empty()) else {
        return Ok(());
    };
    let mut inner = places.within(root).skip(1);
    let mut search = Search {
        root,
        draft,
        has_one_base: !inner.any(|(_, schema)| schema.keys().any(|key| lists("$id id", key))),
        followed: 0,
        following: Vec::new(),
    };
    if search.constrains(root) {
        return Ok(());
    }
    let shown: Vec<&str> = keys.keys().take(8).map(String::as_str).collect();
    Err(format!(
        "it has keys ({}) but accepts every value. Say what must hold, as in \
         {{ type: \"object\", properties: {{ id: {{ type: \"number\" }} }}, required: [\"id\"] }}. \
         To accept any JSON, pass `true`.",
        shown.join(", ")
    ))
}

struct Search<'a> {
    root: &'a Value,
    draft: Draft,
    /// Whether every `#` means the root.
    has_one_base: bool,
    followed: usize,
    following: Vec<&'a str>,
}

impl<'a> Search<'a> {
    /// Of a list, whether any of it does. A string is the name of a required property.
    fn constrains(&mut self, value: &'a Value) -> bool {
        match value {
            Value::Bool(accepts) => !accepts,
            Value::Array(all) => all.iter().any(|value| self.constrains(value)),
            Value::Object(schema) if self.draft <= Draft::Draft7 && schema.contains_key("$ref") => {
                self.reference_constrains(schema)
            }
            Value::Object(schema) => {
                let mut keywords = schema.iter();
                keywords.any(|(key, value)| self.keyword_constrains(key, value, schema))
            }
            _ => true,
        }
    }

    fn keyword_constrains(
        &mut self,
        key: &str,
        value: &'a Value,
        schema: &'a Map<String, Value>,
    ) -> bool {
        let listed = value.as_array().map_or(&[][..], Vec::as_slice);
        match key {
            "properties" | "patternProperties" | "dependencies" | "dependentSchemas"
            | "dependentRequired" => {
                let mut named = value.as_object().into_iter().flat_map(Map::values);
                named.any(|value| self.constrains(value))
            }
            "required"
            | "allOf"
            | "items"
            | "prefixItems"
            | "unevaluatedItems"
            | "additionalProperties"
            | "unevaluatedProperties"
            | "propertyNames" => self.constrains(value),
            "additionalItems" => {
                schema.get("items").is_some_and(Value::is_array) && self.constrains(value)
            }
            "then" | "else" => schema.contains_key("if") && self.constrains(value),
            "anyOf" => listed.iter().all(|value| self.constrains(value)),
            "oneOf" => listed.len() > 1 || self.constrains(value),
            "not" | "uniqueItems" => *value != false,
            "contains" => true,
            "minContains" | "maxContains" => false,
            "minLength" | "minItems" | "minProperties" => *value != 0,
            "pattern" => *value != "",
            "format" => value.as_str().is_some_and(formats::is_checked),
            "contentEncoding" | "contentMediaType" => self.draft == Draft::Draft7,
            "$ref" => self.reference_constrains(schema),
            _ => lists(ASSERTING, key),
        }
    }

    fn reference_constrains(&mut self, schema: &'a Map<String, Value>) -> bool {
        self.followed += 1;
        let can_follow = self.has_one_base && self.followed <= MAX_REFERENCES;
        let Some((pointer, target)) = local_target(self.root, schema).filter(|_| can_follow) else {
            return true;
        };
        if self.following.contains(&pointer) {
            return false;
        }
        self.following.push(pointer);
        let constrains = self.constrains(target);
        self.following.pop();
        constrains
    }
}
