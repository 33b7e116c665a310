//! What the core and the run record must agree on: verdicts, errors and their wording.
//!
//! It depends on no other part of adjudge.

mod conversation;
mod error;
pub mod options;
mod score;
mod usage;
mod verdict;
mod wording;

pub use conversation::{ReplyStep, ToolStep};
pub use error::{Code, Error, Result};
pub use score::Score;
pub use usage::{AppCall, CallSource, Spent, Usage};
pub use verdict::{Citation, Exchange, Finding, Outcome, Verdict};
pub use wording::printable;
