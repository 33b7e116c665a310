//! One file for each SDK's shapes. To add one, write its file and give it a line in [`ALL`].

use serde_json::Value;

use super::conversation::Reply;
use super::{Read, message};

mod ai_sdk;
mod ai_sdk_stream;
mod anthropic;
mod bedrock;
mod gemini;
mod langchain;
mod langgraph;
mod mastra;
mod mcp;
mod mistral;
mod ollama;
mod openai_agents;
mod openai_chat;
mod openai_responses;

pub use ai_sdk::invocation;

/// The first that takes a value reads it, so the more particular come first.
const ALL: [Sdk; 15] = [
    mastra::SDK,
    openai_agents::SDK,
    openai_responses::SDK,
    openai_chat::SDK,
    ai_sdk::SDK,
    ai_sdk_stream::SDK,
    anthropic::SDK,
    gemini::SDK,
    bedrock::SDK,
    langchain::SDK,
    langgraph::SDK,
    mistral::SDK,
    ollama::SDK,
    mcp::SDK,
    message::SHARED,
];

/// Gives false, and changes nothing, if the value is not this SDK's.
type Reader = fn(&Value, &mut Reply) -> Read<bool>;

pub struct Sdk {
    /// Whether a value could be nothing else. One such item makes a whole list a reply.
    pub is_own: fn(&Value) -> bool,
    /// Reads a response, a message or a chunk.
    pub item: Reader,
    /// Reads a part of a message.
    pub block: Reader,
    /// How many items at the start of a list a later one says again.
    pub repeated_later: fn(&[Value]) -> usize,
}

impl Sdk {
    pub const NONE: Self = Self {
        is_own: |_| false,
        item: |_, _| Ok(false),
        block: |_, _| Ok(false),
        repeated_later: |_| 0,
    };
}

pub fn is_known(value: &Value) -> bool {
    (value.is_object() || value.is_array()) && ALL.iter().any(|sdk| (sdk.is_own)(value))
}

pub fn read(reader: fn(&Sdk) -> Reader, value: &Value, reply: &mut Reply) -> Read<bool> {
    for sdk in &ALL {
        if reader(sdk)(value, reply)? {
            return Ok(true);
        }
    }
    Ok(false)
}

pub fn repeated_later(items: &[Value]) -> usize {
    let mut skipped = 0;
    while let Some(more) = (ALL
        .iter()
        .map(|sdk| (sdk.repeated_later)(&items[skipped..])))
    .find(|&count| count > 0)
    {
        skipped += more;
    }
    skipped
}
