//! Decides which text of a chat is judged, and writes out the rest as its background.

use std::fmt::Write;

use serde_json::Value;

use super::{
    ToolCall, UNSPOKEN_BLOCKS, blocks, is_step, kind, messages, role, said, tool_call, tool_calls,
};
use crate::text::words::listed;
use adjudge_verdict::{Error, Result};

/// A longer string with no space in it is an encoded file, which tells a judge nothing.
const MAX_TOKEN_BYTES: usize = 1000;

pub struct Turn {
    pub text: String,
    /// The turns before it, written out.
    pub background: String,
    /// What the user said last in them.
    pub question: String,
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
    // A response of OpenAI's, or a list of blocks, spreads one turn over several items.
    let is_piece = |item: &Value| {
        role(item) == "assistant" && item["type"].is_string() && item.get("stop_reason").is_none()
    };
    let earlier = messages[..=last]
        .iter()
        .rev()
        .take_while(|item| is_piece(item));
    let first = last + 1 - earlier.count().max(1);
    let turn = &messages[first..=last];
    let output = text(turn);
    if output.trim().is_empty() {
        require_silence(turn)?;
    }
    let mut background = String::new();
    for message in &messages[..first] {
        let (role, said) = (role(message), text(&[message]));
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
                let _ = writeln!(background, "tool: {}", without_files(result));
            }
        }
    }
    let by_user = messages[..first]
        .iter()
        .filter(|message| role(message) == "user");
    let asked = by_user.rev().find(|message| !text(&[message]).is_empty());
    Ok(Some(Turn {
        text: output,
        background,
        question: asked.map(|message| text(&[message])).unwrap_or_default(),
    }))
}

/// A turn that holds something other than text is not blank, and a blank is free of PII.
fn require_silence(turn: &[&Value]) -> Result<()> {
    if !tool_calls(turn).is_empty() {
        return Err(Error::invalid(
            "The last assistant turn only calls tools, so it has no text to judge. Check it with toHaveToolCalls.",
        ));
    }
    let is_read = |block: &Value| {
        block["role"].is_string()
            || is_step(block)
            || said(block).is_some()
            || listed(UNSPOKEN_BLOCKS, kind(block))
    };
    match turn.iter().flat_map(|message| blocks(message)).all(is_read) {
        true => Ok(()),
        false => Err(Error::invalid(
            "The last assistant turn has content, but no text part to judge. Pass the text itself.",
        )),
    }
}

fn without_files(value: &Value) -> Value {
    match value {
        Value::String(text)
            if text.len() > MAX_TOKEN_BYTES
                && text.bytes().all(|byte| byte.is_ascii_graphic())
                && !text.contains('"') =>
        {
            "(a file)".into()
        }
        Value::Array(items) => items.iter().map(without_files).collect(),
        Value::Object(fields) => fields
            .iter()
            .map(|(name, field)| (name, without_files(field)))
            .collect(),
        _ => value.clone(),
    }
}

fn text(messages: &[&Value]) -> String {
    let mut text = String::new();
    for message in messages {
        let content = &message["content"];
        let data = content.is_object().then(|| content.to_string());
        let whole = content.as_str().or(data.as_deref());
        for piece in whole.into_iter().chain(blocks(message).filter_map(said)) {
            // Citations cut a sentence into blocks, which bring their own spaces and punctuation.
            let runs_on = text.is_empty()
                || text.ends_with(|c: char| c.is_whitespace() || "(“*".contains(c))
                || piece.starts_with(|c: char| c.is_whitespace() || ".,;:!?)”".contains(c));
            text.extend([if runs_on { "" } else { "\n" }, piece]);
        }
    }
    text
}
