//! Bedrock Converse, whose blocks and events each have one field, which names their kind.

use serde_json::Value;

use super::Sdk;
use crate::reply::calls::Stage;
use crate::reply::conversation::{ASSISTANT, Reply};
use crate::reply::fields::{Fields, failed};
use crate::reply::{Read, message};
use crate::text::words::listed;

const FILES: &str = "image document video audio";
const UNSPOKEN: &str =
    "reasoningContent cachePoint guardContent searchResult toolAddition toolRemoval citation";

pub const SDK: Sdk = Sdk {
    is_own,
    item,
    block,
    ..Sdk::NONE
};

fn is_own(value: &Value) -> bool {
    value["output"]["message"]["content"].is_array()
        || value.has_only("toolUse toolResult") && value.any("toolUse toolResult").has("toolUseId")
        || value
            .any("messageStart contentBlockStart contentBlockDelta")
            .is_object()
}

fn only_field(value: &Value) -> (&str, &Value) {
    let mut names = value.keys().filter(|name| !value[*name].is_null());
    match (names.next(), names.next()) {
        (Some(name), None) => (name, &value[name]),
        _ => ("", &Value::Null),
    }
}

fn item(value: &Value, reply: &mut Reply) -> Read<bool> {
    if value["output"]["message"]["content"].is_array() {
        message::read(&value["output"]["message"], ASSISTANT, reply)?;
        return reply.stop(&value["stopReason"]).map(|()| true);
    }
    match only_field(value) {
        ("messageStart", _) => {
            reply.open(ASSISTANT);
            reply.awaits_end = true;
        }
        ("contentBlockStart" | "contentBlockDelta", event) => {
            reply.chunk();
            let (place, part) = (&event["contentBlockIndex"], event.any("start delta"));
            match only_field(part) {
                ("toolUse", call) => reply.call_piece(
                    place,
                    call.text("toolUseId"),
                    call.text("name"),
                    &call["input"],
                ),
                _ => message::block(part, reply)?,
            }
        }
        ("contentBlockStop", _) => reply.start_block(),
        ("messageStop", event) => reply.stop(&event["stopReason"])?,
        (name, event) if name.ends_with("Exception") => return Err(failed(event)),
        (name, event) => return Ok(name == "metadata" && event.has("usage")),
    }
    Ok(true)
}

fn block(block: &Value, reply: &mut Reply) -> Read<bool> {
    match only_field(block) {
        ("toolUse", call) => reply.call(
            call.text("toolUseId"),
            call.required("name")?,
            message::arguments(call)?,
            Stage::Whole,
        ),
        ("toolResult", result) => reply.result(
            result.text("toolUseId"),
            "",
            &result["content"],
            result["status"] == "error",
        ),
        ("citationsContent", cited) => message::blocks(cited.optional_list("content")?, reply)?,
        (name, file) if listed(FILES, name) && file.has("source") => reply.last().has_file = true,
        (name, _) => return Ok(listed(UNSPOKEN, name)),
    }
    Ok(true)
}
