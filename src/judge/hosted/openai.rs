//! The OpenAI Chat Completions protocol, which most local servers and gateways also speak.

use serde_json::{Value, json};

use super::dialect::{Dialect, Structure};
use super::endpoint::{Endpoint, Protocol};
use super::fault::Fault;
use super::prompt::{MAX_REPLY_AND_REASONING_TOKENS, MAX_REPLY_TOKENS, Prompt};
use super::reply::{count, text_blocks};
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
    body,
    usage,
    text,
};

/// Each header, and the variable that fills it.
pub const ACCOUNT_VARIABLES: [(&str, &str); 2] = [
    ("openai-organization", "OPENAI_ORG_ID"),
    ("openai-project", "OPENAI_PROJECT_ID"),
];

fn headers(endpoint: &Endpoint) -> Vec<(&'static str, String)> {
    let key = endpoint
        .key
        .iter()
        .map(|key| match endpoint.url.origin.ends_with(".azure.com") {
            true => ("api-key", key.value.clone()),
            false => ("authorization", format!("Bearer {}", key.value)),
        });
    key.chain(endpoint.account_headers.iter().cloned())
        .collect()
}

fn body(model: &str, prompt: &Prompt, dialect: Dialect) -> Value {
    let mut body = json!({
        "model": model,
        "messages": [
            { "role": "system", "content": prompt.system },
            { "role": "user", "content": prompt.user },
        ],
    });
    match dialect.completion_tokens {
        true => body["max_completion_tokens"] = json!(MAX_REPLY_AND_REASONING_TOKENS),
        false => body["max_tokens"] = json!(MAX_REPLY_TOKENS),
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
    let (input_tokens, output_tokens) = (
        count(usage, "prompt_tokens"),
        count(usage, "completion_tokens"),
    );
    Some(Usage {
        input_tokens,
        output_tokens,
    })
}

fn text(reply: &Value) -> Result<String, Fault> {
    let choice = &reply["choices"][0];
    let message = &choice["message"];
    if let Some(refusal) = message["refusal"]
        .as_str()
        .filter(|refusal| !refusal.is_empty())
    {
        return Err(Fault::refusal(refusal));
    }
    match choice["finish_reason"].as_str() {
        Some("length") => Err(Fault::token_limit()),
        Some("content_filter") => Err(Fault::refusal("its content filter stopped the reply")),
        _ if !message.is_object() => Err(Fault::unusable("it is not a chat completion")),
        _ => Ok(text_blocks(&message["content"])),
    }
}
