//! The calls that the app under test makes: stored, replayed and counted.

mod body;
mod call;
mod entry;
mod nearest;
mod request;
mod screen;
mod usage;

pub use call::{Call, Kept, Received, Replayed, Setting};
pub use nearest::Recorded;
pub use usage::logged;
