//! Mistral, which is OpenAI's Chat Completions with a wrapper round each chunk.

use serde_json::Value;

use super::Sdk;
use crate::reply::conversation::Reply;
use crate::reply::fields::Fields;
use crate::reply::{Read, message};
use crate::text::words::listed;

pub const SDK: Sdk = Sdk {
    is_own,
    item,
    block,
    ..Sdk::NONE
};

fn is_own(value: &Value) -> bool {
    value.has_only("data") && super::openai_chat::is_completion(&value["data"])
}

fn item(value: &Value, reply: &mut Reply) -> Read<bool> {
    if is_own(value) {
        message::item(&value["data"], reply)?;
    }
    Ok(is_own(value))
}

fn block(block: &Value, reply: &mut Reply) -> Read<bool> {
    reply.last().has_file |= block.kind() == "document_url";
    Ok(listed("document_url reference", block.kind()))
}
