//! Finds what the author of a schema meant as a rule, and a validator would pass over.

use jsonschema::Draft;
use serde_json::{Map, Value};

use crate::keywords::{self, APPLYING, ASSERTING, HOLDING_DATA, NAMING, TYPES, lists};
use crate::places::{Places, at, join};
use crate::{dialect, formats};

const IF_ANNOTATION: &str = "If it is only an annotation, start its name with `x-`.";

type Object = Map<String, Value>;

pub fn find(
    root: &Value,
    places: &Places,
    draft: Draft,
    has_validator: bool,
) -> Result<(), String> {
    for (pointer, schema) in places.within(root) {
        let draft = draft_at(root, pointer).unwrap_or(draft);
        let mut keys = schema.iter().filter(|(key, _)| {
            keywords::is_standard(key) || !places.referenced.contains(&join(pointer, key))
        });
        let mistake = keys.find_map(|(key, value)| {
            misplaced(key, value)
                .or_else(|| misspelt(key))
                .or_else(|| of_another_draft(key, schema, draft))
                .or_else(|| of_another_type(key, schema))
                .or_else(|| in_value(key, value, schema, has_validator))
        });
        if let Some(mistake) = mistake {
            return Err(at(pointer) + &mistake);
        }
    }
    Ok(())
}

/// The draft that the nearest schema around `pointer` declares.
fn draft_at(root: &Value, pointer: &str) -> Option<Draft> {
    let around = pointer.rmatch_indices('/').map(|(end, _)| &pointer[..end]);
    let mut outward = [pointer].into_iter().chain(around);
    outward.find_map(|pointer| dialect::declared(root.pointer(pointer)?))
}

/// A property's schema that stands beside `properties`, and not in it.
fn misplaced(key: &str, value: &Value) -> Option<String> {
    let takes_a_schema = [APPLYING, NAMING, HOLDING_DATA, "const"];
    if takes_a_schema.iter().any(|list| lists(list, key)) || key.starts_with("x-") {
        return None;
    }
    let is_type = |value: &Value| value.as_str().is_some_and(|name| lists(TYPES, name));
    let is_schema = match value {
        Value::Object(fields) => {
            let telling = "$ref enum const anyOf oneOf allOf properties";
            is_type(&value["type"])
                || is_type(&value["type"][0])
                || fields.keys().any(|key| lists(telling, key))
        }
        // Unless it is such as `tsType`.
        _ => is_type(value) && !keywords::is_standard(key) && !key.ends_with("Type"),
    };
    if !is_schema {
        return None;
    }
    // A misspelt `items` holds a schema too.
    let meant = keywords::meant_by(key).filter(|&meant| match value {
        Value::Object(_) => lists(APPLYING, meant) || lists(NAMING, meant),
        _ => meant == "type",
    });
    meant.is_none().then(|| {
        format!(
            "`{key}` looks like a property, and nothing checks it there. \
             Write {{ type: \"object\", properties: {{ {key}: {{ … }} }}, required: [\"{key}\"] }}."
        )
    })
}

fn misspelt(key: &str) -> Option<String> {
    if keywords::is_standard(key) || key.starts_with("x-") {
        return None;
    }
    let bound = key.strip_prefix("min").or(key.strip_prefix("max"));
    let is_bound = bound.is_some_and(|rest| rest.starts_with(|c: char| !c.is_lowercase()));
    let advice = match keywords::meant_by(key) {
        Some(meant) => format!("Did you mean `{meant}`?"),
        None if is_bound => {
            let bounds = ASSERTING
                .split(' ')
                .filter(|name| name.starts_with(&key[..3]));
            format!("Use one of: {}.", bounds.collect::<Vec<_>>().join(", "))
        }
        None => return None,
    };
    Some(format!(
        "`{key}` is not a keyword. {advice} {IF_ANNOTATION}"
    ))
}

fn of_another_draft(key: &str, schema: &Object, draft: Draft) -> Option<String> {
    if key == "additionalItems" && schema.contains_key("prefixItems") {
        return Some("`additionalItems` means nothing beside `prefixItems`. Use `items`.".into());
    }
    (!keywords::is_in(draft, key)).then(|| {
        let name = dialect::name(draft);
        let other = if key == "$recursiveRef" {
            "2019-09"
        } else {
            "2020-12"
        };
        format!(
            "`{key}` means nothing in {name}, which this schema is read as. \
             Set `$schema` to \"https://json-schema.org/draft/{other}/schema\"."
        )
    })
}

/// A keyword is passed over for any type but its own.
fn of_another_type(key: &str, schema: &Object) -> Option<String> {
    const OWN: [(&str, &str); 4] = [
        ("string", "minLength maxLength pattern"),
        (
            "number integer",
            "minimum maximum exclusiveMinimum exclusiveMaximum multipleOf",
        ),
        (
            "array",
            "minItems maxItems uniqueItems items prefixItems contains",
        ),
        ("object", "minProperties maxProperties properties required"),
    ];
    let (types, _) = OWN.iter().find(|(_, keywords)| lists(keywords, key))?;
    let declared = schema.get("type")?.as_str()?;
    let (_, fitting) = OWN.iter().find(|(types, _)| lists(types, declared))?;
    // Generators write these on every type.
    let is_idle = schema[key] == false
        || schema[key].as_array().is_some_and(Vec::is_empty)
        || schema[key].as_object().is_some_and(Object::is_empty)
        || schema[key] == true;
    (!lists(types, declared) && !is_idle).then(|| {
        format!(
            "`{key}` checks nothing of the type \"{declared}\", whose keywords include: {}.",
            fitting.replace(' ', ", ")
        )
    })
}

fn in_value(key: &str, value: &Value, schema: &Object, has_validator: bool) -> Option<String> {
    match (key, value) {
        ("type", Value::String(name)) => unknown_type(name),
        ("type", Value::Array(names)) => names.iter().find_map(|name| unknown_type(name.as_str()?)),
        ("format", Value::String(format)) => {
            let is_covered = schema
                .keys()
                .any(|key| lists("pattern allOf enum const", key));
            formats::mistake(format, has_validator || is_covered)
        }
        ("required", Value::Bool(_)) => Some(
            "`required` is a list of names, beside `properties`. Write required: [\"name\"] there."
                .into(),
        ),
        ("properties", Value::Object(properties)) => {
            let (name, _) = properties
                .iter()
                .find(|&(name, value)| match name.as_str() {
                    "additionalProperties" | "unevaluatedProperties" => *value == false,
                    "required" => value.is_array(),
                    _ => false,
                })?;
            Some(format!(
                "`{name}` is inside `properties`. Put it beside `properties`."
            ))
        }
        _ => None,
    }
}

fn unknown_type(name: &str) -> Option<String> {
    if lists(TYPES, name) {
        return None;
    }
    Some(match keywords::nearest(name, TYPES.split(' ')) {
        Some(meant) => format!("\"{name}\" is not a type. Did you mean \"{meant}\"?"),
        None => format!(
            "\"{name}\" is not a type. Use one of: {}.",
            TYPES.replace(' ', ", ")
        ),
    })
}
