//! OpenAI's Chat Completions, and the many APIs that copy it.

use serde_json::Value;

use super::Sdk;
use crate::reply::calls::Stage;
use crate::reply::conversation::{ASSISTANT, Reply};
use crate::reply::fields::{Fields, failed, unknown};
use crate::reply::{Read, message};
use crate::text::words::listed;

pub const SDK: Sdk = Sdk {
    is_own,
    item,
    block,
    ..Sdk::NONE
};

fn is_own(value: &Value) -> bool {
    is_completion(value) || is_choice(value) || is_call(value)
}

pub fn is_completion(value: &Value) -> bool {
    let is_named = listed(
        "chat.completion chat.completion.chunk text_completion",
        value.text("object"),
    );
    let first = &value["choices"][0];
    value["choices"].is_array() && (is_named || first.any("message delta").is_object())
}

fn is_choice(value: &Value) -> bool {
    value.any("message delta").is_object()
        && value
            .keys()
            .any(|name| listed("finish_reason finishReason", name))
}

fn is_call(block: &Value) -> bool {
    let kind = block.kind();
    listed("function custom", kind) && block[kind].has("name") && block[kind].has("arguments input")
}

fn item(value: &Value, reply: &mut Reply) -> Read<bool> {
    if is_choice(value) {
        return choice(value, reply).map(|()| true);
    }
    // A stream may open or close with a chunk that has no choices.
    if !is_completion(value) && !value["choices"].as_array().is_some_and(Vec::is_empty) {
        return Ok(false);
    }
    if value.has("error") {
        return Err(failed(&value["error"]));
    }
    reply.awaits_end |= value.has("id")
        && value.has("created")
        && reply.role().is_empty()
        && value["choices"][0].has("delta");
    for (position, each) in value.list("choices").iter().enumerate() {
        let index = each["index"].as_u64().filter(|_| each.has("delta text"));
        choice(each, reply.choice(index.unwrap_or(position as u64))?)?;
    }
    Ok(true)
}

fn choice(choice: &Value, reply: &mut Reply) -> Read {
    let stop = choice.any("finish_reason finishReason");
    match (&choice["message"], &choice["delta"], &choice["text"]) {
        (_, delta @ Value::Object(_), _) => piece(delta, reply)?,
        (whole @ Value::Object(_), ..) => message::read(whole, ASSISTANT, reply)?,
        (.., Value::String(text)) => {
            reply.chunk();
            reply.say(text);
        }
        // Azure sends its filter's results in choices of their own.
        _ if choice.has("content_filter_results") => {}
        _ => return Err(unknown(choice)),
    }
    reply.stop(stop)
}

fn piece(delta: &Value, reply: &mut Reply) -> Read {
    reply.chunk();
    message::body(delta, reply)?;
    let older = Some(&delta["function_call"]).filter(|call| call.is_object());
    for call in delta
        .optional_list("tool_calls toolCalls")?
        .iter()
        .chain(older)
    {
        let inner = match call.any("function custom") {
            Value::Null if older.is_some() => call,
            Value::Null if call.has_only("index id type") => continue,
            Value::Null => return Err(unknown(call)),
            inner => inner,
        };
        reply.call_piece(
            &call["index"],
            call.text("id"),
            inner.text("name"),
            message::arguments(inner)?,
        );
    }
    Ok(())
}

fn block(block: &Value, reply: &mut Reply) -> Read<bool> {
    let kind = block.kind();
    if !listed("function custom", kind) || !block.has(kind) {
        return Ok(false);
    }
    let call = &block[kind];
    reply.call(
        block.text("id"),
        call.required("name")?,
        message::arguments(call)?,
        Stage::Whole,
    );
    Ok(true)
}
