//! The prepared form of a model: one buffer that is used where it lies.
//!
//! It is a safetensors file followed by an XXH3 checksum. It holds the configuration, the sorted
//! vocabulary and the weights. A large matrix `NAME` has 8 bits, with row scales in `NAME.scales`;
//! everything else is F32.

mod prepare;

use std::ops::Range;

pub use prepare::Preparer;
use safetensors::{Dtype, SafeTensors, tensor::Metadata};
use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::{Error, Result, math::Matrix};

const CHECKSUM_BYTES: usize = 8;
/// Wasm has 4 GB in all, for every model and its work.
const MAX_BYTES: usize = 1 << 30;

pub struct Prepared {
    bytes: Vec<u8>,
    data_start: usize,
    index: Metadata,
}

/// An 8-bit matrix inside a [`Prepared`].
pub struct Quantised {
    bytes: Range<usize>,
    pub scales: Vec<f32>,
}

impl Prepared {
    /// Raise this whenever the same model files would be prepared differently.
    pub const VERSION: u32 = 1;

    /// An empty buffer with room for `size` bytes, so that filling it never copies.
    pub fn buffer(size: usize) -> Result<Vec<u8>> {
        let mut bytes = Vec::new();
        if size > MAX_BYTES || bytes.try_reserve_exact(size).is_err() {
            return Err(Error::model(
                "the model is too large: the limit is 1 GB in 8 bits",
            ));
        }
        Ok(bytes)
    }

    pub fn read(bytes: Vec<u8>) -> Result<Self> {
        let damaged = |cause: String| Error::unreadable("the prepared model", cause);
        let (body, _) = bytes
            .split_last_chunk()
            .filter(|(body, stated)| checksum(body) == **stated)
            .ok_or_else(|| damaged("its checksum is wrong".into()))?;
        let (header, index) =
            SafeTensors::read_metadata(body).map_err(|cause| damaged(cause.to_string()))?;
        Ok(Self {
            bytes,
            data_start: 8 + header,
            index,
        })
    }

    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    pub(crate) fn blob(&self, name: &str) -> Result<&[u8]> {
        Ok(&self.bytes[self.locate(name, Dtype::U8, None)?])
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
        bytemuck::cast_slice(&self.bytes[matrix.bytes.clone()])
    }

    fn floats(&self, name: &str, shape: &[usize]) -> Result<Vec<f32>> {
        let bytes = &self.bytes[self.locate(name, Dtype::F32, Some(shape))?];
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
            .ok_or_else(|| {
                let cause = format!("it has no {name} of the shape that config.json implies");
                Error::unreadable("model.safetensors", cause)
            })?
            .data_offsets;
        Ok(self.data_start + start..self.data_start + end)
    }
}

/// Seeded with the version, so that another version's file is refused like a damaged one.
fn checksum(body: &[u8]) -> [u8; CHECKSUM_BYTES] {
    xxh3_64_with_seed(body, Prepared::VERSION.into()).to_le_bytes()
}
