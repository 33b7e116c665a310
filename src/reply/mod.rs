//! Reads chat messages and model responses as the OpenAI, Anthropic and AI SDK packages type them.
//!
//! The three differ only in their names for things, so one reader serves all of them.

use serde_json::Value;

use crate::text::words::listed;

mod turn;

pub use turn::{Turn, last_turn};

const ROLES: &str = "user assistant system developer tool function";
const TEXT_BLOCKS: &str = "text input_text output_text";
const TEXT_FIELDS: &str =
    "type text citations annotations logprobs cache_control state providerMetadata providerOptions";
const UNSPOKEN_BLOCKS: &str = "reasoning thinking redacted_thinking step-start source";
/// The tools that OpenAI runs or defines itself. An item's type is the name and "_call".
const BUILT_IN_TOOLS: &str = "web_search file_search code_interpreter image_generation computer shell local_shell apply_patch";

pub struct ToolCall {
    pub name: String,
    /// A string if the model wrote something that is not JSON.
    pub arguments: Value,
}

/// The messages in `value`, or None if it is neither a chat nor a response.
///
/// One field proves nothing: the user's own data may well have a `call_id` or a `type`, and taking
/// it for a chat would leave it unchecked.
pub fn messages(value: &Value) -> Option<Vec<&Value>> {
    let is_chat = |items: &&Value| {
        items
            .as_array()
            .is_some_and(|items| items.iter().any(is_message) || is_content(items))
    };
    let items = match value {
        _ if value["choices"][0]["message"].is_object() => {
            return Some(vec![&value["choices"][0]["message"]]);
        }
        _ if value["object"] == "response" => &value["output"],
        // An AI SDK result's own `content` holds only its last step.
        _ if is_step(&value["steps"][0]) => &value["steps"],
        _ if is_message(value) => return Some(vec![value]),
        _ => [
            value,
            &value["messages"],
            &value["output"],
            &value["toolCalls"],
        ]
        .into_iter()
        .find(is_chat)?,
    };
    Some(items.as_array()?.iter().collect())
}

fn is_message(item: &Value) -> bool {
    let has_body = ["content", "parts", "tool_calls", "function_call"]
        .iter()
        .any(|body| item.get(body).is_some());
    has_body && listed(ROLES, item["role"].as_str().unwrap_or_default())
        || is_step(item)
        || tool_call(item).is_some()
}

fn is_step(item: &Value) -> bool {
    item.get("finishReason").is_some() && item["content"].is_array()
}

/// Whether these are the blocks of one reply that called no tool.
fn is_content(items: &[Value]) -> bool {
    let is_text = |block: &Value| {
        let mut fields = block.as_object().into_iter().flatten();
        said(block).is_some() && fields.all(|(name, _)| listed(TEXT_FIELDS, name))
    };
    items.iter().any(is_text)
        && items
            .iter()
            .all(|block| is_text(block) || listed(UNSPOKEN_BLOCKS, kind(block)))
}

fn kind(block: &Value) -> &str {
    block["type"].as_str().unwrap_or_default()
}

/// Whatever has no role, such as a step or a content block, is the model's own.
fn role(message: &Value) -> &str {
    let is_result = kind(message).ends_with("_output");
    message["role"]
        .as_str()
        .unwrap_or(if is_result { "tool" } else { "assistant" })
}

/// The message itself, since a list may hold bare blocks, and then its blocks.
fn blocks(message: &Value) -> impl Iterator<Item = &Value> {
    let lists = ["content", "parts", "tool_calls"].map(|name| message[name].as_array());
    std::iter::once(message).chain(lists.into_iter().flatten().flatten())
}

fn said(block: &Value) -> Option<&str> {
    match listed(TEXT_BLOCKS, kind(block)) {
        true => block["text"].as_str(),
        false => block["refusal"]
            .as_str()
            .or(block["audio"]["transcript"].as_str()),
    }
}

fn tool_call(block: &Value) -> Option<ToolCall> {
    let kind = kind(block);
    if let Some(name) = kind
        .strip_suffix("_call")
        .filter(|name| listed(BUILT_IN_TOOLS, name))
    {
        let arguments = block.get("action").or(block.get("operation")).cloned();
        return Some(ToolCall {
            name: name.to_owned(),
            arguments: arguments.unwrap_or_else(|| Value::Object(Default::default())),
        });
    }
    let (name, source) = match kind {
        "function" | "custom" => (block[kind]["name"].as_str()?, &block[kind]),
        "tool-call" | "dynamic-tool" => (block["toolName"].as_str()?, block),
        "function_call" | "custom_tool_call" | "mcp_call" => (block["name"].as_str()?, block),
        "tool_use" | "server_tool_use" | "mcp_tool_use" => (block["name"].as_str()?, block),
        _ if block["function_call"].is_object() => (
            block["function_call"]["name"].as_str()?,
            &block["function_call"],
        ),
        // The AI SDK's UI messages put the tool's name in the type.
        _ => (
            kind.strip_prefix("tool-")
                .filter(|_| block["state"].is_string())?,
            block,
        ),
    };
    let arguments = match ["arguments", "input", "args"]
        .iter()
        .find_map(|name| source.get(name))?
    {
        Value::String(text) if text.trim().is_empty() => Value::Object(Default::default()),
        Value::String(text) => serde_json::from_str(text).unwrap_or_else(|_| text.as_str().into()),
        arguments => arguments.clone(),
    };
    Some(ToolCall {
        name: name.to_owned(),
        arguments,
    })
}

/// Every call that the assistant made, in order.
pub fn tool_calls(messages: &[&Value]) -> Vec<ToolCall> {
    let own = messages
        .iter()
        .filter(|message| role(message) == "assistant");
    own.flat_map(|message| blocks(message))
        .filter_map(tool_call)
        .collect()
}
