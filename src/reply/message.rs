//! Reads what the SDKs share: lists, messages with a role, and their blocks of text and files.

use serde_json::Value;

use super::calls::Stage;
use super::conversation::{ASSISTANT, Reply, TOOL, USER};
use super::fields::{Fields, unknown};
use super::sdks::{self, Sdk};
use super::{Read, signs};
use crate::reply::misread;
use crate::text::words::listed;

const BODIES: &str = "content parts tool_calls toolCalls function_call refusal";
const TEXTS: &str = "text input_text output_text";
const TEXT_FIELDS: &str = "type text citations annotations logprobs cache_control state index _meta \
    parsed parsed_output providerMetadata providerOptions providerData";
const FILES: &str = "image image_url input_image file input_file document audio input_audio video";
const THOUGHTS: &str = "reasoning thinking";
/// Fields of a message that are read, or that repeat what is.
const KNOWN_FIELDS: &str = "content parts tool_calls toolCalls function_call toolInvocations \
    parsed parsed_output annotations metadata providerData providerOptions usage";

pub const SHARED: Sdk = Sdk {
    is_own,
    item: read_item,
    block: read_block,
    ..Sdk::NONE
};

fn is_own(value: &Value) -> bool {
    is_message(value)
        || listed(TEXTS, value.kind()) && value["text"].is_string() && value.has_only(TEXT_FIELDS)
        || !held_list(value).is_null()
}

fn is_message(value: &Value) -> bool {
    role(value).is_some() && BODIES.split(' ').any(|body| value.get(body).is_some())
}

fn role(message: &Value) -> Option<&'static str> {
    Some(
        match message["role"].as_str()?.to_ascii_lowercase().as_str() {
            "assistant" | "ai" | "model" => ASSISTANT,
            "user" | "human" => USER,
            "tool" => TOOL,
            "function" => "function",
            "system" => "system",
            "developer" => "developer",
            _ => return None,
        },
    )
}

/// The messages of a state, a request or a result.
fn held_list(value: &Value) -> &Value {
    let mut lists = ["messages", "output", "contents"]
        .into_iter()
        .map(|name| &value[name]);
    let found = lists.find(|list| list.is_array() && super::is_reply(list));
    found.unwrap_or(&Value::Null)
}

fn read_item(value: &Value, reply: &mut Reply) -> Read<bool> {
    match role(value) {
        Some(role) if is_message(value) => read(value, role, reply)?,
        _ if held_list(value).is_null() => return Ok(false),
        _ => item(held_list(value), reply)?,
    }
    Ok(true)
}

/// A response, message, chunk or bare block, or a list of them.
pub fn item(value: &Value, reply: &mut Reply) -> Read {
    if sdks::read(|sdk| sdk.item, value, reply)? {
        return Ok(());
    }
    let Value::Array(items) = value else {
        reply.resume(ASSISTANT);
        return block(value, reply);
    };
    let mut rest = &items[..];
    while let [next, later @ ..] = &rest[sdks::repeated_later(rest)..] {
        item(next, reply)?;
        rest = later;
    }
    Ok(())
}

pub fn block(block: &Value, reply: &mut Reply) -> Read {
    if let Value::String(text) = block {
        reply.say(text);
        return Ok(());
    }
    match sdks::read(|sdk| sdk.block, block, reply)? {
        true => Ok(()),
        false => Err(unknown(block)),
    }
}

pub fn blocks(blocks: &[Value], reply: &mut Reply) -> Read {
    blocks.iter().try_for_each(|each| block(each, reply))
}

fn read_block(block: &Value, reply: &mut Reply) -> Read<bool> {
    match block.kind() {
        kind if listed(TEXTS, kind) => reply.say(block.required("text")?),
        "refusal" => reply.refuse(block.required("refusal text")?),
        kind if listed(FILES, kind) => {
            reply.say(block.text("transcript"));
            reply.last().has_file = true;
        }
        kind => return Ok(listed(THOUGHTS, kind)),
    }
    Ok(true)
}

