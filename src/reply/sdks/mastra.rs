//! Mastra, which keeps the AI SDK's parts inside a `payload` or a versioned `content`.

use serde_json::Value;

use super::Sdk;
use crate::reply::conversation::{ASSISTANT, Reply};
use crate::reply::fields::{Fields, failed};
use crate::reply::{Read, message};

pub const SDK: Sdk = Sdk {
    is_own,
    item,
    block,
    ..Sdk::NONE
};

fn is_own(value: &Value) -> bool {
    is_wrapped(value) || is_result(value)
}

fn is_wrapped(value: &Value) -> bool {
    value.has("type") && value.has("runId") && value.has("from")
}

fn is_result(value: &Value) -> bool {
    value["steps"].is_array() && value["text"].is_string() && value.has("runId tripwire")
}

fn unwrapped(chunk: &Value) -> Value {
    let mut part = chunk["payload"].as_object().cloned().unwrap_or_default();
    part.insert("type".to_owned(), chunk["type"].clone());
    part.insert(
        "finishReason".to_owned(),
        chunk["payload"]["stepResult"]["reason"].clone(),
    );
    part.insert("data".to_owned(), chunk["data"].clone());
    part.into()
}

fn item(value: &Value, reply: &mut Reply) -> Read<bool> {
    if is_result(value) {
        if value.has("error") {
            return Err(failed(&value["error"]));
        }
        message::item(&value["steps"], reply)?;
        reply.set_object(&value["object"]);
        if value.has("tripwire") && value["tripwire"] != false {
            reply.resume(ASSISTANT);
            reply.refuse("");
        }
        return Ok(true);
    }
    match value.kind() {
        _ if !is_wrapped(value) => return Ok(false),
        "tripwire" => {
            reply.refuse("");
            reply.awaits_end = false;
        }
        "object-result" => reply.set_object(&value["object"]),
        "tool-call-approval" | "tool-call-suspended" => reply.awaits_end = false,
        "tool-call-resumed" | "tool-output" => {}
        _ => message::item(&unwrapped(value), reply)?,
    }
    Ok(true)
}

fn block(block: &Value, reply: &mut Reply) -> Read<bool> {
    if is_wrapped(block) {
        message::block(&unwrapped(block), reply)?;
    } else if block["format"] == 2 && block["parts"].is_array() {
        message::body(block, reply)?;
    } else {
        return Ok(false);
    }
    Ok(true)
}
