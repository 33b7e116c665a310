//! Converts `model.safetensors` to the prepared form, a row at a time as its bytes arrive.
//!
//! Wasm memory never shrinks, so the float weights are never held whole.

use std::collections::VecDeque;

use half::{bf16, f16};
use safetensors::{
    Dtype,
    tensor::{Metadata, TensorInfo},
};

use super::{Prepared, Words, file::HEAD_BYTES, misshapen, words};
use crate::{
    Error, Result,
    config::Config,
    math::{
        integer::quantise_weights,
        strassen::{GROUP, arrange},
    },
    text,
};

const MAX_HEADER_BYTES: u64 = 1 << 24;

pub struct Preparer {
    config: Config,
    /// Named parts that precede the weights. Taken once the header has arrived.
    blobs: Option<Vec<(&'static str, Vec<u8>)>>,
    unread: Vec<u8>,
    tensors: VecDeque<Tensor>,
    out: Vec<u8>,
    keeps_words: bool,
    words: Vec<u8>,
    /// Where `words` belongs in the prepared file.
    words_offset: usize,
}

/// What remains to be read of one source tensor.
struct Tensor {
    dtype: Dtype,
    rows: usize,
    row_bytes: usize,
    treatment: Treatment,
}

enum Treatment {
    Skip,
    Keep,
    Quantise { scales: Vec<u8> },
    Words { next: usize },
}

impl Preparer {
    /// Unless it `keeps_words`, they must be taken as they are made.
    pub fn new(config: &[u8], tokenizer: &[u8], keeps_words: bool) -> Result<Self> {
        let parsed = Config::parse(config)?;
        let mut blobs = text::prepare(tokenizer)?;
        blobs.push(("config", config.to_vec()));
        Ok(Self {
            config: parsed,
            blobs: Some(blobs),
            unread: Vec::new(),
            tensors: VecDeque::new(),
            out: Vec::new(),
            keeps_words,
            words: Vec::new(),
            words_offset: 0,
        })
    }

    /// Takes the next bytes of `model.safetensors`.
    pub fn push(&mut self, chunk: &[u8]) -> Result<()> {
        self.unread.extend_from_slice(chunk);
        if self.blobs.is_some() && !self.read_header()? {
            return Ok(());
        }
        let mut rest = self.unread.as_slice();
        while let Some(tensor) = self.tensors.front_mut() {
            while tensor.rows > 0 {
                let Some((row, after)) = rest.split_at_checked(tensor.row_bytes) else {
                    self.unread.drain(..self.unread.len() - rest.len());
                    return Ok(());
                };
                tensor.convert_row(row, &mut self.out, &mut self.words)?;
                rest = after;
            }
            if let Treatment::Quantise { scales } = &tensor.treatment {
                self.out.extend_from_slice(scales);
            }
            self.tensors.pop_front();
        }
        if !rest.is_empty() {
            return Err(damaged("it is longer than its header says"));
        }
        self.unread.clear();
        Ok(())
    }

    /// Where in the prepared file the rows that are taken next belong.
    pub fn words_offset(&self) -> usize {
        self.words_offset
    }

    /// The rows of the word table that were made since the last call.
    pub fn take_words(&mut self) -> Vec<u8> {
        self.words_offset += self.words.len();
        std::mem::take(&mut self.words)
    }

    pub fn finish(self) -> Result<Prepared> {
        if self.blobs.is_some() || !self.tensors.is_empty() {
            return Err(damaged("it ends early"));
        }
        let words = if self.keeps_words {
            self.words
        } else {
            Vec::new()
        };
        Prepared::new(self.out, words, Words::size(&self.config))
    }

