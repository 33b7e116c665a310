//! Converts `model.safetensors` to the prepared form, a row at a time as its bytes arrive.
//!
//! Wasm memory never shrinks, so the float weights are never held whole.

use std::collections::VecDeque;

use half::{bf16, f16};
use safetensors::{
    Dtype,
    tensor::{Metadata, TensorInfo},
};

use super::{
    DISTANCES, Prepared, Seal, Words,
    file::HEAD_BYTES,
    index::{Kind, Layout},
    misshapen, words,
};
use crate::{
    Error, Result,
    config::Config,
    math::{
        integer::quantise_weights,
        strassen::{EXCESS_BYTES, GROUP, arrange},
    },
    text,
};

const MAX_HEADER_BYTES: u64 = 1 << 24;

pub struct Preparer {
    seal: Seal,
    config: Config,
    /// Named parts that precede the weights. Taken once the header has arrived.
    blobs: Option<Vec<(&'static str, Vec<u8>)>>,
    unread: Vec<u8>,
    tensors: VecDeque<Tensor>,
    out: Vec<u8>,
    body_size: usize,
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
    Words { seal: Seal, next: usize },
}

impl Preparer {
    /// The file is good only at `path`, in any folder. Unless it `keeps_words`, they must be taken
    /// as they are made.
    pub fn new(path: &str, config: &[u8], tokenizer: &[u8], keeps_words: bool) -> Result<Self> {
        let parsed = Config::parse(config)?;
        let mut blobs = text::prepare(tokenizer)?;
        blobs.push(("config", config.to_vec()));
        blobs.iter_mut().for_each(|(_, blob)| align(blob));
        Ok(Self {
            seal: Seal::of(path),
            body_size: 0,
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

    /// Leaves [`DISTANCES`] blank.
    pub(crate) fn finish(mut self) -> Result<Prepared> {
        if self.blobs.is_some() || !self.tensors.is_empty() {
            return Err(damaged("it ends early"));
        }
        let words = if self.keeps_words {
            self.words
        } else {
            Vec::new()
        };
        self.out.resize(self.body_size, 0);
        Prepared::new(self.seal, self.out, words, Words::size(&self.config))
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
            layout.add_blob(name, blob);
        }
        let mut word_tables = Vec::new();
        for name in source.offset_keys() {
            let Some(info) = source.info(&name) else {
                continue;
            };
            let tensor = Tensor::plan(&name, info, self.seal, &mut layout);
            if tensor.as_ref().is_some_and(Tensor::is_words) {
                word_tables.push(&info.shape[..]);
            }
            self.tensors.extend(tensor);
        }
        if word_tables != [[self.config.vocab_size, self.config.width]] {
            return Err(misshapen(words::NAME));
        }
        layout.add(DISTANCES, Kind::Floats(&self.config.distances_shape()));
        let data_size = layout.size;
        let index = (layout.index()).ok_or_else(|| damaged("two weights have the same name"))?;
        let body_size = data_size.saturating_add(index.len());
        let words_size = Words::size(&self.config);
        Prepared::require_within_limit(body_size.saturating_add(words_size))?;
        self.out = Prepared::buffer(body_size)?;
        self.body_size = body_size;
        self.words_offset = HEAD_BYTES + body_size;
        if self.keeps_words {
            self.words = Prepared::buffer(words_size)?;
        }
        self.out.extend(index);
        self.out
            .extend(blobs.into_iter().flat_map(|(_, blob)| blob));
        Ok(true)
    }
}

impl Tensor {
    fn plan(name: &str, info: &TensorInfo, seal: Seal, layout: &mut Layout) -> Option<Self> {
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
            Treatment::Words { seal, next: 0 }
        } else if let [_, columns] = info.shape[..]
            && name.contains(".layer.")
            && rows.is_multiple_of(GROUP)
            && columns.is_multiple_of(GROUP)
        {
            layout.add(&name, Kind::Integers(&[rows, columns + EXCESS_BYTES]));
            layout.add(&format!("{name}.scales"), Kind::Floats(&[rows]));
            Treatment::Quantise { scales: Vec::new() }
        } else {
            layout.add(&name, Kind::Floats(&info.shape));
            Treatment::Keep
        };
        Some(Self {
            dtype: info.dtype,
            rows,
            row_bytes: bytes / rows,
            treatment,
        })
    }

    fn is_words(&self) -> bool {
        matches!(self.treatment, Treatment::Words { .. })
    }

    fn convert_row(&mut self, bytes: &[u8], out: &mut Vec<u8>, words: &mut Vec<u8>) -> Result<()> {
        self.rows -= 1;
        match &mut self.treatment {
            Treatment::Skip => {}
            Treatment::Words { seal, next } => {
                Words::write_row(*seal, *next, &decode(self.dtype, bytes)?, words);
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
                    let group = out.split_off(out.len() - GROUP * row.len());
                    out.extend(arrange(&group));
                }
            }
        }
        Ok(())
    }
}

/// Spaces at the end change neither JSON nor the vocabulary's texts.
fn align(bytes: &mut Vec<u8>) {
    bytes.resize(bytes.len().next_multiple_of(4), b' ');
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

fn damaged(cause: impl std::fmt::Display) -> Error {
    Error::unreadable("model.safetensors", cause)
}
