//! Reads a context that is not plain text: documents, or a reply with tool results.

use adjudge_verdict::{Error, Result};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::conversation::Message;
use super::fields::Fields;
use super::transcript::without_files;
use super::view::Turns;
use super::{Form, Reply, Returned};

const DOCUMENT_TEXT: &str = "pageContent page_content";
const NAMES: &str = "id title source url uri name filename fileName file_name path";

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
        given => Vec::from_iter(listed(given)?.into_iter().map(|(text, _)| text)),
    })
}

/// As [`read`], where each passage counts on its own: a tool's list of documents is taken apart.
pub fn retrieved(json: &str, form: Form, turns: Turns) -> Result<Vec<(String, Source)>> {
    let reply = match super::read(json, form)? {
        Returned::Reply(reply) => reply,
        given => return listed(given),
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
        match documents_in(parsed.as_ref().unwrap_or(result)) {
            Some(documents) => passages.extend(documents),
            None => passages.push((as_text(result), Source::default())),
        }
    }
    Ok(passages)
}

fn listed(given: Returned) -> Result<Vec<(String, Source)>> {
    let documents = match given {
        Returned::Text(text) => Some(vec![(text, Source::default())]),
        Returned::Data(Value::Array(items)) => items.iter().map(of_document).collect(),
        Returned::Data(only) => of_document(&only).map(|only| vec![only]),
        Returned::Reply(_) => None,
    };
    documents.ok_or_else(|| {
        Error::invalid(
            "The value must be text, a list of texts, of { id, text } or of documents with \
             `pageContent`, or a reply with tool results. For other data, pass JSON.stringify(data).",
        )
    })
}

/// A document or a list of them, which may be the one list of an object: `{ results: [...] }`.
fn documents_in(result: &Value) -> Option<Vec<(String, Source)>> {
    match result {
        Value::Array(items) => items.iter().map(of_document).collect(),
        Value::Object(fields) => of_document(result).map(|only| vec![only]).or_else(|| {
            let mut lists = fields.values().filter(|field| field.is_array());
            let only = lists.next().filter(|list| list[0].is_object());
            documents_in(only.filter(|_| lists.next().is_none())?)
        }),
        _ => None,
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
    let written = |name: &Value| match name {
        Value::Number(number) => Some(number.to_string()),
        _ => name.as_str().map(str::to_owned),
    };
    let names = (NAMES.split(' ').skip(1).map(|name| &document[name]))
        .chain(NAMES.split(' ').map(|name| &document["metadata"][name]));
    let source = Source {
        id: written(&document["id"]),
        names: names.filter_map(written).collect(),
    };
    Some((text.to_owned(), source))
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