pub fn read(message: &Value, role: &'static str, reply: &mut Reply) -> Read {
    reply.open(role);
    if matches!(role, TOOL | "function") && !holds_results(message.any("content parts")) {
        let (id, name) = (
            message.label("tool_call_id toolCallId"),
            message.label("name tool_name"),
        );
        reply.say(message.text("content"));
        reply.result(
            id,
            name,
            message.any("content parts"),
            message["status"] == "error",
        );
        return Ok(());
    }
    body(message, reply)?;
    for each in message.optional_list("tool_calls toolCalls")? {
        call(each, reply)?;
    }
    if message.has("function_call") {
        call(&message["function_call"], reply)?;
    }
    match role {
        ASSISTANT => reply.stop(message.any("stop_reason stopReason finish_reason finishReason")),
        _ => Ok(()),
    }
}

/// Whether the content of a tool's message is blocks that each hold a result, and not the result.
fn holds_results(content: &Value) -> bool {
    let wraps = |block: &Value| {
        block.has("toolCallId tool_use_id approvalId functionResponse function_response toolResult")
    };
    content
        .as_array()
        .is_some_and(|blocks| blocks.iter().any(wraps))
}

/// All of a message or of its chunk, but for its list of calls.
pub fn body(message: &Value, reply: &mut Reply) -> Read {
    // A UI message repeats its parts in its other fields.
    match message.optional_list("parts")? {
        [] => {
            let invocations = message.optional_list("toolInvocations")?;
            invocations
                .iter()
                .try_for_each(|each| sdks::invocation(each, reply))?;
            content(&message["content"], reply)?;
        }
        parts => blocks(parts, reply)?,
    }
    if !message.text("refusal").is_empty() {
        reply.refuse(message.text("refusal"));
    }
    reply.say(message["audio"].text("transcript"));
    reply.last().has_file |= message.has("audio") || !message.list("images").is_empty();
    require_no_more(message, KNOWN_FIELDS)
}

pub fn content(content: &Value, reply: &mut Reply) -> Read {
    match content {
        Value::Null => Ok(()),
        Value::Array(items) => blocks(items, reply),
        Value::String(_) => block(content, reply),
        _ if sdks::read(|sdk| sdk.block, content, reply)? => Ok(()),
        _ if content.has("type") || signs::find(content).is_some() => Err(unknown(content)),
        data => {
            reply.say(&data.to_string());
            Ok(())
        }
    }
}

/// A field that no reader knows may be where this SDK keeps its calls.
pub fn require_no_more(message: &Value, known: &str) -> Read {
    let is_suspect = |name: &&str| {
        let (field, lower) = (&message[*name], name.to_ascii_lowercase());
        let is_filled = field.keys().next().is_some() || field[0].is_object();
        let names_calls = ["call", "tool", "function"]
            .iter()
            .any(|word| lower.contains(word));
        is_filled && !listed(known, name) && (names_calls || signs::find(field).is_some())
    };
    match message.keys().find(is_suspect) {
        Some(name) => Err(misread(&format!(
            "adjudge does not know its field `{name:.60}`"
        ))),
        None => Ok(()),
    }
}

/// An item of a list that can only hold calls, so that a name is proof enough.
pub fn call(call: &Value, reply: &mut Reply) -> Read {
    if call.has("type") {
        let before = reply.calls.all.len();
        block(call, reply)?;
        let is_call = reply.calls.all.len() > before || call.has("name");
        return if is_call { Ok(()) } else { Err(unknown(call)) };
    }
    let inner = call.get("function").unwrap_or(call);
    let (id, name) = (
        call.label("id toolCallId"),
        inner.required("name toolName")?,
    );
    reply.call(id, name, arguments(inner)?, Stage::Whole);
    Ok(())
}

/// The arguments of a call. They may be left out, but not stand under a name that is unknown.
pub fn arguments(call: &Value) -> Read<&Value> {
    const NAMES: &str = "arguments args input";
    const BESIDE: &str =
        "providerMetadata providerOptions providerData callProviderMetadata approval";
    let is_unread = |name: &str| call[name].is_object() && !listed(BESIDE, name);
    match call.has(NAMES) || !call.keys().any(is_unread) {
        true => Ok(call.any(NAMES)),
        false => Err(misread(
            "the arguments of one of its tool calls cannot be found",
        )),
    }
}
