//! OpenAI's Agents SDK, whose items are those of Responses in wrappers of its own.

use serde_json::Value;

use super::Sdk;
use crate::reply::calls::Stage;
use crate::reply::conversation::{Reply, TOOL};
use crate::reply::fields::Fields;
use crate::reply::{Read, message};
use crate::text::words::listed;

/// What the SDK gives the model when a tool throws, with no other sign of it.
const TOOL_ERROR: &str = "An error occurred while running the tool";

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
    value["history"].is_array() && value.get("finalOutput").is_some()
}

fn item(value: &Value, reply: &mut Reply) -> Read<bool> {
    let raw = &value["rawItem"];
    match value.kind() {
        "run_item_stream_event" => message::item(&value["item"], reply)?,
        // The items that these build are sent again whole, and an approval repeats its call.
        "raw_model_stream_event" | "agent_updated_stream_event" => {}
        "tool_approval_item" if raw.kind() != "hosted_tool_call" && !reply.calls.all.is_empty() => {
        }
        "function_call_result" if value["output"].text("text").starts_with(TOOL_ERROR) => {
            reply.open(TOOL);
            reply.result(
                value.text("callId"),
                value.text("name"),
                &value["output"],
                true,
            );
        }
        _ if raw.is_object() => message::item(raw, reply)?,
        _ if is_result(value) => {
            message::item(&value["history"], reply)?;
            reply.set_object(&value["finalOutput"]);
        }
        _ => return Ok(false),
    }
    Ok(true)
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
