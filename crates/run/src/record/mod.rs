//! The run record: a stored format that later versions must open.
//!
//! It holds observations, and no statistics, so that records can be merged. A reader ignores
//! fields that it does not know, and sets that may grow (kinds of check, error codes) are plain
//! strings. So an added optional field keeps [`VERSION`]; any other change raises it.
//!
//! The comments on these types are the descriptions in the JSON Schema.

mod case;
mod run;
mod sample;
mod verdict;

pub use case::{Case, Cost, PassRate, Status};
pub use run::{Ci, Git, Run, RunError, Runner, Shard};
pub use sample::{Assertion, Feedback, FeedbackScore, Problem, Sample, SampleStatus};
pub use verdict::{Citation, Finding, Outcome, Usage, Verdict};

use serde::{Deserialize, Deserializer};
use serde_json::Value;

pub const VERSION: u32 = 1;

/// Reads a user's `null` as a value, where serde would read it as absent.
fn present<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<Value>, D::Error> {
    Value::deserialize(deserializer).map(Some)
}
