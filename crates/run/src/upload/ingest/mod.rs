//! The dashboard's protocol: a run as ingest payloads, their upload, thresholds and preflight.
//!
//! Our own dashboard gets the run record. Any other, and the JSON file, get LLMAssert's format,
//! whose server refuses a whole batch over one field that is too long and ignores fields that it
//! does not know. So that is fitted to its limits, and the rest travels in added fields.

mod dashboard;
mod evaluation;
pub(crate) mod fit;
pub mod limits;
mod notice;
mod payload;
mod reply;
#[cfg(test)]
mod tests;
mod upload;

pub use dashboard::{Dashboard, DashboardRequest, RemoteThresholds};
pub use notice::{Level, Notice, OnError, Preflight, Severity};
pub use payload::Payload;
pub use reply::DashboardReply;
pub use upload::Upload;

/// Our kinds of check that the wire format has a type for, and those types.
pub(crate) const TYPES: [(&str, &str); 5] = [
    ("grounded", "groundedness"),
    ("pii", "pii"),
    ("tone", "sentiment"),
    ("format", "schema"),
    ("semanticMatch", "fuzzy"),
];

/// The argument that a kind of check holds the output against, which travels as `expected_value`.
pub(crate) fn expected_argument(kind: &str) -> &'static str {
    match kind {
        "tone" => "tone",
        "format" => "format",
        "answer" | "relevance" => "question",
        "rubric" => "criteria",
        "coverage" => "facts",
        "preference" => "other",
        "toolCalls" => "calls",
        _ => "reference",
    }
}

/// The kind under which a score travels, and its judge unless a matcher gave it.
pub(crate) const FEEDBACK: &str = "feedback";
pub(crate) const EVALUATOR: &str = "evaluator";

pub(crate) const FAILURE_REASONS: [&str; 4] =
    ["provider_error", "rate_limited", "timeout", "parse_error"];
pub(crate) const THRESHOLD_SOURCES: [&str; 3] = ["inline", "remote", "default"];

/// The most that one request may hold.
pub const MAX_EVALUATIONS: usize = 500;
const MAX_BYTES: usize = 1_048_576;
