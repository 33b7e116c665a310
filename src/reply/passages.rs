//! Reads a context that is not plain text: documents, or a reply with tool results.

use adjudge_verdict::{Error, Result};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::conversation::Message;
use super::fields::Fields;
use super::transcript::without_files;
use super::view::Turns;
use super::{Form, Reply, Returned};
use crate::text::sentences;
use crate::text::words::listed as is_listed;

const DOCUMENT_TEXT: &str = "pageContent page_content";
const NAMES: &str = "id title source url uri name filename fileName file_name path";
const QUERY: &str = "query q question";
const ONE_EACH: &str = "Pass a list with a text or an { id, text } for each passage, such as \
    matches.map(({ id, metadata }) => ({ id, text: metadata.text })).";

/// What a citation may call a passage.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Source {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub id: Option<String>,
    /// Such as a title or a URL, which the chunks of one document share.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub names: Vec<String>,
}

/// The texts of a context. Each tool result is one.
pub fn read(json: &str, form: Form) -> Result<Vec<String>> {
    Ok(match super::read(json, form)? {
        Returned::Reply(reply) => Vec::from_iter(results(&reply, 0)?.into_iter().map(as_text)),
        given => {
            let documents = listed(given, "For other data, pass JSON.stringify(data).")?;
            Vec::from_iter(documents.into_iter().map(|(text, _)| text))
        }
    })
}

/// As [`read`], where each passage counts on its own: a tool's list of documents is taken apart.
pub fn retrieved(json: &str, form: Form, turns: Turns) -> Result<Vec<(String, Source)>> {
    let reply = match super::read(json, form)? {
        Returned::Reply(reply) => reply,
        given => {
            let passages = listed(given, ONE_EACH)?;
            if let [(only, _)] = &passages[..] {
                require_no_list(only)?;
            }
            return Ok(passages);
        }
    };
    let from = match turns {
        Turns::All => None,
        Turns::Last => reply.turns().pop().map(|turn| turn.steps[0]),
        Turns::Each => {
            return Err(Error::invalid(
                "One question can't be held against each turn's passages. Set `turns` to \"last\" or \"all\".",
            ));
        }
    };
    let mut passages = Vec::new();
    for result in results(&reply, from.unwrap_or_default())? {
        let parsed = (result.as_str()).and_then(|text| serde_json::from_str::<Value>(text).ok());
        let data = parsed.as_ref().unwrap_or(result);
        if let Some(only) = of_document(data).filter(|_| data.is_object()) {
            passages.push(only);
            continue;
        }
        match &lists_in(data)[..] {
            [] => passages.push((as_text(result), Source::default())),
            [items] => {
                passages.extend(items.iter().map(|item| {
                    of_document(item).unwrap_or_else(|| (as_text(item), source_of(item)))
                }))
            }
            _ => {
                return Err(Error::invalid(format!(
                    "The value has a tool result with several lists that may be the passages. {ONE_EACH}"
                )));
            }
        }
    }
    Ok(passages)
}

/// Refuses a list in JSON as the one passage, since any of its items would then stand for all.
pub fn require_no_list(text: &str) -> Result<()> {
    let data = serde_json::from_str(text).unwrap_or(Value::Null);
    match lists_in(&data).iter().any(|items| items.len() > 1) {
        true => Err(Error::invalid(format!(
            "The passages are one text that holds a list in JSON. Parse it first. {ONE_EACH}"
        ))),
        false => Ok(()),
    }
}

fn listed(given: Returned, advice: &str) -> Result<Vec<(String, Source)>> {
    let documents = match given {
        Returned::Text(text) => Some(vec![(text, Source::default())]),
        Returned::Data(Value::Array(items)) => items.iter().map(of_document).collect(),
        Returned::Data(only) => of_document(&only).map(|only| vec![only]),
        Returned::Reply(_) => None,
    };
    documents.ok_or_else(|| {
        Error::invalid(format!(
            "The value must be text, a list of texts, of {{ id, text }} or of documents with \
             `pageContent`, or a reply with tool results. {advice}"
        ))
    })
}

