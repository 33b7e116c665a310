//! Errors that the user can fix. They have the shape of the core's, so JavaScript rethrows both
//! alike.

use serde::Serialize;

pub type Result<T, E = Error> = std::result::Result<T, E>;

/// The message names the cause and the fix.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Error {
    pub code: &'static str,
    pub message: String,
}

impl Error {
    pub fn invalid(message: impl Into<String>) -> Self {
        let (code, message) = ("invalid_argument", message.into());
        Self { code, message }
    }
}
