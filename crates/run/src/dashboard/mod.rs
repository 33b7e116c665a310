//! What `adjudge serve` decides: which uploads it takes, what it stores of them, and the figures
//! on its pages. SQLite only keeps and finds what is made here.
//!
//! A run has one part for each shard. A part is a record without its cases, which is its head, and
//! the items that have arrived: cases, or in LLMAssert's format evaluations.

mod batch;
mod cases;
mod evaluation;
mod parts;
mod redact;
pub mod retention;
mod tally;
#[cfg(test)]
mod tests;
pub mod thresholds;
mod trend;
mod validate;
mod wire;

pub use batch::{Batch, BatchInfo, RecordRange, Rows};
pub use cases::{Cases, Counts};
pub use parts::{Part, RunState, StoredParts, join};
pub use redact::Redact;
pub use tally::{Figures, Tally};
pub use trend::{Trend, TrendRow};
pub use validate::{Issue, MAX_BYTES};
