//! Looks into JSON whose shape is not yet known.

use serde_json::Value;

use super::{Read, Unread, broken};
use crate::reply::misread;
use crate::text::words::listed;

pub trait Fields {
    /// The field's string, or "" if it is none.
    fn text(&self, name: &str) -> &str;
    /// The field's items, or none if it is no list.
    fn list(&self, name: &str) -> &[Value];
    /// The first of the space-separated `names` that is not null.
    fn any(&self, names: &str) -> &Value;
    fn keys(&self) -> impl Iterator<Item = &str>;

    fn kind(&self) -> &str {
        self.text("type")
    }

    fn has(&self, names: &str) -> bool {
        !self.any(names).is_null()
    }

    fn has_only(&self, names: &str) -> bool {
        self.keys().all(|name| listed(names, name))
    }

    /// As [`Fields::any`], for an id or a name.
    fn label(&self, names: &str) -> &str {
        self.any(names).as_str().unwrap_or_default()
    }

    /// A string that must be there.
    fn required(&self, names: &str) -> Read<&str> {
        let name = names.split(' ').next().unwrap_or_default();
        (self.any(names).as_str())
            .ok_or_else(|| misread(&format!("a part of it has no `{name}` string")))
    }

    /// A list that may be left out, and may be nothing else.
    fn optional_list(&self, names: &str) -> Read<&[Value]> {
        let name = names.split(' ').next().unwrap_or_default();
        match self.any(names) {
            Value::Null => Ok(&[]),
            Value::Array(items) => Ok(items),
            _ => Err(misread(&format!("its `{name}` is not a list"))),
        }
    }
}

impl Fields for Value {
    fn text(&self, name: &str) -> &str {
        self[name].as_str().unwrap_or_default()
    }

    fn list(&self, name: &str) -> &[Value] {
        self[name].as_array().map_or(&[], Vec::as_slice)
    }

    fn any(&self, names: &str) -> &Value {
        let mut fields = names.split(' ').map(|name| &self[name]);
        fields
            .find(|field| !field.is_null())
            .unwrap_or(&Value::Null)
    }

    fn keys(&self) -> impl Iterator<Item = &str> {
        let fields = self.as_object().into_iter().flatten();
        fields.map(|(name, _)| name.as_str())
    }
}

/// Names a part by its type or fields, never by its content, which may be private.
pub fn unknown(part: &Value) -> Unread {
    const SHOWN: usize = 6;
    let names: Vec<_> = part.keys().take(SHOWN).collect();
    let described = match (part.kind(), part.text("role")) {
        ("" | "message", role) if !role.is_empty() => format!("the role `{role:.40}`"),
        ("", _) if names.is_empty() => "no fields".to_owned(),
        ("", _) => format!("the fields `{:.200}`", names.join("`, `")),
        (kind, _) => format!("the type `{kind:.60}`"),
    };
    misread(&format!(
        "adjudge does not know a part of it, which has {described}"
    ))
}

/// A reply that reports its own failure holds no answer to judge.
pub fn failed(error: &Value) -> Unread {
    let cause = error.as_str().unwrap_or(error.label("message errorText"));
    broken(&format!(
        "ended in an error ({:.300})",
        if cause.is_empty() {
            "no cause given"
        } else {
            cause
        }
    ))
}
