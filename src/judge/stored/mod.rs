//! Hosted judges' answers kept on disk: a private cache, and recordings to commit.
//!
//! What is stored is the answer to one request, before any threshold or `.not`, so changing those
//! asks nobody again. Only valid answers get here, never an outage or an error.

pub mod cache;
mod entry;
pub mod recordings;
pub mod released_splitting;

pub use entry::Entry;
