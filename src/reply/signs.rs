//! Tells a reply of an unknown shape, or one inside the user's object, from plain data.

use serde_json::Value;

use super::fields::Fields;
use super::sdks;
use crate::text::words::listed;

/// No data but a model's has one of these.
const PROOF: &str = "additional_kwargs response_metadata lc_kwargs usageMetadata promptFeedback \
    toolCallId tool_call_id tool_use_id toolUseId functionCall functionResponse thoughtSignature \
    system_fingerprint contentBlockIndex output_text";
const STOPS: &str = "finish_reason finishReason stop_reason stopReason done_reason";
const SPEAKERS: &str = "assistant model ai bot chatbot agent";

/// The path of the first such part, such as ".data.choices[0]". It is empty for `value` itself.
pub fn find(value: &Value) -> Option<String> {
    match value {
        Value::Array(items) => items.iter().enumerate().find_map(|(index, item)| {
            let inside = find(item)?;
            Some(if inside.is_empty() && sdks::is_known(item) {
                inside
            } else {
                format!("[{index}]{inside}")
            })
        }),
        Value::Object(_) if is_known_part(value) || resembles_reply(value) => Some(String::new()),
        Value::Object(fields) => {
            let mut inside = fields.iter();
            inside.find_map(|(name, field)| Some(format!(".{name:.40}{}", find(field)?)))
        }
        _ => None,
    }
}

/// Rich text has blocks of text too, so they prove nothing inside other data.
fn is_known_part(value: &Value) -> bool {
    value.kind() != "text" && sdks::is_known(value) && !value.has_only("content")
}

/// One common field proves nothing: the user's own data may well have a `usage` or a `role`.
pub fn resembles_reply(value: &Value) -> bool {
    let counts_tokens = value["usage"].keys().any(|name| name.contains("okens"));
    let speaks = listed(SPEAKERS, &value.text("role").to_ascii_lowercase());
    let has_body = value.has("content text message parts");
    value.has(PROOF)
        || value.text("object").starts_with("chat.completion")
        || !value.list("tool_calls").is_empty()
        || value.has(STOPS) && (has_body || counts_tokens || value.has("model"))
        || counts_tokens && value.has("model choices candidates")
        || value["steps"].is_array() && value.has("toolCalls")
        || speaks && has_body
        || value.has("type") && value.has("text") && value.has("providerMetadata providerData")
}
