//! The core of adjudge: a [`Request`](pipeline::request::Request) goes in and a verdict comes out.
//!
//! Nothing here does I/O or reads a clock. Whatever needs the outside world goes through
//! [`host::Host`], which JavaScript implements in wasm and tests implement with a script.

pub mod app;
pub mod checks;
pub mod config;
pub mod host;
pub mod input;
pub mod judge;
pub mod pii;
pub mod pipeline;
pub mod reply;
pub mod text;

#[cfg(test)]
mod testing;
#[cfg(target_arch = "wasm32")]
pub mod wasm;
