//! The keywords of all drafts, and which one an unknown key was meant to be.

use jsonschema::Draft;

/// Those whose value is a schema or a list of schemas.
pub const APPLYING: &str = "items prefixItems additionalItems unevaluatedItems contains \
    additionalProperties unevaluatedProperties propertyNames allOf anyOf oneOf not if then else";
/// Those whose value gives a schema for each name.
pub const NAMING: &str =
    "properties patternProperties dependentSchemas dependencies $defs definitions";
/// The others that can reject a value.
pub const ASSERTING: &str = "type enum const required dependentRequired pattern format minimum \
    maximum exclusiveMinimum exclusiveMaximum multipleOf minLength maxLength minItems maxItems \
    uniqueItems minContains maxContains minProperties maxProperties $ref $dynamicRef $recursiveRef";
/// Annotations whose value can be anything, even what looks like a schema.
pub const HOLDING_DATA: &str = "default example examples contentSchema";
/// OpenAPI's `nullable` is here because it has been written into `type` by now.
const DESCRIBING: &str = "$schema $id $anchor $dynamicAnchor $recursiveAnchor $vocabulary $comment \
    title description deprecated readOnly writeOnly contentEncoding contentMediaType nullable";

pub const TYPES: &str = "object array string number integer boolean null";

/// What other validators and languages call a keyword or a type, in the form that `plain` gives.
const OTHER_NAMES: &[(&str, &str)] = &[
    (
        "pattern",
        "regex regexp match matches startswith endswith includes",
    ),
    ("enum", "values options choices allowed allowedvalues"),
    ("const", "constant literal equals"),
    ("properties", "props fields shape keys"),
    (
        "additionalProperties",
        "additionalprops additional extraproperties",
    ),
    (
        "required",
        "optional mandatory isrequired requiredproperties requiredfields",
    ),
    ("items", "elements itemtype"),
    ("uniqueItems", "unique distinct"),
    ("multipleOf", "divisibleby"),
    (
        "minimum",
        "min minvalue gte ge formatminimum formatexclusiveminimum",
    ),
    (
        "maximum",
        "max maxvalue lte le formatmaximum formatexclusivemaximum",
    ),
    ("exclusiveMinimum", "gt exclusivemin"),
    ("exclusiveMaximum", "lt exclusivemax"),
    ("minLength", "minlen length nonempty notempty"),
    ("maxLength", "maxlen"),
    ("integer", "int long"),
    ("number", "float double decimal"),
    ("string", "str text"),
    ("boolean", "bool"),
    ("array", "list"),
    ("object", "dict map"),
];

/// Words of their own that happen to lie near a keyword.
const NO_SLIPS: &str = "id note notes cost form";

pub fn lists(list: &str, name: &str) -> bool {
    list.split(' ').any(|listed| listed == name)
}

pub fn is_standard(key: &str) -> bool {
    let all = [APPLYING, NAMING, ASSERTING, HOLDING_DATA, DESCRIBING];
    all.iter().any(|list| lists(list, key))
}

/// Whether `draft` gives `keyword` a meaning.
pub fn is_in(draft: Draft, keyword: &str) -> bool {
    match keyword {
        "const" | "contains" | "propertyNames" => draft >= Draft::Draft6,
        "if" | "then" | "else" => draft >= Draft::Draft7,
        "dependentRequired"
        | "dependentSchemas"
        | "minContains"
        | "maxContains"
        | "unevaluatedItems"
        | "unevaluatedProperties" => draft >= Draft::Draft201909,
        "$recursiveRef" => draft == Draft::Draft201909,
        "prefixItems" | "$dynamicRef" => draft == Draft::Draft202012,
        _ => true,
    }
}

/// The keyword that `key`, which is none, stands for.
pub fn meant_by(key: &str) -> Option<&'static str> {
    if lists(NO_SLIPS, key) {
        return None;
    }
    let all = [ASSERTING, APPLYING, NAMING, "nullable"];
    nearest(key, all.iter().flat_map(|list| list.split(' ')))
}

/// The one of `known` that `name` is a slip for, or another name for.
pub fn nearest(name: &str, known: impl Iterator<Item = &'static str>) -> Option<&'static str> {
    let name = plain(name);
    let scored = known.filter_map(|known| {
        let is_other_name = |&(ours, others)| ours == known && lists(others, &name);
        let edits = match OTHER_NAMES.iter().any(is_other_name) {
            true => 0,
            false => strsim::osa_distance(&name, &plain(known)),
        };
        let allowed = match known.len() {
            0..=2 => 0,
            3..=6 => 1,
            7..=12 => 2,
            _ => 3,
        };
        (edits <= allowed).then_some((edits, known))
    });
    scored
        .min_by_key(|&(edits, _)| edits)
        .map(|(_, known)| known)
}

fn plain(name: &str) -> String {
    let letters = name.chars().filter(|c| c.is_alphanumeric()).take(64);
    letters.map(|c| c.to_ascii_lowercase()).collect()
}
