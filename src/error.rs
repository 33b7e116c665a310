//! Errors: reasons why no verdict exists that the user can fix.
//!
//! An error fails an assertion with and without `.not`. An outage is not one: see
//! [`crate::judge::Halt`].

use serde::Serialize;
use tsify::Tsify;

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
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Tsify)]
pub struct Error {
    pub code: Code,
    pub message: String,
}

impl Error {
    pub fn new(code: Code, message: impl Into<String>) -> Self {
        let message = message.into();
        Self { code, message }
    }

    /// Whether the host's `failure` is Deno withholding a permission. It always names the flag.
    pub fn names_a_permission(failure: &str) -> bool {
        failure.contains(" --allow-")
    }

    pub fn invalid(message: impl Into<String>) -> Self {
        Self::new(Code::InvalidArgument, message)
    }
}
