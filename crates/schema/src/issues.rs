//! Words the validator's errors. No message quotes the value, which may be long or private.

use jsonschema::error::{TypeKind, ValidationErrorKind as Kind};
use jsonschema::{ReferencingError, ValidationError, Validator};
use serde::Serialize;
use serde_json::Value;

use crate::places::at;

/// As many as a verdict shows.
const MAX_ISSUES: usize = 100;

#[derive(Serialize)]
pub struct Issue {
    path: Vec<String>,
    message: String,
}

pub fn list(validator: &Validator, value: &Value) -> Result<Vec<Issue>, String> {
    let mut issues = Vec::new();
    for error in validator.iter_errors(value) {
        add(&error, &mut issues)?;
    }
    Ok(issues)
}

pub fn unplaced() -> Issue {
    Issue {
        path: Vec::new(),
        message: "does not match, too deep within alternatives to say where".into(),
    }
}

pub fn too_much_backtracking(pointer: &str) -> String {
    format!(
        "{}a pattern backtracks too much on this output. \
         Rewrite the patterns without lookarounds and backreferences.",
        at(pointer)
    )
}

/// Why no validator could be built.
pub fn of_schema(error: &ValidationError) -> String {
    let place = at(error.instance_path().as_str());
    match error.kind() {
        Kind::Referencing(ReferencingError::Unretrievable { uri, .. }) => format!(
            "a `$ref` leads to {uri}, and nothing is fetched. \
             Put that schema in `$defs`, with that `$id`."
        ),
        Kind::Referencing(problem) => format!("a reference cannot be followed: {problem}."),
        Kind::Format { format } if format == "regex" => format!(
            "{place}{} is not a regular expression, or repeats too much to be compiled.",
            error.instance()
        ),
        _ => format!("{place}{error}."),
    }
}

fn add(error: &ValidationError, issues: &mut Vec<Issue>) -> Result<(), String> {
    let mut push = |name: Option<&str>, message: String| {
        if issues.len() < MAX_ISSUES {
            let steps = error.instance_path().as_str().split('/').skip(1);
            let steps = steps.map(|step| step.replace("~1", "/").replace("~0", "~"));
            let path = steps.chain(name.map(str::to_owned)).collect();
            issues.push(Issue { path, message });
        }
    };
    match error.kind() {
        Kind::BacktrackLimitExceeded { .. } => {
            return Err(too_much_backtracking(error.schema_path().as_str()));
        }
        Kind::Required { property } => push(property.as_str(), "is required".into()),
        Kind::AdditionalProperties { unexpected } | Kind::UnevaluatedProperties { unexpected } => {
            for name in unexpected {
                push(
                    Some(name),
                    "is not a property that the schema allows".into(),
                );
            }
        }
        Kind::PropertyNames { error } => {
            push(
                error.instance().as_str(),
                format!("its name {}", wording(error)),
            );
        }
        Kind::AnyOf { context } | Kind::OneOfNotValid { context } => {
            let fits = |branch: &&Vec<_>| !branch.iter().any(|inner| rules_out(inner, error));
            match context.iter().filter(fits).collect::<Vec<_>>()[..] {
                [only] if !only.is_empty() => {
                    return only.iter().try_for_each(|inner| add(inner, issues));
                }
                _ => push(None, alternatives(error, context)),
            }
        }
        _ => push(None, wording(error)),
    }
    Ok(())
}

/// Whether `inner` shows that its branch of `union` is for another kind of value: one of another
/// type, or with another tag. The errors of the one branch that is left say the most.
fn rules_out(inner: &ValidationError, union: &ValidationError) -> bool {
    let depth = below(inner, union).matches('/').count();
    match inner.kind() {
        Kind::Type { .. } => depth == 0,
        Kind::Constant { .. } => depth <= 1,
        Kind::Enum { options } => {
            depth <= 1 && options.as_array().is_some_and(|all| all.len() == 1)
        }
        _ => false,
    }
}

fn below<'a>(inner: &'a ValidationError, outer: &ValidationError) -> &'a str {
    let (inner, outer) = (inner.instance_path(), outer.instance_path());
    inner
        .as_str()
        .strip_prefix(outer.as_str())
        .unwrap_or_default()
}

fn alternatives(union: &ValidationError, branches: &[Vec<ValidationError>]) -> String {
    let firsts = branches.iter().filter_map(|branch| branch.first()).take(8);
    let each = firsts.map(|inner| format!("{} {}", below(inner, union), wording(inner)));
    let each: Vec<String> = each.map(|text| text.trim_start().to_owned()).collect();
    format!("{}: {}", wording(union), each.join(", or "))
}

fn wording(error: &ValidationError) -> String {
    match error.kind() {
        Kind::Type { kind } => {
            let names: Vec<String> = match kind {
                TypeKind::Single(only) => vec![only.to_string()],
                TypeKind::Multiple(all) => all.iter().map(|one| one.to_string()).collect(),
            };
            format!("must be {}", names.join(" or "))
        }
        Kind::Required { property } => format!("must have {property}"),
        Kind::Constant { expected_value } => format!("must be {expected_value}"),
        Kind::Enum { options } => format!("must be one of {options}"),
        Kind::Format { format } => format!("must have the format \"{format}\""),
        Kind::Pattern { pattern } => format!("must match the pattern {pattern}"),
        Kind::Minimum { limit } => format!("must be >= {limit}"),
        Kind::Maximum { limit } => format!("must be <= {limit}"),
        Kind::ExclusiveMinimum { limit } => format!("must be > {limit}"),
        Kind::ExclusiveMaximum { limit } => format!("must be < {limit}"),
        Kind::MultipleOf { multiple_of } => format!("must be a multiple of {multiple_of}"),
        Kind::UniqueItems => "must have no item twice".into(),
        Kind::FalseSchema => "is not allowed".into(),
        Kind::AnyOf { .. } | Kind::OneOfNotValid { .. } => "fits none of the alternatives".into(),
        Kind::OneOfMultipleValid { .. } => "must fit only one of the alternatives".into(),
        _ => error.masked_with("").to_string().trim_start().to_owned(),
    }
}
