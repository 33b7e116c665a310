//! What a JSON value is to be, and how a value falls short of that.

use std::collections::BTreeSet;

use serde_json::Value;

use super::apply::is_in_case;
use super::find;
use super::rule::{Bounds, Kind, Layout, Thing};

/// More would only repeat a fault for each element of a long array.
const MAX_FAULTS: usize = 5;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Shape {
    /// A type of `lists/json.txt`, or empty for any.
    pub kind: &'static str,
    pub is_nullable: bool,
    pub is_filled: bool,
    pub is_unique: bool,
    /// On a number's value, and on the length of anything else.
    pub bounds: Option<Bounds>,
    /// What it may be, if that is limited.
    pub values: Vec<String>,
    pub element: Option<Box<Shape>>,
    pub fields: Vec<Field>,
    /// Whether other fields are ruled out.
    pub is_closed: bool,
    /// The case of every key, however deep.
    pub case: Option<&'static str>,
    /// The case of a string.
    pub text_case: Option<&'static str>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Field {
    pub name: String,
    pub is_optional: bool,
    pub shape: Shape,
}

impl Shape {
    pub fn of(kind: &'static str) -> Self {
        Self {
            kind,
            ..Self::default()
        }
    }

    pub fn array_of(element: Self) -> Self {
        Self {
            element: Some(Box::new(element)),
            ..Self::of("array")
        }
    }

    pub fn element(&mut self) -> &mut Self {
        self.element.get_or_insert_default()
    }

    /// The object that fields belong to: this one, or an array's element.
    pub fn record(&mut self) -> Option<&mut Self> {
        match self.kind {
            "array" => self.element().record(),
            "" | "object" => {
                self.kind = "object";
                Some(self)
            }
            _ => None,
        }
    }

    /// A name such as "user.id" is a path. A field that is named twice must meet both.
    pub fn add(&mut self, mut field: Field) {
        if let Some((outer, inner)) = field.name.split_once('.') {
            let (name, mut shape) = (outer.to_owned(), Self::of("object"));
            shape.add(Field {
                name: inner.to_owned(),
                ..field
            });
            field = Field {
                name,
                is_optional: false,
                shape,
            };
        }
        for earlier in self
            .fields
            .iter_mut()
            .filter(|earlier| earlier.name == field.name)
        {
            earlier.is_optional |= field.is_optional;
            field.is_optional = earlier.is_optional;
        }
        self.fields.push(field);
    }

    pub fn faults(&self, value: &Value) -> Vec<String> {
        let mut faults = Vec::new();
        self.check(value, "", &mut faults);
        faults.truncate(MAX_FAULTS);
        faults
    }

    fn check(&self, value: &Value, path: &str, faults: &mut Vec<String>) {
        if faults.len() >= MAX_FAULTS || (self.is_nullable && value.is_null()) {
            return;
        }
        let name = if path.is_empty() {
            "The JSON".to_owned()
        } else {
            format!("`{path}`")
        };
        let (kind, size) = match value {
            Value::Null => ("null", 0.0),
            Value::Bool(_) => ("boolean", 1.0),
            Value::Number(n) => ("number", n.as_f64().unwrap_or_default()),
            Value::String(text) => ("string", text.trim().chars().count() as f64),
            Value::Array(items) => ("array", items.len() as f64),
            Value::Object(fields) => ("object", fields.len() as f64),
        };
        let is_all = |kind: Kind| {
            value.as_str().is_some_and(|text| {
                find::all(&Thing::Of(kind), text, &Layout::default())
                    .first()
                    .is_some_and(|found| found.outer == (0..text.len()))
            })
        };
        let fits = match self.kind {
            "" => true,
            "integer" => kind == "number" && size.fract() == 0.0,
            "date" => is_all(Kind::Date),
            "email" => is_all(Kind::Email),
            "url" => is_all(Kind::Link),
            wanted => wanted == kind,
        };
        if !fits {
            return faults.push(format!("{name} is of type {kind}, not {}.", self.kind));
        }
        if self.is_filled && size == 0.0 && kind != "number" {
            faults.push(format!("{name} is empty."));
        }
        if self.bounds.is_some_and(|bounds| !bounds.contains(size)) {
            let verb = if kind == "number" {
                "is"
            } else {
                "has a length of"
            };
            faults.push(format!("{name} {verb} {size}."));
        }
        if !self.values.is_empty()
            && !self.values.contains(
                &value
                    .as_str()
                    .map_or_else(|| value.to_string(), str::to_owned),
            )
        {
            faults.push(format!(
                "{name} is {value}, not {}.",
                self.values.join(" or ")
            ));
        }
        if let (Some(case), Some(text)) = (self.text_case, value.as_str())
            && !is_in_case(case, text)
        {
            faults.push(format!("{name} is not in {case} case."));
        }
        if let Some(case) = self.case
            && let Some(key) = key_out_of_case(value, case)
        {
            faults.push(format!("`{key}` is not in {case} case."));
        }
        if let Some(items) = value.as_array().filter(|_| self.is_unique)
            && BTreeSet::from_iter(items.iter().map(Value::to_string)).len() < items.len()
        {
            faults.push(format!("{name} has an element twice."));
        }
        if let (Some(element), Value::Array(items)) = (&self.element, value) {
            for (at, item) in items.iter().enumerate() {
                element.check(item, &format!("{path}[{at}]"), faults);
            }
        }
        let Value::Object(fields) = value else { return };
        let path_of = |key: &str| {
            if path.is_empty() {
                key.to_owned()
            } else {
                format!("{path}.{key}")
            }
        };
        for field in &self.fields {
            match fields.get(&field.name) {
                Some(value) => field.shape.check(value, &path_of(&field.name), faults),
                None if field.is_optional => {}
                None => faults.push(format!("`{}` is missing.", path_of(&field.name))),
            }
        }
        let is_extra =
            |key: &&String| self.is_closed && self.fields.iter().all(|field| field.name != **key);
        faults.extend(
            fields
                .keys()
                .filter(is_extra)
                .take(MAX_FAULTS)
                .map(|key| format!("`{}` is not one of the fields.", path_of(key))),
        );
    }
}

fn key_out_of_case<'v>(value: &'v Value, case: &str) -> Option<&'v String> {
    match value {
        Value::Array(items) => items.iter().find_map(|item| key_out_of_case(item, case)),
        Value::Object(fields) => fields.iter().find_map(|(key, inner)| {
            if is_in_case(case, key) {
                key_out_of_case(inner, case)
            } else {
                Some(key)
            }
        }),
        _ => None,
    }
}
