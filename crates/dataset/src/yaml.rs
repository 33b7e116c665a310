//! Reads YAML 1.2 into rows, each with its line.
//!
//! What would lose its meaning as a number or a boolean, such as `007` or `no`, stays text.

use std::collections::BTreeMap;

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};
use serde_saphyr::{Spanned, UserMessageFormatter};

use crate::Fault;

const MAX_SAFE_INTEGER: f64 = 9_007_199_254_740_991.0;
/// Aliases count each time, so a small file cannot grow without end.
const MAX_NODES: usize = 5_000_000;

#[derive(Debug, Serialize)]
pub struct Row {
    line: u64,
    row: Map<String, Value>,
}

type Item = Spanned<Value>;

pub fn read(text: &str) -> Result<Vec<Row>, Fault> {
    let documents: Vec<Item> = parse(text)?;
    // The shape is known only now, and a line comes only with a value that was asked for by type.
    let items = match &documents[..] {
        [only] => match &only.value {
            Value::Array(_) => parse::<Vec<Item>>(text)?.into_iter().flatten().collect(),
            Value::Object(fields) if fields.len() == 1 && fields.values().all(Value::is_array) => {
                let lists = parse::<BTreeMap<String, Vec<Item>>>(text)?.into_iter();
                lists.flat_map(BTreeMap::into_values).flatten().collect()
            }
            _ => {
                let problem =
                    "the file must be a list of rows, or have one field that is such a list";
                return Err(Fault::at(only.referenced.line(), problem));
            }
        },
        _ => documents,
    };
    items.into_iter().map(row).collect()
}

fn parse<T: DeserializeOwned>(text: &str) -> Result<Vec<T>, Fault> {
    let options = serde_saphyr::options! {
        strict_booleans: true,
        leading_zero_numbers_as_strings: true,
        allow_numeric_underscores: false,
        reject_unsupported_tags: true,
        with_snippet: false,
        budget: serde_saphyr::budget! {
            max_nodes: MAX_NODES,
            max_events: 2 * MAX_NODES,
            max_documents: MAX_NODES,
            max_aliases: MAX_NODES,
            max_merge_keys: MAX_NODES,
            max_total_scalar_bytes: 200_000_000,
            enforce_alias_anchor_ratio: false,
        },
    };
    serde_saphyr::from_multiple_with_options(text, options).map_err(|error| Fault {
        line: error.location().map(|place| place.line()),
        problem: format!(
            "invalid YAML: {}. If that is text, put it in quotes",
            error.render_with_formatter(&UserMessageFormatter)
        ),
    })
}

fn row(item: Item) -> Result<Row, Fault> {
    let (line, mut value) = (item.referenced.line(), item.value);
    keep_digits(&mut value);
    match value {
        Value::Object(row) => Ok(Row { line, row }),
        _ => Err(Fault::at(
            line,
            "a row must have named fields, as in `- input: Hello`",
        )),
    }
}

/// As a number in JavaScript, a long id would lose its last digits. The parser has limited the depth.
fn keep_digits(value: &mut Value) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(keep_digits),
        Value::Object(fields) => fields.values_mut().for_each(keep_digits),
        Value::Number(number)
            if !number.is_f64()
                && number
                    .as_f64()
                    .is_some_and(|it| it.abs() > MAX_SAFE_INTEGER) =>
        {
            *value = number.to_string().into();
        }
        _ => {}
    }
}
