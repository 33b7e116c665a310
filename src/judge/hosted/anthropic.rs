//! The Anthropic Messages protocol.

use serde_json::{Value, json};

use super::dialect::{Dialect, Structure};
use super::endpoint::{Endpoint, Protocol};
use super::fault::Fault;
use super::prompt::Prompt;
use super::reply::{count, text_blocks};
use crate::config::Effort;
use adjudge_verdict::{Code, Usage};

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
    dialect: |model, effort| Dialect::first_guess(model, true, effort),
    body,
    usage,
    text: |reply| text_blocks(&reply["content"]),
    flaw,
};

fn headers(endpoint: &Endpoint) -> Vec<(&'static str, String)> {
    let mut headers = vec![
        ("anthropic-version", "2026-10-21".to_owned()),
        (
            "anthropic-dangerous-direct-browser-access",
            "true".to_owned(),
        ),
    ];
    headers.extend(endpoint.key_header("x-api-key"));
    headers
}

/// This version of the API rejects any temperature.
fn body(endpoint: &Endpoint, prompt: &Prompt, dialect: Dialect, max_tokens: u32) -> Value {
    let mut body = json!({
        "model": endpoint.model,
        "stream": false,
        "max_tokens": max_tokens,
        "system": prompt.system,
        "messages": [{ "role": "user", "content": prompt.user }],
    });
    match (dialect.effort).or(dialect.no_thinking.then_some(Effort::None)) {
        None => {}
        Some(Effort::None) => body["thinking"] = json!({ "type": "disabled" }),
        Some(Effort::Minimal) => body["output_config"]["effort"] = json!(Effort::Low.name()),
        Some(effort) => body["output_config"]["effort"] = json!(effort.name()),
    }
    if dialect.structure == Structure::Schema {
        body["output_config"]["format"] = json!({ "type": "json_schema", "schema": prompt.schema });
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

fn flaw(reply: &Value) -> Option<Fault> {
    match reply["stop_reason"].as_str() {
        Some("max_tokens" | "model_context_window_exceeded") => Some(Fault::token_limit()),
        Some("refusal") => Some(refusal(reply)),
        Some("schema_enforcement_failed") => Some(Fault::unusable("it broke the reply schema")),
        _ if reply["content"].is_null() => Some(Fault::unusable("it is not a message")),
        _ => None,
    }
}

/// A refusal with a category is the vendor's policy, so asking again would get the same.
fn refusal(reply: &Value) -> Fault {
    let (details, text) = (&reply["stop_details"], text_blocks(&reply["content"]));
    let (category, explanation) = (
        details["category"].as_str(),
        details["explanation"].as_str(),
    );
    let words = [category, explanation, Some(&text)].into_iter().flatten();
    let words: Vec<_> = words.filter(|words| !words.is_empty()).collect();
    let refusal = Fault::refusal(&words.join(": "));
    if category.is_none() {
        return refusal;
    }
    let cause = format!(
        "{}. Reword the request, or use another judge",
        refusal.cause
    );
    Fault::permanent(Code::Refused, cause)
}
