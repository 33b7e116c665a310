//! Reads users' arguments and options into typed values, with errors that name the option.

use adjudge_verdict::options;
use serde::de::DeserializeOwned;
use serde_json::Value;

use adjudge_verdict::{Error, Result};

/// `owner` is the path of `value` in the user's terms, such as "config", or "" for an argument.
pub fn read<T: DeserializeOwned>(owner: &str, value: Value) -> Result<T> {
    options::read(owner, value).map_err(Error::invalid)
}

pub fn unknown_option(path: &str, name: &str, known: &[&str]) -> Error {
    Error::invalid(options::unknown_option(path, name, known))
}
