//! MCP's results of a tool and of a resource. Each is the answer, and also a passage of context.

use serde_json::Value;

use super::Sdk;
use crate::reply::conversation::{ASSISTANT, Event, Reply};
use crate::reply::fields::Fields;
use crate::reply::{Read, message};

pub const SDK: Sdk = Sdk {
    is_own,
    item,
    block,
    ..Sdk::NONE
};

fn is_own(value: &Value) -> bool {
    is_tool_result(value) || value.has_only("contents _meta") && value["contents"][0].has("uri")
}

fn is_tool_result(value: &Value) -> bool {
    value["content"].is_array()
        && value.has_only("content isError structuredContent resultType _meta")
        && (value["content"][0].has("type text") || value.has("isError structuredContent"))
}

fn item(value: &Value, reply: &mut Reply) -> Read<bool> {
    if !is_own(value) {
        return Ok(false);
    }
    reply.open(ASSISTANT);
    message::blocks(value.list("content"), reply)?;
    for each in value.list("contents") {
        resource(each, reply);
    }
    reply.set_object(&value["structuredContent"]);
    let given = match reply.last().text.as_str() {
        "" => value["structuredContent"].clone(),
        text => text.into(),
    };
    reply.last().events.push(Event::Result(given, None));
    Ok(true)
}

fn resource(resource: &Value, reply: &mut Reply) {
    reply.say(resource.text("text"));
    reply.last().has_file |= !resource.has("text");
}

fn block(block: &Value, reply: &mut Reply) -> Read<bool> {
    match block.kind() {
        "resource" => resource(&block["resource"], reply),
        "resource_link" => reply.last().data.push(block.clone()),
        _ => return Ok(false),
    }
    Ok(true)
}
