//! The Anthropic Messages protocol.

use serde_json::{Value, json};

use super::dialect::{Dialect, Structure};
use super::endpoint::{Endpoint, Protocol};
use super::fault::Fault;
use super::prompt::{MAX_REPLY_AND_REASONING_TOKENS, MAX_REPLY_TOKENS, Prompt};
use super::reply::{count, text_blocks};
use adjudge_verdict::Usage;

pub static ANTHROPIC: Protocol = Protocol {
    name: "Anthropic",
    vendor_url: "https://api.anthropic.com",
    default_model: "claude-haiku-5-5",
    key_variables: &["ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN"],
    url_variable: "ANTHROPIC_BASE_URL",
    key_option: "anthropicApiKey",
    url_option: "anthropicBaseUrl",
    model_option: "fallbackModel",
    path: |base| {
        format!(
            "{}/v1/messages",
            base.trim_end_matches("/messages").trim_end_matches("/v1")
        )
    },
    headers,
    body,
    usage,
    text,
};

fn headers(endpoint: &Endpoint) -> Vec<(&'static str, String)> {
    let mut headers = vec![
        ("anthropic-version", "2026-10-21".to_owned()),
        (
            "anthropic-dangerous-direct-browser-access",
            "true".to_owned(),
        ),
    ];
    headers.extend(
        endpoint
            .key
            .iter()
            .map(|key| ("authorization", format!("Bearer {}", key.value))),
    );
    headers
}

/// This version of the API rejects any temperature.
fn body(model: &str, prompt: &Prompt, dialect: Dialect) -> Value {
    let mut body = json!({
        "model": model,
        "max_tokens": if dialect.no_thinking { MAX_REPLY_TOKENS } else { MAX_REPLY_AND_REASONING_TOKENS },
        "system": prompt.system,
        "messages": [{ "role": "user", "content": prompt.user }],
    });
    if dialect.no_thinking {
        body["thinking"] = json!({ "type": "disabled" });
    }
    if dialect.structure == Structure::Schema {
        body["output_config"] =
            json!({ "format": { "type": "json_schema", "schema": prompt.schema } });
    }
    body
}

fn usage(reply: &Value) -> Option<Usage> {
    let usage = reply.get("usage").filter(|usage| usage.is_object())?;
    // `input_tokens` leaves out whatever part of the prompt was cached.
    let inputs = [
        "input_tokens",
        "cache_read_input_tokens",
        "cache_creation_input_tokens",
    ];
    let input_tokens = inputs
        .iter()
        .map(|name| count(usage, name))
        .fold(0, u32::saturating_add);
    Some(Usage {
        input_tokens,
        output_tokens: count(usage, "output_tokens"),
    })
}

fn text(reply: &Value) -> Result<String, Fault> {
    let text = text_blocks(&reply["content"]);
    match reply["stop_reason"].as_str() {
        Some("max_tokens" | "model_context_window_exceeded") => Err(Fault::token_limit()),
        Some("refusal") => Err(Fault::refusal(&text)),
        Some("schema_enforcement_failed") => Err(Fault::unusable("it broke the reply schema")),
        _ if reply["content"].is_null() => Err(Fault::unusable("it is not a message")),
        _ => Ok(text),
    }
}
