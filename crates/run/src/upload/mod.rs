//! The payloads that carry a run elsewhere, and what to make of the replies.

pub mod ingest;
pub mod langsmith;
