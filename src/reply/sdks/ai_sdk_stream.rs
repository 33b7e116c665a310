//! The chunks of the AI SDK's full stream and UI stream, but for those that are also parts.

use serde_json::Value;

use super::Sdk;
use crate::reply::Read;
use crate::reply::broken;
use crate::reply::calls::Stage;
use crate::reply::conversation::Reply;
use crate::reply::fields::{Fields, failed};
use crate::text::words::listed;

const CALL_STARTS: &str =
    "tool-input-start tool-call-streaming-start tool-call-input-streaming-start";
const UNSPOKEN: &str = "start text-end tool-input-end tool-call-input-streaming-end reasoning-start \
    reasoning-delta reasoning-end reasoning-signature message-metadata response-metadata \
    stream-start raw object";

pub const SDK: Sdk = Sdk {
    is_own,
    item,
    ..Sdk::NONE
};

fn is_own(chunk: &Value) -> bool {
    chunk.kind() == "text-delta"
        || listed("finish finish-step step-finish", chunk.kind()) && chunk.has("finishReason")
}

pub fn item(chunk: &Value, reply: &mut Reply) -> Read<bool> {
    let (id, name) = (chunk.label("toolCallId id"), chunk.text("toolName"));
    match chunk.kind() {
        "start-step" | "step-start" => {
            reply.step();
            reply.awaits_end = true;
        }
        "text-start" => reply.start_block(),
        "text-delta" => {
            reply.chunk();
            reply.say(chunk.required("text textDelta delta")?);
        }
        kind if listed(CALL_STARTS, kind) || listed("tool-input-delta tool-call-delta", kind) => {
            reply.chunk();
            reply.call_piece(
                &id.into(),
                id,
                name,
                chunk.any("delta inputTextDelta argsTextDelta"),
            );
        }
        kind @ ("tool-input-available" | "tool-input-error") => {
            reply.chunk();
            reply.call(id, name, &chunk["input"], Stage::Whole);
            if kind == "tool-input-error" {
                reply.result(id, name, &chunk["errorText"], true);
            }
        }
        "tool-output-available" if chunk["preliminary"] == true => {}
        "tool-output-available" => reply.result(id, "", &chunk["output"], false),
        "tool-output-error" => reply.result(id, "", &chunk["errorText"], true),
        "finish" | "finish-step" | "step-finish" => {
            // The SDK ends a step itself when the provider's stream stops with no reason.
            reply.stop(&chunk["finishReason"])?;
            reply.awaits_end = listed("unknown other", chunk.text("finishReason"))
                && !chunk.has("rawFinishReason");
        }
        "object-result" => reply.set_object(&chunk["object"]),
        "error" => return Err(failed(chunk.get("error").unwrap_or(chunk))),
        "abort" => return Err(broken("was aborted")),
        kind => return Ok(listed(UNSPOKEN, kind)),
    }
    Ok(true)
}
