//! Everything about a whole run, independent of any test runner.
//!
//! It is a wasm module of its own, so that a plain assertion never loads it. Like the core, it
//! has no I/O and no clock.

pub mod analysis;
pub mod dashboard;
mod digest;
pub mod init;
pub mod options;
pub mod record;
#[cfg(test)]
mod testing;
pub mod upload;
