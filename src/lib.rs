//! The core of adjudge: a [`Request`](request::Request) goes in and a verdict comes out.
//!
//! Nothing here does I/O or reads a clock. Whatever needs the outside world goes through
//! [`host::Host`], which JavaScript implements in wasm and tests implement with a script.

pub mod assessment;
pub mod chat;
pub mod checks;
pub mod config;
pub mod error;
pub mod evaluate;
pub mod host;
pub mod input;
pub mod judge;
pub mod message;
pub mod offline;
pub mod pii;
pub mod redaction;
pub mod request;
pub mod score;
pub mod text;
pub mod threshold;
pub mod verdict;
mod votes;

#[cfg(test)]
mod testing;
#[cfg(target_arch = "wasm32")]
pub mod wasm;
