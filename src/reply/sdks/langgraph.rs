//! LangGraph's states and streams, and LangChain's structured output with its raw message.

use serde_json::Value;

use super::Sdk;
use crate::reply::conversation::Reply;
use crate::reply::fields::Fields;
use crate::reply::{Read, message, own};

const INTERRUPT: &str = "__interrupt__";

pub const SDK: Sdk = Sdk {
    is_own,
    item,
    repeated_later,
    ..Sdk::NONE
};

fn is_own(value: &Value) -> bool {
    is_streamed_message(value) || is_updates(value) || is_parsed(value)
}

/// In the mode "messages", a stream gives each chunk with a note of where it came from.
fn is_streamed_message(value: &Value) -> bool {
    value[1].has("langgraph_node") && value[2].is_null()
}

/// In the mode "updates", it gives what each node changed, under the node's name.
fn is_updates(value: &Value) -> bool {
    let chunks = value
        .as_array()
        .map_or(std::slice::from_ref(value), Vec::as_slice);
    let is_update = |chunk: &Value| {
        chunk.is_object()
            && chunk
                .keys()
                .all(|node| node == INTERRUPT || chunk[node].is_object() || chunk[node].is_null())
    };
    let is_message = |message: &Value| {
        super::langchain::is_message(message)
            || value.is_array() && message.has("role") && message.has("content")
    };
    chunks.iter().all(is_update)
        && changes(chunks).any(|change| added(change).iter().any(is_message))
}

fn changes(chunks: &[Value]) -> impl Iterator<Item = &Value> {
    chunks.iter().flat_map(|chunk| {
        chunk
            .keys()
            .filter(|node| *node != INTERRUPT)
            .map(|node| &chunk[node])
    })
}

fn added(change: &Value) -> &[Value] {
    match &change["messages"] {
        Value::Null => &[],
        Value::Array(messages) => messages,
        one => std::slice::from_ref(one),
    }
}

fn updates(value: &Value, reply: &mut Reply) -> Read {
    let chunks = value
        .as_array()
        .map_or(std::slice::from_ref(value), Vec::as_slice);
    let mut before: &[Value] = &[];
    for messages in changes(chunks)
        .map(added)
        .filter(|messages| !messages.is_empty())
    {
        // A node may return all of the messages, and not only its own.
        let repeated = if messages.len() > before.len() && continues(before, messages) {
            before.len()
        } else {
            0
        };
        messages[repeated..]
            .iter()
            .try_for_each(|each| message::item(each, reply))?;
        before = messages;
    }
    for change in changes(chunks) {
        reply.set_object(&change["structuredResponse"]);
        own::require_no_answer_beside(change, reply)?;
    }
    Ok(())
}

/// Whether `next` begins with the messages of `this`.
fn continues(this: &[Value], next: &[Value]) -> bool {
    let is_same =
        |(a, b): (&Value, &Value)| match (super::langchain::id(a), super::langchain::id(b)) {
            (Some(a), Some(b)) => a == b,
            _ => a == b,
        };
    !this.is_empty() && this.len() <= next.len() && this.iter().zip(next).all(is_same)
}

fn is_parsed(value: &Value) -> bool {
    value.has_only("raw parsed") && super::langchain::is_message(&value["raw"])
}

fn item(value: &Value, reply: &mut Reply) -> Read<bool> {
    if is_streamed_message(value) {
        message::item(&value[0], reply)?;
    } else if is_updates(value) {
        updates(value, reply)?;
    } else if is_parsed(value) || value.has("structuredResponse") && value.has("messages") {
        message::item(value.any("raw messages"), reply)?;
        reply.set_object(value.any("parsed structuredResponse"));
    } else {
        return Ok(value.has(INTERRUPT) && value.has_only(INTERRUPT));
    }
    Ok(true)
}

/// In the mode "values", each state holds the one before.
fn repeated_later(states: &[Value]) -> usize {
    let [this, next, ..] = states else {
        return 0;
    };
    usize::from(continues(this.list("messages"), next.list("messages")))
}
