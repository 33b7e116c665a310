//! The user's own function or AI SDK model as the judge.
//!
//! The host answers these "requests" by calling it, so the rest of the chain needs no other path.

use serde_json::{Value, json};

use super::dialect::Dialect;
use super::endpoint::{BaseUrl, Endpoint, Protocol};
use super::fault::Fault;
use super::reply::{count, text_blocks, with_thought};
use crate::config::{Effort, JudgeIdentity};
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
    // Nothing says whether the model behind it thinks, so it gets the room to.
    dialect: |model, _| Dialect::first_guess(model, false, Some(Effort::Medium)),
    body: |endpoint, prompt, _, max_tokens| {
        let effort = endpoint.effort.map(Effort::name);
        let (system, user, schema) = (&prompt.system, &prompt.user, &prompt.schema);
        json!({ "system": system, "user": user, "schema": schema, "maxTokens": max_tokens, "effort": effort })
    },
    usage,
    text: |reply| text_blocks(&reply["content"]),
    flaw,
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
            extra_headers: Vec::new(),
            effort: None,
        }
    }
}

/// The AI SDK has given a count both as a number and as an object with a total.
fn usage(reply: &Value) -> Option<Usage> {
    let usage = reply.get("usage")?;
    let tokens = |name: &str| count(usage, name).max(count(&usage[name], "total"));
    let counted = Usage {
        input_tokens: tokens("inputTokens"),
        output_tokens: tokens("outputTokens"),
    };
    Some(with_thought(
        counted,
        tokens("reasoningTokens"),
        tokens("totalTokens"),
    ))
}

fn flaw(reply: &Value) -> Option<Fault> {
    let finish = &reply["finishReason"];
    match finish.as_str().or(finish["unified"].as_str()) {
        Some("length") => Some(Fault::token_limit()),
        Some("content-filter") => Some(Fault::refusal("its content filter stopped the reply")),
        _ => None,
    }
}
