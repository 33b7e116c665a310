//! OpenAI's Agents SDK, whose items are those of Responses in wrappers of its own.

use std::collections::HashSet;

use serde_json::Value;

use super::Sdk;
use crate::reply::calls::Stage;
use crate::reply::conversation::{ASSISTANT, Reply, TOOL, USER};
use crate::reply::fields::Fields;
use crate::reply::{Read, message};
use crate::text::words::listed;

/// What the SDK gives the model when a tool throws or is denied. A history has no other sign of it.
const FAILURES: [&str; 2] = [
    "An error occurred while running the tool",
    "Tool execution was not approved",
];

pub const SDK: Sdk = Sdk {
    is_own,
    item,
    block,
    ..Sdk::NONE
};

fn is_own(value: &Value) -> bool {
    is_result(value)
        || value["rawItem"].is_object()
        || listed(
            "hosted_tool_call run_item_stream_event raw_model_stream_event",
            value.kind(),
        )
}

fn is_result(value: &Value) -> bool {
    value.any("newItems history").is_array() && value.get("finalOutput").is_some()
}

fn item(value: &Value, reply: &mut Reply) -> Read<bool> {
    let raw = &value["rawItem"];
    match value.kind() {
        "run_item_stream_event" => message::item(&value["item"], reply)?,
        // The items that these build are sent again whole, and an approval repeats its call.
        "raw_model_stream_event" | "agent_updated_stream_event" => {}
        "tool_approval_item" if raw.kind() != "hosted_tool_call" && !reply.calls.all.is_empty() => {
        }
        "function_call_result"
            if FAILURES
                .iter()
                .any(|start| value["output"].text("text").starts_with(start)) =>
        {
            failure(value, reply)
        }
        "tool_call_output_item"
            if raw.kind() == "function_call_result" && value["executionStatus"] == false =>
        {
            failure(raw, reply)
        }
        _ if raw.is_object() => message::item(raw, reply)?,
        _ if is_result(value) => result(value, reply)?,
        _ => return Ok(false),
    }
    Ok(true)
}

fn failure(result: &Value, reply: &mut Reply) {
    reply.open(TOOL);
    reply.result(
        result.text("callId"),
        result.text("name"),
        &result["output"],
        true,
    );
}

/// Whether an item is what came of a response, and not a part of one.
fn is_outcome(item: &&Value) -> bool {
    listed(
        "tool_call_output_item handoff_output_item tool_approval_item",
        item.kind(),
    )
}

/// A result's `history` leaves out the calls that wait for approval, so its items are read.
fn result<'a>(result: &'a Value, reply: &mut Reply) -> Read {
    match &result["input"] {
        Value::String(text) => {
            reply.open(USER);
            reply.say(text);
        }
        input @ Value::Array(_) => message::item(input, reply)?,
        _ => {}
    }
    // A handoff's filter takes items out, and then only the model's responses have them.
    let id = |item: &'a Value| item.label("callId id");
    let items = result
        .any("newItems history")
        .as_array()
        .map_or(&[][..], Vec::as_slice);
    let kept: HashSet<_> = items.iter().map(|item| id(&item["rawItem"])).collect();
    let mut items = items.iter().peekable();
    for response in result.list("rawResponses") {
        reply.step();
        for made in response.list("output") {
            if kept.contains(id(made)) {
                let is_next =
                    |item: &&'a Value| id(&item["rawItem"]) == id(made) && !is_outcome(item);
                items
                    .next_if(is_next)
                    .map_or(Ok(()), |item| message::item(item, reply))?;
            } else {
                message::item(made, reply)?;
            }
        }
        while let Some(outcome) = items.next_if(is_outcome) {
            message::item(outcome, reply)?;
        }
    }
    items.try_for_each(|item| message::item(item, reply))?;
    // With `toolUseBehavior`, a tool's result may be the answer.
    match &result["finalOutput"] {
        Value::String(text) if reply.role() != ASSISTANT => {
            reply.step();
            reply.say(text);
        }
        Value::String(_) => {}
        object => reply.set_object(object),
    }
    Ok(())
}

/// A hosted call keeps the item of the Responses API in `providerData`.
fn block(block: &Value, reply: &mut Reply) -> Read<bool> {
    if block.kind() != "hosted_tool_call" {
        return Ok(false);
    }
    let name = block.required("name")?;
    let mut item = block["providerData"]
        .as_object()
        .cloned()
        .unwrap_or_default();
    for field in ["id", "name", "status", "arguments", "output"] {
        if block.has(field) {
            item.entry(field).or_insert_with(|| block[field].clone());
        }
    }
    item.entry("type").or_insert_with(|| name.into());
    if !super::openai_responses::block(&item.into(), reply)? {
        reply.call(block.text("id"), name, &block["arguments"], Stage::Whole);
    }
    Ok(true)
}
