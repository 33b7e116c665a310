//! Judges' answers kept on disk: a private cache, and recordings to commit.
//!
//! What is stored is an answer before any threshold or `.not`, so changing those
//! asks nobody again. Only valid answers get here, never an outage or an error.

pub mod cache;
pub mod cache_file;
mod entry;
pub mod offline;
mod question;
pub mod recordings;
mod released;

pub use entry::{Entry, Source};
pub use question::Question;
