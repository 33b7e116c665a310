//! Errors: reasons why no verdict exists that the user can fix.
//!
//! An error fails an assertion with and without `.not`. An outage is not one.

use serde::Serialize;
use tsify::Tsify;

use crate::Spent;

pub type Result<T, E = Error> = std::result::Result<T, E>;

/// What kind of thing went wrong.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Tsify)]
#[serde(rename_all = "snake_case")]
pub enum Code {
    InvalidArgument,
    InputTooLarge,
    BadKey,
    UnknownModel,
    SpentCredit,
    BadEndpoint,
    RequestRejected,
    PromptTruncated,
    TooSlow,
    UnusableReply,
    Refused,
    NeedsHostedJudge,
    UnsupportedLanguage,
    ModelUnavailable,
    EmbeddingsFailed,
    MissingRecording,
    OverBudget,
    Cancelled,
    MissingPermission,
    NeverSettled,
}

/// The message names the cause and the fix.
#[derive(Clone, Debug, PartialEq, Serialize, Tsify)]
pub struct Error {
    pub code: Code,
    pub message: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub spent: Option<Spent>,
}

impl Error {
    pub fn new(code: Code, message: impl Into<String>) -> Self {
        let message = message.into();
        Self {
            code,
            message,
            spent: None,
        }
    }

    /// Whether the host's `failure` is Deno withholding a permission. It always names the flag.
    pub fn names_a_permission(failure: &str) -> bool {
        failure.contains(" --allow-")
    }

    pub fn invalid(message: impl Into<String>) -> Self {
        Self::new(Code::InvalidArgument, message)
    }
}
