//! What `adjudge serve` decides: which payloads it takes, what it stores of them, and the figures
//! on its pages. SQLite only keeps and finds what is made here.

mod batch;
mod cases;
mod evaluation;
mod tally;
#[cfg(test)]
mod tests;
pub mod thresholds;
mod trend;
mod validate;
mod wire;

pub use batch::{Batch, Redact, Rows, RunInfo};
pub use cases::{Cases, StoredTest};
pub use tally::{Figures, Tally};
pub use trend::{Trend, TrendRow};
pub use validate::{Issue, MAX_BYTES};
