//! Whether a call's arguments are as expected, where any part of them may be a pattern.

use adjudge_verdict::{Error, Result};
use serde_json::Value;

use crate::host::Host;

pub enum Wanted<'a> {
    Equal(&'a Value),
    Fields(Vec<(&'a str, Wanted<'a>)>),
    Items(Vec<Wanted<'a>>),
    /// An index into the host's patterns, and how it is written.
    Pattern(usize, &'a str),
}

impl<'a> Wanted<'a> {
    /// `path` leads to `value` from the list of expected calls, as those in `patterns` do.
    pub fn new(value: &'a Value, path: &mut Vec<String>, patterns: &[Vec<String>]) -> Self {
        let mut inside = |step: String, value: &'a Value| {
            path.push(step);
            let wanted = Self::new(value, path, patterns);
            path.pop();
            wanted
        };
        match value {
            Value::Object(fields) => Self::Fields(
                fields
                    .iter()
                    .map(|(name, field)| (name.as_str(), inside(name.clone(), field)))
                    .collect(),
            ),
            Value::Array(items) => Self::Items(
                items
                    .iter()
                    .enumerate()
                    .map(|(index, item)| inside(index.to_string(), item))
                    .collect(),
            ),
            Value::String(shown) => match patterns.iter().position(|each| each == path) {
                Some(index) => Self::Pattern(index, shown),
                None => Self::Equal(value),
            },
            _ => Self::Equal(value),
        }
    }

    /// `actual` is None for an argument that was left out. With `exact`, no others may be there.
    pub fn holds(&self, actual: Option<&Value>, exact: bool, host: &dyn Host) -> Result<bool> {
        let pairs: Vec<_> = match (self, actual) {
            (Self::Pattern(index, shown), _) => {
                let unusable =
                    |cause| Error::invalid(format!("`{shown}` cannot be used in `args`: {cause}"));
                return host.test_pattern(*index, actual).map_err(unusable);
            }
            (Self::Equal(Value::Number(wanted)), Some(Value::Number(actual))) => {
                return Ok(wanted.as_f64() == actual.as_f64());
            }
            (Self::Equal(wanted), _) => return Ok(Some(*wanted) == actual),
            (Self::Fields(wanted), Some(Value::Object(actual))) => {
                if exact
                    && !actual
                        .keys()
                        .all(|name| wanted.iter().any(|(known, _)| known == name))
                {
                    return Ok(false);
                }
                wanted
                    .iter()
                    .map(|(name, wanted)| (wanted, actual.get(*name)))
                    .collect()
            }
            (Self::Items(wanted), Some(Value::Array(actual))) if wanted.len() == actual.len() => {
                wanted.iter().zip(actual.iter().map(Some)).collect()
            }
            _ => return Ok(false),
        };
        for (wanted, actual) in pairs {
            if !wanted.holds(actual, exact, host)? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// As JSON, but with no quotes round a pattern.
    pub fn written(&self) -> String {
        let joined = |parts: Vec<String>| parts.join(",");
        match self {
            Self::Equal(value) => value.to_string(),
            Self::Pattern(_, shown) => (*shown).to_owned(),
            Self::Items(items) => {
                format!("[{}]", joined(items.iter().map(Self::written).collect()))
            }
            Self::Fields(fields) => {
                let field = |(name, wanted): &(&str, Self)| {
                    format!("{}:{}", Value::from(*name), wanted.written())
                };
                format!("{{{}}}", joined(fields.iter().map(field).collect()))
            }
        }
    }
}
