//! The OpenAI Chat Completions protocol, which most local servers and gateways also speak.

use serde_json::{Value, json};

use super::dialect::{Dialect, Structure};
use super::endpoint::{Endpoint, Protocol};
use super::fault::Fault;
use super::prompt::Prompt;
use super::reply::{count, text_blocks, with_thought};
use crate::config::Effort;
use adjudge_verdict::Usage;

pub static OPENAI: Protocol = Protocol {
    name: "OpenAI",
    vendor_url: "https://api.openai.com/v1",
    default_model: "gpt-5.4-mini",
    key_variables: &["OPENAI_API_KEY"],
    url_variable: "OPENAI_BASE_URL",
    key_option: "openaiApiKey",
    url_option: "openaiBaseUrl",
    model_option: "primaryModel",
    path: |base| {
        format!(
            "{}/chat/completions",
            base.trim_end_matches("/chat/completions")
        )
    },
    headers,
    dialect: |model, effort| Dialect::first_guess(model, false, effort),
    body,
    usage,
    text: |reply| text_blocks(&reply["choices"][0]["message"]["content"]),
    flaw,
};

/// Each header, and the variable that fills it.
pub const ACCOUNT_VARIABLES: [(&str, &str); 2] = [
    ("openai-organization", "OPENAI_ORG_ID"),
    ("openai-project", "OPENAI_PROJECT_ID"),
];

fn headers(endpoint: &Endpoint) -> Vec<(&'static str, String)> {
    let key = endpoint.key_header("api-key").into_iter();
    key.chain(endpoint.account_headers.iter().cloned())
        .collect()
}

fn body(endpoint: &Endpoint, prompt: &Prompt, dialect: Dialect, max_tokens: u32) -> Value {
    let mut body = json!({
        "model": endpoint.model,
        "stream": false,
        "messages": [
            { "role": "system", "content": prompt.system },
            { "role": "user", "content": prompt.user },
        ],
    });
    match dialect.completion_tokens {
        true => body["max_completion_tokens"] = json!(max_tokens),
        false => body["max_tokens"] = json!(max_tokens),
    }
    if let Some(effort) = (dialect.effort).or(dialect.no_thinking.then_some(Effort::None)) {
        body["reasoning_effort"] = json!(effort.name());
    }
    if dialect.temperature {
        body["temperature"] = json!(0);
    }
    match dialect.structure {
        Structure::Schema => {
            let schema = json!({ "name": "verdict", "strict": true, "schema": prompt.schema });
            body["response_format"] = json!({ "type": "json_schema", "json_schema": schema });
        }
        Structure::AnyJson => body["response_format"] = json!({ "type": "json_object" }),
        Structure::Unconstrained => {}
    }
    body
}

fn usage(reply: &Value) -> Option<Usage> {
    let usage = reply.get("usage").filter(|usage| usage.is_object())?;
    let counted = Usage {
        input_tokens: count(usage, "prompt_tokens"),
        output_tokens: count(usage, "completion_tokens"),
    };
    let thought = count(&usage["completion_tokens_details"], "reasoning_tokens")
        .max(count(usage, "reasoning_tokens"));
    Some(with_thought(counted, thought, count(usage, "total_tokens")))
}

fn flaw(reply: &Value) -> Option<Fault> {
    let choice = &reply["choices"][0];
    let message = &choice["message"];
    if let Some(refusal) = message["refusal"]
        .as_str()
        .filter(|refusal| !refusal.is_empty())
    {
        return Some(Fault::refusal(refusal));
    }
    match choice["finish_reason"].as_str() {
        Some("length") => Some(Fault::token_limit()),
        Some("content_filter") => Some(Fault::refusal("its content filter stopped the reply")),
        _ if !message.is_object() => Some(Fault::unusable("it is not a chat completion")),
        _ => None,
    }
}
