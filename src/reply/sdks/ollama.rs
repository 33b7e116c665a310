//! Ollama's `chat` and `generate`, whose chunks have the shape of the whole response.

use serde_json::Value;

use super::Sdk;
use crate::reply::conversation::Reply;
use crate::reply::fields::Fields;
use crate::reply::{Read, message};

pub const SDK: Sdk = Sdk {
    is_own,
    item,
    ..Sdk::NONE
};

fn is_own(value: &Value) -> bool {
    value["message"].has("role") && value.has("done model")
        || value["response"].is_string() && value.has("done") && value.has("model")
}

fn item(value: &Value, reply: &mut Reply) -> Read<bool> {
    if !is_own(value) {
        return Ok(false);
    }
    reply.chunk();
    reply.say(value.text("response"));
    message::body(&value["message"], reply)?;
    for call in value["message"].optional_list("tool_calls")? {
        message::call(call, reply)?;
    }
    if value["done"] != false {
        reply.stop(value.get("done_reason").unwrap_or(&"stop".into()))?;
    }
    Ok(true)
}
