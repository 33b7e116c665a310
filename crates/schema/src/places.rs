//! Finds the objects within a schema that are schemas themselves, and not data or lists of names.

use serde_json::{Map, Value};
use std::collections::BTreeSet;

use crate::keywords::{APPLYING, NAMING, lists};

pub struct Places {
    /// The JSON Pointer of each, after that of any that holds it.
    pub pointers: BTreeSet<String>,
    /// The pointers that a `$ref` leads to or through, such as OpenAPI's `/components`.
    pub referenced: BTreeSet<String>,
}

impl Places {
    pub fn of(root: &Value) -> Self {
        let (mut pointers, mut referenced) = (BTreeSet::new(), BTreeSet::new());
        let mut pending = vec![(String::new(), root)];
        while let Some((pointer, value)) = pending.pop() {
            let Some(schema) = value.as_object() else {
                continue;
            };
            if !pointers.insert(pointer.clone()) {
                continue;
            }
            for (key, value) in schema {
                let pointer = join(&pointer, key);
                match value {
                    Value::Object(named) if lists(NAMING, key) => {
                        let named = named.iter();
                        pending.extend(named.map(|(name, inner)| (join(&pointer, name), inner)));
                    }
                    Value::Array(listed) if lists(APPLYING, key) => {
                        let listed = listed.iter().enumerate();
                        pending
                            .extend(listed.map(|(at, inner)| (format!("{pointer}/{at}"), inner)));
                    }
                    _ if lists(APPLYING, key) => pending.push((pointer, value)),
                    _ => {}
                }
            }
            if let Some((target, value)) = local_target(root, schema) {
                let through = target.match_indices('/').map(|(end, _)| &target[..end]);
                referenced.extend(through.chain([target]).map(str::to_owned));
                pending.push((target.to_owned(), value));
            }
        }
        Self {
            pointers,
            referenced,
        }
    }

    pub fn within<'a>(
        &'a self,
        root: &'a Value,
    ) -> impl Iterator<Item = (&'a str, &'a Map<String, Value>)> {
        let pointers = self.pointers.iter();
        pointers.filter_map(|pointer| Some((pointer.as_str(), root.pointer(pointer)?.as_object()?)))
    }
}

/// Where the schema's `$ref` leads, if it is a pointer from the root.
pub fn local_target<'a>(
    root: &'a Value,
    schema: &'a Map<String, Value>,
) -> Option<(&'a str, &'a Value)> {
    let pointer = schema.get("$ref")?.as_str()?.strip_prefix('#')?;
    Some((pointer, root.pointer(pointer)?))
}

pub fn join(pointer: &str, key: &str) -> String {
    format!("{pointer}/{}", key.replace('~', "~0").replace('/', "~1"))
}

/// Starts a message about the part of the schema at `pointer`.
pub fn at(pointer: &str) -> String {
    match pointer {
        "" => String::new(),
        _ => format!("at {pointer}, "),
    }
}