    /// Plans the whole output and writes its start. False until the header has all arrived.
    fn read_header(&mut self) -> Result<bool> {
        let Some((length, rest)) = self.unread.split_first_chunk() else {
            return Ok(false);
        };
        let length = u64::from_le_bytes(*length);
        if length > MAX_HEADER_BYTES {
            return Err(damaged("it has no safetensors header"));
        }
        let Some(header) = rest.get(..length as usize) else {
            return Ok(false);
        };
        let source: Metadata = serde_json::from_slice(header).map_err(damaged)?;
        self.unread.drain(..8 + length as usize);

        let blobs = self.blobs.take().unwrap_or_default();
        let mut layout = Layout::default();
        for (name, blob) in &blobs {
            layout.add(name, Dtype::U8, &[blob.len()]);
        }
        for name in source.offset_keys() {
            let tensor = source
                .info(&name)
                .and_then(|info| Tensor::plan(&name, info, &mut layout));
            self.tensors.extend(tensor);
        }
        if layout.word_tables != [[self.config.vocab_size, self.config.width]] {
            return Err(misshapen(words::NAME));
        }
        let count = layout.tensors.len();
        let index = Metadata::new(None, layout.tensors).map_err(damaged)?;
        if index.tensors().len() != count {
            return Err(damaged("two weights have the same name"));
        }
        let header = serde_json::to_vec(&index).map_err(damaged)?;
        let body_size = layout.size.saturating_add(8 + header.len());
        let words_size = Words::size(&self.config);
        Prepared::require_within_limit(body_size.saturating_add(words_size))?;
        self.out = Prepared::buffer(body_size)?;
        self.words_offset = HEAD_BYTES + body_size;
        if self.keeps_words {
            self.words = Prepared::buffer(words_size)?;
        }
        self.out.extend((header.len() as u64).to_le_bytes());
        self.out.extend(header);
        self.out
            .extend(blobs.into_iter().flat_map(|(_, blob)| blob));
        Ok(true)
    }
}

impl Tensor {
    fn plan(name: &str, info: &TensorInfo, layout: &mut Layout) -> Option<Self> {
        let bytes = info.data_offsets.1 - info.data_offsets.0;
        if bytes == 0 {
            return None;
        }
        let name = plain_name(name);
        let rows = if let [rows, _] = info.shape[..] {
            rows
        } else {
            1
        };
        let treatment = if !matches!(info.dtype, Dtype::F32 | Dtype::F16 | Dtype::BF16) {
            Treatment::Skip
        } else if name == words::NAME {
            layout.word_tables.push(info.shape.clone());
            Treatment::Words { next: 0 }
        } else if name.contains(".layer.") && info.shape.len() == 2 {
            layout.add(&name, Dtype::I8, &info.shape);
            layout.add(&format!("{name}.scales"), Dtype::F32, &[rows]);
            Treatment::Quantise { scales: Vec::new() }
        } else {
            layout.add(&name, Dtype::F32, &info.shape);
            Treatment::Keep
        };
        Some(Self {
            dtype: info.dtype,
            rows,
            row_bytes: bytes / rows,
            treatment,
        })
    }

    fn convert_row(&mut self, bytes: &[u8], out: &mut Vec<u8>, words: &mut Vec<u8>) -> Result<()> {
        self.rows -= 1;
        match &mut self.treatment {
            Treatment::Skip => {}
            Treatment::Words { next } => {
                Words::write_row(*next, &decode(self.dtype, bytes)?, words);
                *next += 1;
            }
            Treatment::Keep => {
                out.extend(
                    decode(self.dtype, bytes)?
                        .into_iter()
                        .flat_map(f32::to_le_bytes),
                );
            }
            Treatment::Quantise { scales } => {
                let row = decode(self.dtype, bytes)?;
                scales.extend(quantise_weights(&row, out).to_le_bytes());
                if scales.len().is_multiple_of(4 * GROUP) {
                    let start = out.len() - GROUP * row.len();
                    arrange(&mut out[start..]);
                }
            }
        }
        Ok(())
    }
}

fn decode(dtype: Dtype, bytes: &[u8]) -> Result<Vec<f32>> {
    let halves = bytes.as_chunks().0.iter();
    let row: Vec<f32> = match dtype {
        Dtype::F16 => halves
            .map(|half| f16::from_le_bytes(*half).to_f32())
            .collect(),
        Dtype::BF16 => halves
            .map(|half| bf16::from_le_bytes(*half).to_f32())
            .collect(),
        _ => bytes
            .as_chunks()
            .0
            .iter()
            .copied()
            .map(f32::from_le_bytes)
            .collect(),
    };
    // Without an early exit, this vectorises.
    if row
        .iter()
        .fold(true, |finite, value| finite & value.is_finite())
    {
        Ok(row)
    } else {
        Err(damaged("a weight is not a number"))
    }
}

/// Drops what differs between checkpoints of one architecture.
fn plain_name(name: &str) -> String {
    let prefixes = ["bert.", "distilbert.", "deberta."];
    let name = prefixes
        .iter()
        .find_map(|prefix| name.strip_prefix(prefix))
        .unwrap_or(name);
    name.replace(".gamma", ".weight").replace(".beta", ".bias")
}

#[derive(Default)]
struct Layout {
    tensors: Vec<(String, TensorInfo)>,
    size: usize,
    /// The shape of each tensor that claims to be the word table.
    word_tables: Vec<Vec<usize>>,
}

impl Layout {
    /// A size that saturates here is refused by [`Metadata::new`].
    fn add(&mut self, name: &str, dtype: Dtype, shape: &[usize]) {
        let bytes = shape
            .iter()
            .fold(dtype.bitsize() / 8, |size, n| size.saturating_mul(*n));
        let data_offsets = (self.size, self.size.saturating_add(bytes));
        self.size = data_offsets.1;
        self.tensors.push((
            name.into(),
            TensorInfo {
                dtype,
                shape: shape.into(),
                data_offsets,
            },
        ));
    }
}

fn damaged(cause: impl std::fmt::Display) -> Error {
    Error::unreadable("model.safetensors", cause)
}
