//! The offline judge's rules: how small models' outputs and exact checks become a score.
//!
//! The models themselves run in a wasm module of their own, reached through [`models::Models`].

pub mod claims;
mod classifier;
pub mod codes;
pub mod correct;
mod echo;
pub mod format;
pub mod grounding;
pub mod language;
pub mod leak;
mod margin;
mod marks;
pub mod meaning;
pub mod models;
pub mod names;
mod noise;
pub mod parts;
pub mod refusal;
pub mod relevance;
mod together;
pub mod tone;
pub mod toxicity;
