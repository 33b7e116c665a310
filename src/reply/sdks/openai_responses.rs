//! OpenAI's Responses, whose output is a flat list of messages, calls and results.

use serde_json::Value;

use super::Sdk;
use crate::reply::calls::Stage;
use crate::reply::conversation::{ASSISTANT, Reply, TOOL};
use crate::reply::fields::{Fields, failed, unknown};
use crate::reply::misread;
use crate::reply::{Read, message};
use crate::text::words::listed;

/// Tools that OpenAI runs, so that the call holds its result. An item's type is the name and "_call".
const HOSTED: &str = "web_search file_search code_interpreter image_generation";
/// Tools that OpenAI defines, whose results are items of their own.
const DEFINED: &str =
    "computer shell local_shell apply_patch tool_search clock video_metadata video_read";
const NAMED_CALLS: &str = "function_call custom_tool_call mcp_call mcp_approval_request";
const UNSPOKEN: &str = "mcp_list_tools mcp_approval_response compaction compaction_trigger \
    additional_tools configuration_update current_time_reminder reasoning_deadline";
const ENDS: &str = "response.completed response.incomplete response.failed";

pub const SDK: Sdk = Sdk {
    is_own,
    item,
    block,
    repeated_later,
};

fn is_own(value: &Value) -> bool {
    let kind = value.kind();
    value["object"] == "response"
        || kind.starts_with("response.") && value.has("sequence_number response delta item")
        || listed(NAMED_CALLS, kind) && value.has("name")
        || built_in(kind).is_some()
        || is_result(kind)
}

pub fn built_in(kind: &str) -> Option<&str> {
    kind.strip_suffix("_call")
        .filter(|name| listed(HOSTED, name) || listed(DEFINED, name))
}

fn is_result(kind: &str) -> bool {
    let call = kind
        .strip_suffix("_output")
        .or(kind.strip_suffix("_result"))
        .unwrap_or_default();
    listed(NAMED_CALLS, call) || built_in(call).is_some() || kind == "tool_search_output"
}

fn item(value: &Value, reply: &mut Reply) -> Read<bool> {
    let kind = value.kind();
    if value["object"] == "response" {
        response(value, reply)?;
    } else if let Some(name) = kind.strip_prefix("response.") {
        event(name, value, reply)?;
    } else if is_result(kind) {
        reply.open(TOOL);
        let is_failure = listed("failed incomplete", value.text("status"));
        reply.result(
            value.label("call_id callId id"),
            value.text("name"),
            &value["output"],
            is_failure,
        );
    } else if kind == "message" && value["role"] == ASSISTANT && value.get("stop_reason").is_none()
    {
        // One step is spread over several items.
        reply.resume(ASSISTANT);
        message::body(value, reply)?;
    } else {
        return Ok(listed(UNSPOKEN, kind));
    }
    Ok(true)
}

fn response(response: &Value, reply: &mut Reply) -> Read {
    if response.has("error") {
        return Err(failed(&response["error"]));
    }
    let status = response.text("status");
    if listed("failed cancelled queued in_progress", status) || !response["output"].is_array() {
        return Err(misread(&format!(
            "it has no finished `output` (its status is `{status:.40}`)"
        )));
    }
    reply.step();
    message::item(&response["output"], reply)?;
    reply.stop(&response["incomplete_details"]["reason"])
}

/// The event that ends a response holds all of it.
fn repeated_later(events: &[Value]) -> usize {
    if events
        .first()
        .is_none_or(|first| first.kind() != "response.created")
    {
        return 0;
    }
    let is_inside = |event: &&Value| {
        event.kind().starts_with("response.") && !event.has("response")
            || listed("response.in_progress response.queued", event.kind())
    };
    let end = 1 + events[1..].iter().take_while(is_inside).count();
    match events.get(end) {
        Some(last) if listed(ENDS, last.kind()) && !last["response"].list("output").is_empty() => {
            end
        }
        _ => 0,
    }
}

fn event(name: &str, event: &Value, reply: &mut Reply) -> Read {
    let (item, place) = (&event["item"], &event["output_index"]);
    let is_progress = name.starts_with("reasoning")
        || listed(
            "added done in_progress queued searching completed interpreting generating",
            name.rsplit('.').next().unwrap_or_default(),
        );
    reply.chunk();
    match name {
        "created" => {
            reply.step();
            reply.awaits_end = true;
        }
        _ if listed(ENDS, event.kind()) => {
            reply.awaits_end = false;
            // What has been read of its events stands, and is not read again.
            let is_read = !reply.last().text.is_empty() || !reply.last().events.is_empty();
            if !is_read || name == "failed" {
                response(&event["response"], reply)?;
            }
        }
        "content_part.added" => reply.start_block(),
        "output_text.delta" => reply.say(event.required("delta")?),
        "refusal.delta" => reply.refuse(event.required("delta")?),
        "output_item.added" if listed(NAMED_CALLS, item.kind()) => {
            reply.call_piece(
                place,
                item.label("call_id id"),
                item.text("name"),
                &Value::Null,
            );
        }
        "function_call_arguments.delta"
        | "custom_tool_call_input.delta"
        | "mcp_call_arguments.delta" => {
            reply.call_piece(place, "", "", &event["delta"]);
        }
        "output_item.done" if item.kind() != "message" || reply.last().text.is_empty() => {
            message::item(item, reply)?
        }
        _ if is_progress => {}
        _ => return Err(unknown(event)),
    }
    Ok(())
}

pub fn block(block: &Value, reply: &mut Reply) -> Read<bool> {
    let (kind, status) = (block.kind(), block.text("status"));
    let id = block.label("approval_request_id call_id callId id");
    let name = match built_in(kind) {
        Some(name) => {
            let given = ["queries", "code"]
                .into_iter()
                .filter(|field| block.has(field));
            let fields: Value = given.map(|field| (field, block[field].clone())).collect();
            let action =
                Some(block.any("action operation arguments")).filter(|action| !action.is_null());
            reply.call(id, name, action.unwrap_or(&fields), Stage::Whole);
            name
        }
        None if listed(NAMED_CALLS, kind) => {
            let stage = if kind == "mcp_approval_request" {
                Stage::Waiting
            } else {
                Stage::Whole
            };
            reply.call(
                id,
                block.required("name")?,
                message::arguments(block)?,
                stage,
            );
            block.text("name")
        }
        None => return Ok(listed(UNSPOKEN, kind)),
    };
    let is_failure = status == "failed" || block.has("error");
    let has_run = match kind {
        "mcp_call" => block.has("output"),
        _ => listed(HOSTED, kind.trim_end_matches("_call")) && status == "completed",
    };
    if has_run || is_failure {
        reply.result(id, name, block.any("output results outputs"), is_failure);
    }
    Ok(true)
}
