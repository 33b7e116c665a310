//! Reads a stream of text, which is either the answer or an HTTP body that carries chunks.

use serde_json::Value;

use super::{Read, is_reply, signs};
use crate::reply::misread;

/// A string if the chunks are the answer's text, else a list of chunks that an SDK made.
pub fn decode(chunks: Value) -> Read<Value> {
    let pieces = chunks.as_array().into_iter().flatten().map(Value::as_str);
    let chunks = match pieces.collect::<Option<String>>() {
        None => chunks,
        Some(text) => match carried(&text)? {
            Some(chunks) => chunks,
            None => return Ok(text.into()),
        },
    };
    match is_reply(&chunks) {
        true => Ok(chunks),
        false => Err(misread(
            "it is a stream whose chunks are neither text nor those of a known SDK",
        )),
    }
}

fn carried(text: &str) -> Read<Option<Value>> {
    let mut lines = text
        .lines()
        .filter(|line| !line.trim().is_empty())
        .peekable();
    let is_field = |line: &str| {
        ["data:", "event:", "id:", "retry:", ":"]
            .iter()
            .any(|name| line.starts_with(name))
    };
    if lines.clone().all(is_field) && lines.clone().any(|line| line.starts_with("data:")) {
        let data = lines.filter_map(|line| line.strip_prefix("data:"));
        let data = data.filter(|data| data.trim() != "[DONE]");
        let chunks = data
            .map(serde_json::from_str::<Value>)
            .collect::<Result<_, _>>();
        return chunks
            .map(Some)
            .map_err(|_| misread("it is a stream of events that are not JSON"));
    }
    let is_coded = |line: &str| matches!(line.as_bytes(), [_, b':', b'"' | b'{' | b'[', ..]);
    if lines.peek().is_some() && lines.clone().all(is_coded) {
        return Err(misread(
            "it is the data stream of AI SDK 4, which adjudge does not read",
        ));
    }
    // Lines of JSON may also be the model's own answer.
    let values = lines
        .map(serde_json::from_str::<Value>)
        .collect::<Result<Value, _>>();
    let whole = values.or_else(|_| serde_json::from_str(text).map(|only: Value| vec![only].into()));
    Ok(whole.ok().filter(|chunks| signs::find(chunks).is_some()))
}
