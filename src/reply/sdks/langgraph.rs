//! LangGraph's states and streams, and LangChain's structured output with its raw message.

use serde_json::Value;

use super::Sdk;
use crate::reply::conversation::Reply;
use crate::reply::fields::Fields;
use crate::reply::{Read, message};

pub const SDK: Sdk = Sdk {
    is_own,
    item,
    repeated_later,
    ..Sdk::NONE
};

fn is_own(value: &Value) -> bool {
    is_streamed_message(value) || is_update(value) || is_parsed(value)
}

/// In the mode "messages", a stream gives each chunk with a note of where it came from.
fn is_streamed_message(value: &Value) -> bool {
    value[1].has("langgraph_node") && value[2].is_null()
}

/// In the mode "updates", it gives what each node added, under the node's name.
fn is_update(value: &Value) -> bool {
    let adds_messages = |node: &str| {
        value[node]
            .list("messages")
            .iter()
            .any(super::langchain::is_message)
    };
    value.keys().next().is_some() && value.keys().all(adds_messages)
}

fn is_parsed(value: &Value) -> bool {
    value.has_only("raw parsed") && super::langchain::is_message(&value["raw"])
}

fn item(value: &Value, reply: &mut Reply) -> Read<bool> {
    if is_streamed_message(value) {
        message::item(&value[0], reply)?;
    } else if is_update(value) {
        value
            .keys()
            .try_for_each(|node| message::item(&value[node], reply))?;
    } else if is_parsed(value) || value.has("structuredResponse") && value.has("messages") {
        message::item(value.any("raw messages"), reply)?;
        reply.set_object(value.any("parsed structuredResponse"));
    } else {
        return Ok(false);
    }
    Ok(true)
}

/// In the mode "values", each state holds the one before.
fn repeated_later(states: &[Value]) -> usize {
    let [this, next, ..] = states else {
        return 0;
    };
    let (this, next) = (this.list("messages"), next.list("messages"));
    let is_same = |(a, b): (&Value, &Value)| match super::langchain::id(a) {
        Some(id) => super::langchain::id(b) == Some(id),
        None => a == b,
    };
    usize::from(!this.is_empty() && this.len() <= next.len() && this.iter().zip(next).all(is_same))
}
