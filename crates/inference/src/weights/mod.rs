//! The prepared form of a model: a body that is used where it lies, and the word table.
//!
//! The body is an index, then the configuration, the sorted vocabulary and the other weights, each
//! at a multiple of four bytes. A large matrix `NAME` has 8 bits, with row scales in `NAME.scales`;
//! the rest is F32.

mod file;
mod index;
mod prepare;
mod stored;
mod words;

use std::{cell::RefCell, hint::black_box, rc::Rc, sync::Once};

use bytemuck::Pod;
pub use file::Loader;
use file::Seal;
use index::{Kind, locate};
pub use prepare::Preparer;
pub use stored::Stored;
pub use words::Words;

use crate::{
    Error, Result,
    config::Config,
    math::{Matrix, strassen::EXCESS_BYTES},
};

/// Wasm has 4 GB in all, for every model and its work.
const MAX_BYTES: usize = 1 << 30;

/// DeBERTa's near distances as each layer sees them. They are computed, and come last in the body.
pub const DISTANCES: &str = "distances";

pub struct Prepared {
    seal: Seal,
    body: Rc<Vec<u8>>,
    pub(crate) config: Config,
    pub words: RefCell<Words>,
}

impl Prepared {
    /// Raise this whenever the same model files would be prepared differently, as they are when a
    /// layer's arithmetic changes. A cache keeps no published files, so every user then downloads
    /// the models again.
    const VERSION: u32 = 4;

    /// `size` is that of the body and the word table together.
    fn require_within_limit(size: usize) -> Result<()> {
        if size > MAX_BYTES {
            return Err(too_large());
        }
        Ok(())
    }

    /// An empty buffer with room for `size` bytes, so that filling it never copies.
    fn buffer(size: usize) -> Result<Vec<u8>> {
        make_room();
        let mut bytes = Vec::new();
        bytes.try_reserve_exact(size).map_err(|_| too_large())?;
        Ok(bytes)
    }

    /// `words` is all `words_size` bytes of the word table, or none of them.
    fn new(seal: Seal, body: Vec<u8>, words: Vec<u8>, words_size: usize) -> Result<Self> {
        let config =
            locate(&body, "config", Kind::Blob).ok_or_else(|| damaged("it has no index"))?;
        let config = Config::reread(&body[config])?;
        if words_size != Words::size(&config) {
            return Err(misshapen(words::NAME));
        }
        Ok(Self {
            words: Words::new(&config, seal, file::HEAD_BYTES + body.len(), words)?.into(),
            seal,
            body: body.into(),
            config,
        })
    }

    pub(crate) fn blob<T: Pod>(&self, name: &str) -> Result<Stored<T>> {
        self.tensor(name, Kind::Blob)
    }

    pub(crate) fn floats<T: Pod>(&self, name: &str, shape: &[usize]) -> Result<Stored<T>> {
        self.tensor(name, Kind::Floats(shape))
    }

    pub(crate) fn vector(&self, name: &str, length: usize) -> Result<Stored<f32>> {
        self.floats(name, &[length])
    }

    pub(crate) fn matrix(
        &self,
        name: &str,
        rows: usize,
        columns: usize,
    ) -> Result<Matrix<Stored<f32>>> {
        let values = self.floats(name, &[rows, columns])?;
        Ok(Matrix { columns, values })
    }

    pub(crate) fn quantised(&self, name: &str, rows: usize, columns: usize) -> Result<Stored<i8>> {
        self.tensor(name, Kind::Integers(&[rows, columns + EXCESS_BYTES]))
    }

    /// Writes [`DISTANCES`], which were left blank. Nothing may be reading the body.
    pub(crate) fn fill_distances(&mut self, values: &[[f32; 8]]) -> Result<()> {
        let bytes = bytemuck::cast_slice(values);
        let blank = locate(
            &self.body,
            DISTANCES,
            Kind::Floats(&self.config.distances_shape()),
        );
        let blank = blank.and_then(|blank| Rc::get_mut(&mut self.body)?.get_mut(blank));
        let blank = blank.filter(|blank| blank.len() == bytes.len());
        blank
            .ok_or_else(|| misshapen(DISTANCES))?
            .copy_from_slice(bytes);
        Ok(())
    }

    fn tensor<T: Pod>(&self, name: &str, kind: Kind) -> Result<Stored<T>> {
        let stored =
            locate(&self.body, name, kind).and_then(|bytes| Stored::new(&self.body, bytes));
        stored.ok_or_else(|| misshapen(name))
    }
}

/// Each time wasm memory grows, V8 may collect all garbage, which takes as long as reading a small
/// model. So it grows once, by enough for the English models and their work. Pages that are never
/// touched cost nothing.
fn make_room() {
    const ROOM_BYTES: usize = 256 << 20;
    static ONCE: Once = Once::new();
    ONCE.call_once(|| {
        let mut room = Vec::<u8>::new();
        // If this fails, memory grows as it is needed.
        if room.try_reserve_exact(ROOM_BYTES).is_ok() {
            black_box(room);
        }
    });
}

fn too_large() -> Error {
    Error::model("the model is too large: the limit is 1 GB in 8 bits")
}

fn damaged(cause: impl std::fmt::Display) -> Error {
    Error::unreadable("the prepared model", cause)
}

fn misshapen(name: &str) -> Error {
    let cause = format!("it has no {name} of the shape that config.json implies");
    Error::unreadable("model.safetensors", cause)
}
