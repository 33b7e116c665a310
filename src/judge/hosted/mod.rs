//! Asks a model over HTTP: which judges, in what protocol, with what retries and at what cost.

mod anthropic;
mod attempt;
pub(super) mod budget;
mod chain;
pub(super) mod dialect;
pub(crate) mod endpoint;
mod exchange;
mod fault;
mod openai;
pub mod overall;
mod own;
pub(super) mod price;
pub mod prompt;
pub mod reply;
pub(super) mod schedule;
mod secrets;
pub(super) mod selection;
mod truncation;

#[cfg(test)]
mod tests;

pub use chain::{Answer, Hosted};
pub use price::cost_usd;
pub use secrets::{credentials_in, looks_like_token, secrets};
