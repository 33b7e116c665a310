//! What scores mean: statistics, gates, summaries, comparisons and the report's figures.

pub mod calibrate;
pub mod compare;
pub mod evals;
pub mod report;
pub mod result;
pub mod stats;
pub mod summary;
