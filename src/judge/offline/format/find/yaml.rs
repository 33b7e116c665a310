//! Parses YAML, for its keys.
//!
//! Nearly any prose is a YAML string and all JSON is YAML, so a document counts only if it is a
//! mapping or a list in block style.

use std::collections::BTreeSet;
use std::ops::Range;

use granit_parser::{Event, Parser, StructureStyle};

/// A mapping or a list that has begun.
#[derive(Default)]
struct Open {
    is_mapping: bool,
    /// A mapping's keys and values come in turn.
    nodes: usize,
    keys: BTreeSet<String>,
}

/// The keys of the outermost mappings, or None if `text` is not such YAML.
pub fn keys(text: &str) -> Option<Vec<Range<usize>>> {
    let (mut open, mut keys, mut has_root) = (Vec::<Open>::new(), Vec::new(), false);
    let mut mappings = 0;
    for next in Parser::new_from_str(text) {
        let (event, span) = next.ok()?;
        let is_key = open
            .last()
            .is_some_and(|it| it.is_mapping && it.nodes % 2 == 0);
        match &event {
            Event::MappingStart { style, .. } | Event::SequenceStart { style, .. } => {
                (!open.is_empty() || *style == StructureStyle::Block).then_some(())?;
                let is_mapping = matches!(event, Event::MappingStart { .. });
                mappings += usize::from(is_mapping);
                open.push(Open {
                    is_mapping,
                    ..Open::default()
                });
                has_root = true;
                continue;
            }
            Event::MappingEnd { .. } | Event::SequenceEnd { .. } => {
                mappings -= usize::from(open.pop()?.is_mapping);
            }
            Event::Scalar { value, .. } if is_key => {
                open.last_mut()?
                    .keys
                    .insert(value.to_string())
                    .then_some(())?;
                if mappings == 1 {
                    keys.push(span.byte_range()?);
                }
            }
            Event::Scalar { value, .. } if open.is_empty() && !value.is_empty() => return None,
            Event::Scalar { .. } | Event::Alias { .. } => {}
            _ => continue,
        }
        if let Some(parent) = open.last_mut() {
            parent.nodes += 1;
        }
    }
    has_root.then_some(keys)
}
