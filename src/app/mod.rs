//! The calls that the app under test makes: stored, replayed and counted.

mod body;
mod call;
mod entry;
mod headers;
mod messages;
mod nearest;
mod request;
mod screen;
mod sending;
mod settings;
mod shown;
mod usage;

pub use call::{Call, Replayed};
pub use nearest::Recorded;
pub use request::Request;
pub use sending::{Kept, Origin, Received, Sending};
pub use settings::Settings;
pub use usage::logged;
