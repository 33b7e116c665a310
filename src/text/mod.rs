//! Reads text by rule: its structure, sentences, words, quantities and denials.
//!
//! Every result is a byte range into the text that was given, so a finding can
//! quote the user's own words. All of it runs in linear time.

pub mod citations;
mod delimited;
pub mod difference;
pub mod document;
mod entries;
pub mod json;
mod markdown;
pub mod marks;
pub mod negation;
pub mod position;
#[cfg(test)]
mod properties;
mod prose;
pub mod quantities;
pub mod quote;
pub mod scripts;
pub mod sentences;
pub mod words;
