//! The run record: a stored format that later versions must open.
//!
//! It holds observations, and no statistics, so that records can be merged. A reader ignores
//! fields that it does not know, and sets that may grow (kinds of check, error codes) are plain
//! strings. So an added optional field keeps [`VERSION`]; any other change raises it.
//!
//! The comments on these types are the descriptions in the JSON Schema.

mod app;
mod case;
pub mod direction;
mod measure;
mod merge;
mod problem;
pub mod provenance;
mod read;
mod run;
mod sample;
pub mod store;

pub use adjudge_verdict::{Citation, Finding, Outcome, ReplyStep, Spent, Usage, Verdict};
pub use app::AppCost;
pub use case::{Case, Cost, Identity, PassRate, Status, Variant, of_variant};
pub use measure::names_measure;
pub use merge::{MergedShard, merge};
pub use problem::{Frame, MissedGate, Problem, RunError};
pub use read::read;
pub use run::{Ci, Git, Run, Runner, Shard, ShardGroup};
pub use sample::{Assertion, Expectation, Feedback, FeedbackScore, Sample, SampleStatus, share_of};

use serde::{Deserialize, Deserializer};
use serde_json::Value;

pub const VERSION: u32 = 1;

/// Reads a user's `null` as a value, where serde would read it as absent.
fn present<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<Value>, D::Error> {
    Value::deserialize(deserializer).map(Some)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_published_schema_matches_the_types() {
        let path = concat!(
            env!("CARGO_MANIFEST_DIR"),
            "/../../docs/run-record.schema.json"
        );
        let schema = schemars::schema_for!(Run).to_value();
        if std::env::var_os("UPDATE_SCHEMA").is_some() {
            std::fs::write(path, format!("{schema:#}\n")).unwrap();
        }
        let published: Value = serde_json::from_slice(&std::fs::read(path).unwrap()).unwrap();
        let fix = "UPDATE_SCHEMA=1 cargo test -p adjudge-run schema && npm run format";
        assert!(published == schema, "The schema is out of date. Run: {fix}");
    }
}