/// The items of `data` if it is a list, or else of each list of documents in it, at any depth.
fn lists_in(data: &Value) -> Vec<Vec<&Value>> {
    let fields = match data {
        Value::Array(_) => return vec![items_of(data)],
        Value::Object(fields) => fields,
        _ => return Vec::new(),
    };
    // A record's own lists, such as the lines of an order, are no documents.
    let are_documents = |items: &Vec<&Value>| {
        let is_known = |item: &&Value| item.is_object() && of_document(item).is_some();
        let is_all = fields.len() == 1 || fields.keys().any(|name| is_listed(QUERY, name));
        !items.is_empty() && items.iter().all(is_known)
            || items.len() > 1
                && (items.iter()).any(|item| has_prose(item) || is_all && item.is_object())
    };
    let lists = fields.values().flat_map(|field| {
        let mut lists = lists_in(field);
        lists.retain(|items| field.is_object() || are_documents(items));
        lists
    });
    lists.collect()
}

/// A store that takes several queries at once gives a list for each.
fn items_of(list: &Value) -> Vec<&Value> {
    match list.as_array().map_or(&[][..], Vec::as_slice) {
        [only @ Value::Array(_)] if !only[1].is_number() => items_of(only),
        items => items.iter().collect(),
    }
}

fn has_prose(value: &Value) -> bool {
    const PROSE_WORDS: usize = 8;
    match value {
        Value::String(text) => {
            sentences::is_finished(text) || text.split_whitespace().count() >= PROSE_WORDS
        }
        Value::Array(items) => items.iter().any(has_prose),
        Value::Object(fields) => fields.values().any(has_prose),
        _ => false,
    }
}

fn of_document(document: &Value) -> Option<(String, Source)> {
    // A search with scores gives pairs.
    let document = if document[1].is_number() {
        &document[0]
    } else {
        document
    };
    // In other data, `text` is one field among several that say something.
    let is_plain = document.has(NAMES) || document.has_only("text content metadata score");
    let text = (document.as_str())
        .or(document.any(DOCUMENT_TEXT).as_str())
        .or(document.any("text content").as_str().filter(|_| is_plain))?;
    Some((text.to_owned(), source_of(document)))
}

fn source_of(document: &Value) -> Source {
    let written = |name: &Value| match name {
        Value::Number(number) => Some(number.to_string()),
        _ => name.as_str().map(str::to_owned),
    };
    let names = (NAMES.split(' ').skip(1).map(|name| &document[name]))
        .chain(NAMES.split(' ').map(|name| &document["metadata"][name]));
    Source {
        id: written(&document["id"]),
        names: names.filter_map(written).collect(),
    }
}

fn results(reply: &Reply, from: usize) -> Result<Vec<&Value>> {
    let mut passages = Vec::new();
    for result in reply.messages.iter().skip(from).flat_map(Message::results) {
        of_result(result, &mut passages);
    }
    match passages.is_empty() {
        true => Err(Error::invalid(
            "The value is a reply with no tool results, and only those count as passages. \
             Pass the whole conversation, or the passages themselves.",
        )),
        false => Ok(passages),
    }
}

fn as_text(result: &Value) -> String {
    match result {
        Value::String(text) => text.clone(),
        _ if result.has(DOCUMENT_TEXT) => as_text(result.any(DOCUMENT_TEXT)),
        data => without_files(data).to_string(),
    }
}

/// Takes off the SDKs' wrappers, so that the judge reads what the tool gave.
fn of_result<'a>(result: &'a Value, passages: &mut Vec<&'a Value>) {
    const WRAPPER: &str = "type text value json content isError structuredContent _meta annotations \
        cache_control citations providerOptions providerData";
    let is_wrapper = |value: &Value| {
        let is_block = match value.kind() {
            "text" | "input_text" | "json" | "content" | "error-text" | "error-json" => true,
            "" => {
                value.keys().count() == 1 && value.has("text json")
                    || value["content"][0].has("type")
            }
            _ => false,
        };
        is_block && value.has_only(WRAPPER)
    };
    match result {
        Value::Null => {}
        Value::Array(items)
            if items
                .iter()
                .any(|item| is_wrapper(item) || item.has(DOCUMENT_TEXT)) =>
        {
            items.iter().for_each(|item| of_result(item, passages));
        }
        _ if is_wrapper(result) => of_result(result.any("text value json content"), passages),
        _ => passages.push(result),
    }
}
