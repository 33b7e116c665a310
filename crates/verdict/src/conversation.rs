//! A reply as the core writes it and the run record keeps it, whichever SDK made it.

use serde::{Deserialize, Serialize};
use serde_json::Value;
use tsify::Tsify;

/// One message of a conversation, or one step of the assistant's. It holds no thinking.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, Tsify)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
pub struct ReplyStep {
    /// "assistant", "user", "system" or "tool".
    pub role: String,
    /// For the assistant's steps, the turn as findings count it, from 1.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub turn: Option<u32>,
    /// For a choice after the first, its index.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub choice: Option<u32>,
    pub text: String,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub tools: Vec<ToolStep>,
    /// Structured output, and data for the app.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[tsify(type = "unknown[]")]
    pub data: Vec<Value>,
    /// Whether the provider marked it as declined or blocked.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub refused: bool,
    /// Whether it held an image or a file, which is left out.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub has_file: bool,
}

/// A tool call with its result, or a result whose call is not in the reply.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, Tsify)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
pub struct ToolStep {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[tsify(type = "unknown")]
    pub arguments: Option<Value>,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[tsify(type = "unknown")]
    pub result: Option<Value>,
    /// Absent if the reply holds no result for the call.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub succeeded: Option<bool>,
}
