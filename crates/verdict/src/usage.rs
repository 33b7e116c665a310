//! What judges and the app's own calls used and cost.

use serde::{Deserialize, Serialize};
use tsify::Tsify;

/// Tokens of one call, or over all of a verdict's requests.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, Tsify)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
pub struct Usage {
    pub input_tokens: u32,
    pub output_tokens: u32,
}

/// What judges used for a check that ended in an error. Unusable replies are paid for too.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, Tsify)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
pub struct Spent {
    pub usage: Usage,
    /// Absent if the model's price is unknown.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cost_usd: Option<f64>,
}

/// One call that the app under test made.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Tsify)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
pub struct AppCall {
    pub source: CallSource,
    /// Absent if the call was not to a model, and empty if nothing named the model.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub model: Option<String>,
    /// Absent if the reply counted no tokens.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub usage: Option<Usage>,
    /// Absent if the tokens or the price are unknown. For a replay, what the original cost.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cost_usd: Option<f64>,
    /// Until the reply's end. For a replay, what the original took.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub latency_ms: Option<f64>,
}

/// `sent` and `replayed` come from `recordedFetch`, and `logged` from `logUsage`. A `stray` one
/// stands for a call that was made while this test and others ran, and could not be tied to one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, Tsify)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum CallSource {
    Sent,
    Replayed,
    Logged,
    Stray,
}
