//! The user's own function or AI SDK model as the judge.
//!
//! The host answers these "requests" by calling it, so the rest of the chain needs no other path.

use serde_json::{Value, json};

use super::endpoint::{BaseUrl, Endpoint, Protocol};
use super::fault::Fault;
use super::prompt::MAX_REPLY_AND_REASONING_TOKENS;
use super::reply::{count, text_blocks};
use crate::config::JudgeIdentity;
use adjudge_verdict::Usage;

static OWN: Protocol = Protocol {
    name: "your own",
    vendor_url: "",
    default_model: "judge function",
    key_variables: &[],
    url_variable: "",
    key_option: "judge",
    url_option: "judge",
    model_option: "judge",
    path: |path| path.to_owned(),
    headers: |_| Vec::new(),
    body: |_, prompt, _| {
        let (system, user, schema) = (&prompt.system, &prompt.user, &prompt.schema);
        json!({ "system": system, "user": user, "schema": schema, "maxTokens": MAX_REPLY_AND_REASONING_TOKENS })
    },
    usage,
    text,
};

impl JudgeIdentity {
    pub fn name(&self) -> &str {
        self.model
            .as_deref()
            .or(self.id.as_deref())
            .unwrap_or(OWN.default_model)
    }

    pub fn endpoint(&self) -> Endpoint {
        let (origin, path) = (
            "config.judge".to_owned(),
            self.id.clone().unwrap_or_default(),
        );
        Endpoint {
            protocol: &OWN,
            url: BaseUrl {
                origin,
                path,
                query: String::new(),
            },
            model: self.name().to_owned(),
            key: None,
            url_source: Some("`judge`"),
            account_headers: Vec::new(),
        }
    }
}

/// The AI SDK has given a count both as a number and as an object with a total.
fn usage(reply: &Value) -> Option<Usage> {
    let usage = reply.get("usage")?;
    let tokens = |name: &str| count(usage, name).max(count(&usage[name], "total"));
    Some(Usage {
        input_tokens: tokens("inputTokens"),
        output_tokens: tokens("outputTokens"),
    })
}

fn text(reply: &Value) -> Result<String, Fault> {
    let finish = &reply["finishReason"];
    match finish.as_str().or(finish["unified"].as_str()) {
        Some("length") => Err(Fault::token_limit()),
        Some("content-filter") => Err(Fault::refusal("its content filter stopped the reply")),
        _ => Ok(text_blocks(&reply["content"])),
    }
}
