//! Anthropic's blocks and stream events. Its messages are of the shared kind.

use serde_json::Value;

use super::Sdk;
use crate::reply::calls::Stage;
use crate::reply::conversation::{ASSISTANT, Reply};
use crate::reply::fields::{Fields, unknown};
use crate::reply::{Read, message};
use crate::text::words::listed;

const CALLS: &str = "tool_use server_tool_use mcp_tool_use";
const UNSPOKEN: &str = "redacted_thinking compaction container_upload fallback search_result \
    mcp_tool_listing tool_addition tool_removal";
const UNSPOKEN_DELTAS: &str = "thinking_delta signature_delta citations_delta compaction_delta";

pub const SDK: Sdk = Sdk {
    is_own,
    item,
    block,
    repeated_later,
};

fn is_own(value: &Value) -> bool {
    let kind = value.kind();
    listed(CALLS, kind) && value.has("name")
        || is_result(value)
        || kind == "thinking" && value.has("thinking") && value.has("signature")
        || listed(
            "message_start content_block_start content_block_delta",
            kind,
        )
}

fn is_result(block: &Value) -> bool {
    block.kind().ends_with("tool_result") && block.has("tool_use_id content")
}

/// The stream helper goes on to fill the first event's message with what the later ones say.
fn repeated_later(events: &[Value]) -> usize {
    let [first, next, ..] = events else {
        return 0;
    };
    let is_filled = first.kind() == "message_start" && !first["message"].list("content").is_empty();
    usize::from(is_filled && next.kind() == "content_block_start" && next["index"] == 0)
}

fn item(event: &Value, reply: &mut Reply) -> Read<bool> {
    let (started, delta, place) = (&event["content_block"], &event["delta"], &event["index"]);
    match event.kind() {
        "message_start" => {
            reply.awaits_end = true;
            message::read(&event["message"], ASSISTANT, reply)?;
        }
        "message_stop" => reply.awaits_end = false,
        "content_block_start" => {
            reply.chunk();
            reply.start_block();
            match listed(CALLS, started.kind()) {
                true => {
                    let input =
                        Some(&started["input"]).filter(|input| input.keys().next().is_some());
                    reply.call_piece(
                        place,
                        started.text("id"),
                        started.text("name"),
                        input.unwrap_or(&Value::Null),
                    );
                }
                false => message::block(started, reply)?,
            }
        }
        "content_block_delta" => {
            reply.chunk();
            match delta.kind() {
                "text_delta" => reply.say(delta.required("text")?),
                "input_json_delta" => {
                    reply.call_piece(place, "", "", &delta.required("partial_json")?.into())
                }
                kind if listed(UNSPOKEN_DELTAS, kind) => {}
                _ => return Err(unknown(delta)),
            }
        }
        "message_delta" => reply.stop(&delta["stop_reason"])?,
        kind => return Ok(listed("content_block_stop ping", kind)),
    }
    Ok(true)
}

fn block(block: &Value, reply: &mut Reply) -> Read<bool> {
    if listed(CALLS, block.kind()) {
        reply.call(
            block.text("id"),
            block.required("name")?,
            message::arguments(block)?,
            Stage::Whole,
        );
    } else if is_result(block) {
        let is_failure = block["is_error"] == true || block["content"].kind().ends_with("_error");
        reply.result(block.text("tool_use_id"), "", &block["content"], is_failure);
    } else {
        return Ok(listed(UNSPOKEN, block.kind()));
    }
    Ok(true)
}
