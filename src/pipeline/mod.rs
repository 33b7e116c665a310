//! The steps that every assertion takes, from its request to its verdict and message.

mod asking;
pub mod assessment;
pub mod conclude;
mod debug;
pub mod evaluate;
mod explain;
pub mod langsmith;
pub mod message;
pub mod outages;
pub mod printed;
pub mod redaction;
pub mod request;
mod subject;
pub mod threshold;
mod turns;
mod votes;
