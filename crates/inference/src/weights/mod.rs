//! The prepared form of a model: a body that is used where it lies, and the word table.
//!
//! The body is a safetensors file that holds the configuration, the sorted vocabulary and the other
//! weights. A large matrix `NAME` has 8 bits, with row scales in `NAME.scales`; the rest is F32.

mod file;
mod prepare;
mod words;

use std::{cell::RefCell, hint::black_box, ops::Range, sync::Once};

pub use file::Loader;
pub use prepare::Preparer;
use safetensors::{Dtype, SafeTensors, tensor::Metadata};
pub use words::Words;

use crate::{Error, Result, config::Config, math::Matrix};

/// Wasm has 4 GB in all, for every model and its work.
const MAX_BYTES: usize = 1 << 30;

pub struct Prepared {
    body: Vec<u8>,
    data_start: usize,
    index: Metadata,
    pub words: RefCell<Words>,
}

/// An 8-bit matrix inside a [`Prepared`].
pub struct Quantised {
    bytes: Range<usize>,
    pub scales: Vec<f32>,
}

impl Prepared {
    /// Raise this whenever the same model files would be prepared differently. A cache keeps no
    /// published files, so every user then downloads the models again.
    pub const VERSION: u32 = 3;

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
    fn new(body: Vec<u8>, words: Vec<u8>, words_size: usize) -> Result<Self> {
        let (header, index) = SafeTensors::read_metadata(&body).map_err(damaged)?;
        let data_start = 8 + header;
        let (start, end) = index
            .info("config")
            .map_or((0, 0), |info| info.data_offsets);
        let config = Config::parse(&body[data_start..][start..end])?;
        if words_size != Words::size(&config) {
            return Err(misshapen(words::NAME));
        }
        Ok(Self {
            words: Words::new(&config, file::HEAD_BYTES + body.len(), words)?.into(),
            body,
            data_start,
            index,
        })
    }

    pub(crate) fn blob(&self, name: &str) -> Result<&[u8]> {
        Ok(&self.body[self.locate(name, Dtype::U8, None)?])
    }

    pub(crate) fn vector(&self, name: &str, length: usize) -> Result<Vec<f32>> {
        self.floats(name, &[length])
    }

    pub(crate) fn matrix(&self, name: &str, rows: usize, columns: usize) -> Result<Matrix> {
        Ok(Matrix {
            columns,
            values: self.floats(name, &[rows, columns])?,
        })
    }

    pub(crate) fn quantised(&self, name: &str, rows: usize, columns: usize) -> Result<Quantised> {
        Ok(Quantised {
            bytes: self.locate(name, Dtype::I8, Some(&[rows, columns]))?,
            scales: self.vector(&format!("{name}.scales"), rows)?,
        })
    }

    pub(crate) fn values(&self, matrix: &Quantised) -> &[i8] {
        bytemuck::cast_slice(&self.body[matrix.bytes.clone()])
    }

    #[inline(never)]
    fn floats(&self, name: &str, shape: &[usize]) -> Result<Vec<f32>> {
        let bytes = &self.body[self.locate(name, Dtype::F32, Some(shape))?];
        Ok(bytes
            .as_chunks()
            .0
            .iter()
            .copied()
            .map(f32::from_le_bytes)
            .collect())
    }

    fn locate(&self, name: &str, dtype: Dtype, shape: Option<&[usize]>) -> Result<Range<usize>> {
        let (start, end) = self
            .index
            .info(name)
            .filter(|info| info.dtype == dtype && shape.is_none_or(|shape| info.shape == shape))
            .ok_or_else(|| misshapen(name))?
            .data_offsets;
        Ok(self.data_start + start..self.data_start + end)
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
