//! Writes a reply out, for a judge to read.

use std::fmt::Write;

use serde_json::Value;

use super::conversation::{Event, Reply};

/// A longer string with no space in it is an encoded file, which tells a judge nothing.
const MAX_TOKEN_BYTES: usize = 1000;

pub struct Transcript {
    pub text: String,
    /// Where each message starts.
    pub starts: Vec<usize>,
}

impl Transcript {
    /// The app's instructions are often private, and long enough to crowd out the rest.
    pub fn without_system(&self, reply: &Reply) -> String {
        let messages = reply.messages.iter().zip(self.starts.windows(2));
        messages
            .filter(|(message, _)| !matches!(message.role, "system" | "developer"))
            .filter_map(|(_, ends)| self.text.get(ends[0]..ends[1]))
            .collect()
    }
}

/// The first `count` messages.
pub fn write(reply: &Reply, count: usize) -> Transcript {
    let (mut text, mut starts) = (String::new(), Vec::new());
    for message in reply.messages.iter().take(count) {
        starts.push(text.len());
        let role = message.role;
        if !message.text.is_empty() {
            let _ = writeln!(text, "{role}: {}", message.text);
        }
        for event in &message.events {
            let _ = match event {
                Event::Call(index) => {
                    let call = &reply.calls.all[*index];
                    writeln!(text, "{role} calls {}: {}", call.name, call.arguments)
                }
                Event::Result(result, _) if result.is_null() || *result == message.text => Ok(()),
                Event::Result(result, _) => writeln!(text, "tool: {}", without_files(result)),
            };
        }
    }
    starts.push(text.len());
    Transcript { text, starts }
}

pub fn without_files(value: &Value) -> Value {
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
