//! The AI SDK from version 4: results, steps, and the parts of model and UI messages.

use serde_json::Value;

use super::Sdk;
use crate::reply::calls::Stage;
use crate::reply::conversation::{ASSISTANT, Reply};
use crate::reply::fields::Fields;
use crate::reply::misread;
use crate::reply::{Read, message};
use crate::text::words::listed;

const UNSPOKEN: &str = "redacted-reasoning reasoning-file source source-url source-document \
    tool-approval-request tool-approval-response";
const FAILED_OUTPUTS: &str = "error-text error-json execution-denied";

pub const SDK: Sdk = Sdk {
    is_own,
    item,
    block,
    repeated_later,
};

fn is_own(value: &Value) -> bool {
    is_step(value)
        || value.list("steps").iter().any(is_step)
        || is_object_result(value)
        || is_tool_part(value)
}

fn is_step(value: &Value) -> bool {
    value.has("finishReason")
        && !value.has("role")
        && (value["content"].is_array()
            || value["text"].is_string() && value["toolCalls"].is_array())
}

fn is_object_result(value: &Value) -> bool {
    value.has("object") && value.has("finishReason") && value.has("usage")
}

fn is_tool_part(part: &Value) -> bool {
    (part.kind().starts_with("tool-") || part.kind() == "dynamic-tool")
        && part.has("toolName toolCallId toolInvocation state")
}

pub fn item(value: &Value, reply: &mut Reply) -> Read<bool> {
    // A result's own `content` and `text` are only those of its last step.
    if value.list("steps").iter().any(is_step) {
        // A run that resumes after an approval begins with the results of what was approved.
        let resumed = match value.get("initialResponseMessages") {
            Some(_) => value.list("initialResponseMessages"),
            None => value["steps"][0]["response"].list("messages"),
        };
        let resumed = resumed.iter().take_while(|each| each["role"] == "tool");
        for each in resumed.chain(value.list("steps")) {
            message::item(each, reply)?;
        }
    } else if is_step(value) {
        step(value, reply)?;
    } else if is_object_result(value) {
        reply.step();

        reply.stop(&value["finishReason"])?;
    } else {
        return Ok(false);
    }
    reply.set_object(value.any("_output resolvedOutput object"));
    Ok(true)
}

fn step(step: &Value, reply: &mut Reply) -> Read {
    reply.step();
    if step["content"].is_array() {
        message::blocks(step.list("content"), reply)?;
    } else {
        reply.say(step.text("text"));
        reply.last().has_file |= !step.list("files").is_empty();
        for call in step.list("toolCalls") {
            message::call(call, reply)?;
        }
        message::blocks(step.list("toolResults"), reply)?;
    }
    reply.stop(&step["finishReason"])
}

fn block(part: &Value, reply: &mut Reply) -> Read<bool> {
    let (id, name) = (part.text("toolCallId"), part.text("toolName"));
    match part.kind() {
        "step-start" if reply.role() == ASSISTANT => reply.step(),
        "tool-invocation" if part.has("toolInvocation") => {
            invocation(&part["toolInvocation"], reply)?
        }
        "dynamic-tool" => stated(part, part.required("toolName")?, reply)?,
        // A UI part has the tool's name in its type.
        kind if kind.starts_with("tool-") && part.has("state") => {
            stated(part, &kind["tool-".len()..], reply)?
        }
        "tool-call" => reply.call(
            id,
            part.required("toolName")?,
            message::arguments(part)?,
            Stage::Whole,
        ),
        "tool-result" if part["preliminary"] == true => {}
        "tool-result" => {
            let is_failure =
                part["isError"] == true || listed(FAILED_OUTPUTS, part["output"].kind());
            reply.imply_call(id, name, part.any("input args"));
            reply.result(id, name, part.any("output result"), is_failure);
        }
        "tool-error" | "tool-output-denied" => {
            reply.imply_call(id, name, &part["input"]);
            reply.result(id, name, &part["error"], true);
        }
        kind if kind.starts_with("data-") && part.has("data") => {
            reply.last().data.push(part["data"].clone())
        }
        "custom" if part.has("kind") => {}
        kind => return Ok(listed(UNSPOKEN, kind)),
    }
    Ok(true)
}

/// A call as version 4 keeps it in a UI message.
pub fn invocation(invocation: &Value, reply: &mut Reply) -> Read {
    stated(invocation, invocation.required("toolName")?, reply)
}

/// A call that holds its own state and result.
fn stated(part: &Value, name: &str, reply: &mut Reply) -> Read {
    let is_failure = match part.required("state")? {
        "result" | "output-available" => Some(part["isError"] == true),
        "output-error" | "output-denied" => Some(true),
        "call" | "partial-call" | "input-streaming" | "input-available" | "approval-requested"
        | "approval-responded" => None,
        state => {
            return Err(misread(&format!(
                "adjudge does not know the state `{state:.40}` of a tool call"
            )));
        }
    };
    let id = part.text("toolCallId");
    let stage = if is_failure.is_some() {
        Stage::Whole
    } else {
        Stage::Waiting
    };
    reply.call(id, name, part.any("input args rawInput"), stage);
    if let Some(is_failure) = is_failure {
        reply.result(id, name, part.any("output result errorText"), is_failure);
    }
    Ok(())
}

/// `readUIMessageStream` gives a message again each time that it grows.
fn repeated_later(messages: &[Value]) -> usize {
    let [this, next, ..] = messages else {
        return 0;
    };
    let grows_into = |(part, later): (&Value, &Value)| {
        part["type"] == later["type"]
            && part["toolCallId"] == later["toolCallId"]
            && later.text("text").starts_with(part.text("text"))
    };
    let (parts, later) = (this.list("parts"), next.list("parts"));
    let is_same = this["role"] == ASSISTANT
        && this["parts"].is_array()
        && this.has("id")
        && this["id"] == next["id"];
    usize::from(is_same && parts.len() <= later.len() && parts.iter().zip(later).all(grows_into))
}
