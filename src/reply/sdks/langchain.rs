//! LangChain's messages and their chunks: as classes write them to JSON, stored, or plain.

use serde_json::Value;

use super::Sdk;
use crate::reply::calls::Stage;
use crate::reply::conversation::{ASSISTANT, Reply, TOOL, USER};
use crate::reply::fields::Fields;
use crate::reply::misread;
use crate::reply::{Read, message};
use crate::text::words::listed;

const KINDS: &str = "ai human tool system function AIMessageChunk";
const MARKS: &str = "additional_kwargs response_metadata lc_kwargs tool_call_id";
/// Blocks that repeat what the message's own list of calls says.
const CALL_BLOCKS: &str = "tool_use tool_call tool_call_chunk invalid_tool_call input_json_delta functionCall function_call";
const STOPS: &str = "finish_reason stop_reason finishReason stopReason done_reason";
const KNOWN_FIELDS: &str = "content tool_calls invalid_tool_calls tool_call_chunks additional_kwargs \
    response_metadata lc_kwargs usage_metadata contentBlocks content_blocks";

pub const SDK: Sdk = Sdk {
    is_own,
    item,
    block,
    ..Sdk::NONE
};

fn is_own(value: &Value) -> bool {
    is_message(value)
        || is_pairs(value)
        || value.kind() == "tool_call" && value.has("name") && value.has("args")
}

/// A chat written as `[["human", "Hi"], ["ai", "Hello"]]`.
fn is_pairs(value: &Value) -> bool {
    let names = |pair: &Value, roles| {
        pair[0].as_str().is_some_and(|role| listed(roles, role))
            && pair[1].is_string()
            && pair[2].is_null()
    };
    let pairs = value.as_array().map_or(&[][..], Vec::as_slice);
    pairs
        .iter()
        .all(|pair| names(pair, "human user ai assistant system"))
        && pairs.iter().any(|pair| names(pair, "ai assistant"))
}

pub fn is_message(value: &Value) -> bool {
    opened(value).is_some()
}

pub fn id(message: &Value) -> Option<&str> {
    opened(message)?.1["id"].as_str()
}

/// The class or type of a message, and its fields.
fn opened(value: &Value) -> Option<(&str, &Value)> {
    let kind = value.kind();
    if value["lc"] == 1 {
        let class = value.list("id").last()?.as_str()?;
        return class
            .contains("Message")
            .then_some((class, &value["kwargs"]));
    }
    let fields = if value["data"].is_object() {
        &value["data"]
    } else {
        value
    };
    let is_marked = fields.has(MARKS)
        || listed("ai human", kind)
            && fields.has_only("type content id name tool_calls invalid_tool_calls usage_metadata");
    (listed(KINDS, kind) && fields.has("content") && is_marked).then_some((kind, fields))
}

fn item(value: &Value, reply: &mut Reply) -> Read<bool> {
    if is_pairs(value) {
        let messages = value
            .as_array()
            .into_iter()
            .flatten()
            .map(|pair| serde_json::json!({ "role": pair[0], "content": pair[1] }));
        return message::item(&messages.collect(), reply).map(|()| true);
    }
    let Some((class, fields)) = opened(value) else {
        return Ok(false);
    };
    let name = class
        .trim_end_matches("Chunk")
        .trim_end_matches("Message")
        .to_ascii_lowercase();
    match if name == "chat" {
        fields.text("role")
    } else {
        &name
    } {
        "ai" | "assistant" => assistant(
            fields,
            class.ends_with("Chunk") || fields.has("tool_call_chunks"),
            reply,
        )?,
        "human" | "user" => said(fields, USER, reply)?,
        "system" => said(fields, "system", reply)?,
        "tool" | "function" => message::read(fields, TOOL, reply)?,
        _ => return Err(misread(&format!("adjudge does not know its `{class:.60}`"))),
    }
    Ok(true)
}

fn said(fields: &Value, role: &'static str, reply: &mut Reply) -> Read {
    reply.open(role);
    message::content(&fields["content"], reply)
}

fn assistant(fields: &Value, is_chunk: bool, reply: &mut Reply) -> Read {
    let (more, pieces) = (
        &fields["additional_kwargs"],
        fields.optional_list("tool_call_chunks")?,
    );
    let mut calls = [
        fields.optional_list("tool_calls")?,
        fields.optional_list("invalid_tool_calls")?,
    ]
    .concat();
    if calls.is_empty() {
        calls.extend(
            more.list("tool_calls")
                .iter()
                .chain(more.get("function_call").filter(|call| call.is_object()))
                .cloned(),
        );
    }
    match is_chunk {
        true => reply.chunk(),
        false => reply.open(ASSISTANT),
    }
    let lists_calls = !calls.is_empty() || !pieces.is_empty();
    let is_repeat = |block: &Value| {
        lists_calls && (listed(CALL_BLOCKS, block.kind()) || block.has("functionCall"))
    };
    match fields.any("content contentBlocks content_blocks") {
        Value::Array(blocks) => blocks
            .iter()
            .filter(|block| !is_repeat(block))
            .try_for_each(|block| message::block(block, reply))?,
        content => message::content(content, reply)?,
    }
    for piece in pieces {
        reply.call_piece(
            &piece["index"],
            piece.text("id"),
            piece.text("name"),
            &piece["args"],
        );
    }
    if pieces.is_empty() {
        calls
            .iter()
            .try_for_each(|call| message::call(call, reply))?;
    }
    // With standard blocks, the tools that OpenAI ran are in the content too.
    if !fields
        .list("content")
        .iter()
        .any(|block| block.kind() == "server_tool_call")
    {
        message::blocks(more.list("tool_outputs"), reply)?;
    }
    if !more.text("refusal").is_empty() {
        reply.refuse(more.text("refusal"));
    }
    reply.say(more["audio"].text("transcript"));
    message::require_no_more(fields, KNOWN_FIELDS)?;
    let stops = [&fields["response_metadata"], more].map(|fields| fields.any(STOPS));
    reply.stop(if stops[0].is_null() {
        stops[1]
    } else {
        stops[0]
    })
}

fn block(block: &Value, reply: &mut Reply) -> Read<bool> {
    match block.kind() {
        "tool_call" | "invalid_tool_call" | "server_tool_call" => {
            reply.call(
                block.text("id"),
                block.required("name")?,
                message::arguments(block)?,
                Stage::Whole,
            );
        }
        "server_tool_call_result" => reply.result(
            block.text("toolCallId"),
            "",
            &block["output"],
            block["status"] == "error",
        ),
        "non_standard" => message::block(&block["value"], reply)?,
        "text-plain" | "media" | "inlineData" => reply.last().has_file = true,
        kind => return Ok(listed("citation reasoning_content cache_point", kind)),
    }
    Ok(true)
}
