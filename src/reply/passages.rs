//! Reads a context that is not plain text: documents, or a reply with tool results.

use adjudge_verdict::{Error, Result};
use serde_json::Value;

use super::conversation::Message;
use super::fields::Fields;
use super::transcript::without_files;
use super::{Form, Returned};

const DOCUMENT_TEXT: &str = "pageContent page_content";

pub fn read(json: &str, form: Form) -> Result<Vec<String>> {
    match super::read(json, form)? {
        Returned::Text(text) => Ok(vec![text]),
        Returned::Reply(reply) => {
            let mut passages = Vec::new();
            for result in reply.messages.iter().flat_map(Message::results) {
                of_result(result, &mut passages);
            }
            match passages.is_empty() {
                true => Err(Error::invalid(
                    "The context is a reply with no tool results, and only those count as passages. \
                     Pass the whole conversation, or the text that the output should be based on.",
                )),
                false => Ok(passages),
            }
        }
        Returned::Data(Value::Array(items)) => items.iter().map(of_document).collect(),
        Returned::Data(only) => Ok(vec![of_document(&only)?]),
    }
}

fn of_document(document: &Value) -> Result<String> {
    // A search with scores gives pairs.
    let document = if document[1].is_number() {
        &document[0]
    } else {
        document
    };
    let text = document.as_str().or(document.any(DOCUMENT_TEXT).as_str());
    text.map(str::to_owned).ok_or_else(|| {
        Error::invalid(
            "The `context` must be text, a list of texts or of documents with `pageContent`, or a \
             reply with tool results. For other data, pass JSON.stringify(data).",
        )
    })
}

/// Takes off the SDKs' wrappers, so that the judge reads what the tool gave.
fn of_result(result: &Value, passages: &mut Vec<String>) {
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
        Value::String(text) => passages.push(text.clone()),
        Value::Array(items)
            if items
                .iter()
                .any(|item| is_wrapper(item) || item.has(DOCUMENT_TEXT)) =>
        {
            items.iter().for_each(|item| of_result(item, passages));
        }
        _ if is_wrapper(result) => of_result(result.any("text value json content"), passages),
        _ if result.has(DOCUMENT_TEXT) => of_result(result.any(DOCUMENT_TEXT), passages),
        data => passages.push(without_files(data).to_string()),
    }
}
