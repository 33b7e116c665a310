//! Everything about a whole run, independent of any test runner.
//!
//! It is a wasm module of its own, so that a plain assertion never loads it. Like the core, it
//! has no I/O and no clock.

pub mod calibrate;
pub mod compare;
pub mod dashboard;
pub mod error;
pub mod evals;
pub mod ingest;
pub mod langsmith;
pub mod options;
pub mod provenance;
pub mod record;
pub mod report;
pub mod stats;
pub mod store;
pub mod summary;
#[cfg(test)]
mod testing;
mod wasm;
