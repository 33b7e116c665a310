//! Reads chat messages and model responses as the OpenAI, Anthropic and AI SDK packages type them.
//!
//! The three differ only in their names for things, so one reader serves all of them.

use std::fmt::Write;

use serde_json::Value;

use crate::error::{Error, Result};

pub struct ToolCall {
    pub name: String,
    /// A string if the model wrote something that is not JSON.
    pub arguments: Value,
}

/// The messages in `value`, or None if it is neither a chat nor a response.
pub fn messages(value: &Value) -> Option<Vec<&Value>> {
    let is_message = |item: &Value| {
        let role = item["role"].as_str().unwrap_or_default();
        let has_body = ["content", "parts", "tool_calls", "function_call"]
            .iter()
            .any(|body| item.get(body).is_some());
        let is_turn = has_body
            && [
                "user",
                "assistant",
                "system",
                "developer",
                "tool",
                "function",
            ]
            .contains(&role);
        is_turn
            || item["type"] == "reasoning"
            || item.get("call_id").is_some()
            || tool_call(item).is_some()
    };
    let list = |items: &Value| {
        items
            .as_array()
            .is_some_and(|items| items.iter().any(is_message))
    };
    let items = match value {
        _ if value["choices"][0]["message"].is_object() => {
            return Some(vec![&value["choices"][0]["message"]]);
        }
        // An AI SDK result's own `content` holds only its last step.
        _ if value["steps"][0]["content"].is_array()
            && value["steps"][0].get("finishReason").is_some() =>
        {
            &value["steps"]
        }
        _ if is_message(value)
            || value.get("finishReason").is_some() && value["content"].is_array() =>
        {
            return Some(vec![value]);
        }
        _ => [
            value,
            &value["messages"],
            &value["output"],
            &value["toolCalls"],
        ]
        .into_iter()
        .find(|items| list(items))?,
    };
    Some(items.as_array()?.iter().collect())
}

/// Whatever has no role, such as a step or a content block, is the model's own.
fn role(message: &Value) -> &str {
    let is_result = message["type"]
        .as_str()
        .is_some_and(|kind| kind.ends_with("_output"));
    message["role"]
        .as_str()
        .unwrap_or(if is_result { "tool" } else { "assistant" })
}

/// The message itself, since a list may hold bare blocks, and then its blocks.
fn blocks(message: &Value) -> impl Iterator<Item = &Value> {
    let lists = ["content", "parts", "tool_calls"].map(|name| message[name].as_array());
    std::iter::once(message).chain(lists.into_iter().flatten().flatten())
}

fn text(message: &Value) -> String {
    let of_block = |block: &'_ Value| match block["type"].as_str() {
        Some("text" | "input_text" | "output_text") => block["text"].as_str().map(str::to_owned),
        _ => block["refusal"].as_str().map(str::to_owned),
    };
    let whole = message["content"].as_str().map(str::to_owned);
    whole
        .into_iter()
        .chain(blocks(message).filter_map(of_block))
        .collect::<Vec<_>>()
        .join("\n")
}

fn tool_call(block: &Value) -> Option<ToolCall> {
    let kind = block["type"].as_str().unwrap_or_default();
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

pub struct Turn {
    pub text: String,
    /// The turns before it, written out.
    pub background: String,
}

/// The last assistant turn, or None if `json` is not a chat.
pub fn last_turn(json: &str) -> Result<Option<Turn>> {
    let value = serde_json::from_str(json).unwrap_or_default();
    let Some(messages) = messages(&value) else {
        return Ok(None);
    };
    let last = messages
        .iter()
        .rposition(|message| role(message) == "assistant");
    let last =
        last.ok_or_else(|| Error::invalid("The transcript has no assistant turn to judge."))?;
    let output = text(messages[last]);
    if output.trim().is_empty() && !tool_calls(&messages[last..]).is_empty() {
        return Err(Error::invalid(
            "The last assistant turn only calls tools, so it has no text to judge. Check it with toHaveToolCalls.",
        ));
    }
    let mut background = String::new();
    for message in &messages[..last] {
        let (role, said) = (role(message), text(message));
        if !said.is_empty() {
            let _ = writeln!(background, "{role}: {said}");
        }
        for block in blocks(message) {
            if let Some(ToolCall { name, arguments }) = tool_call(block) {
                let _ = writeln!(background, "{role} calls {name}: {arguments}");
            }
            let result = if block["type"] == "tool_result" {
                "content"
            } else {
                "output"
            };
            if let Some(result) = block.get(result) {
                let _ = writeln!(background, "tool: {result}");
            }
        }
    }
    Ok(Some(Turn {
        text: output,
        background,
    }))
}
