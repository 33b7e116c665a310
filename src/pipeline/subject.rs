//! Puts the text that a check reads in place of each value that the user gave it.

use std::collections::HashMap;

use adjudge_verdict::{Error, Result};
use serde_json::{Map, Value};

use crate::checks::{Nature, Reader};
use crate::reply::view::{Reads, Turns, View, Views};
use crate::reply::{self, Form, Returned, own, passages};

/// The check's fields that hold the JSON of a value, and not a string.
pub type Forms = HashMap<String, Form>;

pub struct Subject {
    pub views: Views,
    /// Whether the text judged is other than the one given.
    pub is_read: bool,
}

/// `is_implicit` says that nobody chose the value: it is whatever an eval returned.
pub fn read(
    output: String,
    forms: &Forms,
    reader: &Reader,
    turns: Option<Turns>,
    is_implicit: bool,
) -> Result<Subject> {
    let (reads, form) = (reader.reads, forms.get("output").copied());
    let returned = match form {
        Some(form) if reads == Reads::Passages => {
            let passages = passages::retrieved(&output, form, turns.unwrap_or(Turns::Last))?;
            return Ok(Subject {
                views: Views::of_passages(passages.into_iter().map(|(text, _)| text)),
                is_read: true,
            });
        }
        Some(form) => reply::read(&output, form)?,
        // Text has no calls, so here a string can only be JSON.
        None if reads == Reads::Calls => {
            reply::read(&output, Form::Value).map_err(|_| own::not_a_reply())?
        }
        None => {
            if reads == Reads::Passages {
                passages::require_no_list(&output)?;
            }
            return Ok(Subject {
                views: Views::of_text(output),
                is_read: false,
            });
        }
    };
    let text = match returned {
        Returned::Reply(reply) => {
            return Ok(Subject {
                views: reply.views(reads, turns)?,
                is_read: true,
            });
        }
        Returned::Data(data) if reads == Reads::Calls => {
            return Ok(Subject {
                views: own::as_calls(&data)?.views(reads, turns)?,
                is_read: true,
            });
        }
        Returned::Text(_) if reads == Reads::Calls => return Err(own::not_a_reply()),
        Returned::Text(text) => Some(text),
        Returned::Data(data) => {
            // Whole objects may be compared with each other.
            let is_one_text = is_implicit && !forms.contains_key("reference");
            of_data(&data, &output, reader, is_one_text)?
        }
    };
    Ok(Subject {
        is_read: text.is_some(),
        views: Views::of_text(text.unwrap_or(output)),
    })
}

/// The text to judge in place of the data's JSON, if there is one.
fn of_data(data: &Value, json: &str, reader: &Reader, is_one_text: bool) -> Result<Option<String>> {
    if matches!(reader.reads, Reads::Data | Reads::Json) {
        return own::require_no_reply_at_top(data).map(|()| None);
    }
    own::require_no_reply(data)?;
    if let Some(text) = own::joined_chunks(data) {
        return Ok(Some(text));
    }
    if reader.reads == Reads::Produced {
        let joined = own::joined_for_pii(data, own::Unseen::Wholly);
        return Ok(joined.map(|text| format!("{json}\n\n{text}")));
    }
    if is_one_text && reader.nature == Nature::Judged {
        own::require_one_subject(data)?;
    }
    Ok(None)
}

/// Reads the arguments that were given as values. Returns those that have changed, for the record.
pub fn read_arguments(
    fields: &mut Map<String, Value>,
    forms: &Forms,
    reads: Reads,
) -> Result<Map<String, Value>> {
    let mut changed = Map::new();
    for (name, &form) in forms.iter().filter(|(name, _)| *name != "output") {
        let given = fields.get(name).unwrap_or(&Value::Null);
        let json = given.as_str().or(given[0].as_str()).unwrap_or_default();
        let named = |error: Error| Error {
            message: format!("Cannot use the `{name}`. {}", error.message),
            ..error
        };
        let read: Option<Value> = match name.as_str() {
            "context" => Some(passages::read(json, form).map_err(named)?.into()),
            "sources" => {
                let passages = passages::retrieved(json, form, Turns::All).map_err(named)?;
                let (texts, sources): (Vec<_>, Vec<_>) = passages.into_iter().unzip();
                fields.insert("context".to_owned(), texts.clone().into());
                changed.insert("context".to_owned(), texts.into());
                serde_json::to_value(sources).ok()
            }
            _ => compared_text(json, form, reads)
                .map_err(named)?
                .map(Value::from),
        };
        if let Some(read) = read {
            fields.insert(name.clone(), read.clone());
            changed.insert(name.clone(), read);
        }
    }
    Ok(changed)
}

fn compared_text(json: &str, form: Form, reads: Reads) -> Result<Option<String>> {
    Ok(match reply::read(json, form)? {
        Returned::Reply(reply) => reply
            .views(reads, None)?
            .each
            .pop()
            .map(|View { text, .. }| text),
        Returned::Text(text) => Some(text),
        Returned::Data(data) if reads == Reads::Data => {
            own::require_no_reply_at_top(&data).map(|()| None)?
        }
        Returned::Data(data) => own::require_no_reply(&data).map(|()| own::joined_chunks(&data))?,
    })
}
