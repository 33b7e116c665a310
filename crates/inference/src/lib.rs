//! Runs the offline judge's models: BERT, DistilBERT and DeBERTa-v2/3 encoders.
//!
//! A [`Preparer`] turns a model's published files into a [`Prepared`] form with 8-bit weights,
//! which is a quarter of the size and which a [`Loader`] reads back without conversion. A
//! [`Model`] uses that form and hands out [`Job`]s, which [`step`] advances one layer at a time
//! so that the host can yield in between.
//!
//! V8 optimises the whole of any function that holds a busy loop, anew in each process, and a large
//! one costs more than reading a model. So such loops are `#[inline(never)]`, in small functions.
//!
//! There is no I/O here, and no verdict: the core decides what the numbers mean.

mod batch;
mod config;
mod entities;
mod error;
mod job;
mod math;
mod model;
mod network;
mod text;
mod weights;

pub use batch::step;
pub use entities::Entity;
pub use error::{Error, Result};
pub use job::{Job, Output};
pub use model::Model;
pub use weights::{Loader, Prepared, Preparer};
