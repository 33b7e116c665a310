//! Reads text by rule: its sentences, claims, words, quantities and denials.
//!
//! Every result is a byte range into the text that was given, so a finding can
//! quote the user's own words. All of it runs in linear time.

pub mod chatter;
pub mod claims;
pub mod difference;
pub mod markdown;
pub mod negation;
pub mod position;
#[cfg(test)]
mod properties;
pub mod quantities;
pub mod quote;
pub mod sentences;
pub mod words;
