//! The word table: a vector for each token. It is over half of a model, and a text needs only a
//! few of its rows, so it may stay in the prepared file and be read a row at a time.
//!
//! A row is its 8-bit values, their scale, and a checksum of both that is seeded with its id and
//! the file's seal.

use std::collections::{BTreeSet, HashMap};

use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::{Seal, damaged};
use crate::{Result, config::Config, math::integer::quantise_weights};

pub const NAME: &str = "embeddings.word_embeddings.weight";

const SCALE_BYTES: usize = 4;
const CHECKSUM_BYTES: usize = 4;

pub struct Words {
    seal: Seal,
    pub row_bytes: usize,
    /// Where the table starts in the prepared file.
    pub start: usize,
    /// Every row, or none.
    whole: Vec<u8>,
    supplied: HashMap<u32, Box<[u8]>>,
}

impl Words {
    /// The size of the table in the prepared file.
    pub fn size(config: &Config) -> usize {
        config.vocab_size.saturating_mul(row_bytes(config))
    }

    pub fn write_row(seal: Seal, id: usize, row: &[f32], out: &mut Vec<u8>) {
        let start = out.len();
        let scale = quantise_weights(row, out);
        out.extend(scale.to_le_bytes());
        out.extend(checksum(seal, id, &out[start..]));
    }

    /// `whole` is empty if the rows are to be supplied as they are needed.
    pub fn new(config: &Config, seal: Seal, start: usize, whole: Vec<u8>) -> Result<Self> {
        let words = Self {
            seal,
            row_bytes: row_bytes(config),
            start,
            whole,
            supplied: HashMap::new(),
        };
        words.check(start, &words.whole)?;
        Ok(words)
    }

    /// Fails if one of `rows`, which were read from `offset` in the prepared file, is damaged.
    pub fn check(&self, offset: usize, rows: &[u8]) -> Result<()> {
        let mut rows = (self.id_at(offset)..).zip(rows.chunks(self.row_bytes));
        rows.try_for_each(|(id, row)| verify(self.seal, id, row))
    }

    pub fn whole(&self) -> &[u8] {
        &self.whole
    }

    /// Where in the prepared file the rows of `ids` start, for those that are not here.
    pub fn missing(&self, ids: impl Iterator<Item = u32>) -> Vec<usize> {
        let ids: BTreeSet<u32> = ids.filter(|id| self.stored(*id).is_none()).collect();
        let offset = |id| self.start + id as usize * self.row_bytes;
        ids.into_iter().map(offset).collect()
    }

    /// Takes what was read at the `offsets` that [`Words::missing`] gave, one row after another.
    pub fn supply(&mut self, offsets: &[usize], rows: &[u8]) -> Result<()> {
        if rows.len() / self.row_bytes != offsets.len() {
            return Err(damaged("it ends early"));
        }
        for (offset, row) in offsets.iter().zip(rows.chunks(self.row_bytes)) {
            let id = self.id_at(*offset);
            verify(self.seal, id, row)?;
            self.supplied.insert(id as u32, row.into());
        }
        Ok(())
    }

    /// The token's vector, if its row is here.
    pub fn vector(&self, id: u32) -> Option<impl Iterator<Item = f32>> {
        let (row, _) = self.stored(id)?.split_last_chunk::<CHECKSUM_BYTES>()?;
        let (values, scale) = row.split_last_chunk::<SCALE_BYTES>()?;
        let scale = f32::from_le_bytes(*scale);
        Some(
            values
                .iter()
                .map(move |byte| f32::from(*byte as i8) * scale),
        )
    }

    fn id_at(&self, offset: usize) -> usize {
        offset.saturating_sub(self.start) / self.row_bytes
    }

    fn stored(&self, id: u32) -> Option<&[u8]> {
        let in_whole = self.whole.chunks(self.row_bytes).nth(id as usize);
        in_whole.or_else(|| Some(self.supplied.get(&id)?))
    }
}

fn row_bytes(config: &Config) -> usize {
    config.width + SCALE_BYTES + CHECKSUM_BYTES
}

fn checksum(seal: Seal, id: usize, bytes: &[u8]) -> [u8; CHECKSUM_BYTES] {
    (xxh3_64_with_seed(bytes, seal.0 ^ id as u64) as u32).to_le_bytes()
}

fn verify(seal: Seal, id: usize, row: &[u8]) -> Result<()> {
    match row.split_last_chunk() {
        Some((bytes, stated)) if checksum(seal, id, bytes) == *stated => Ok(()),
        _ => Err(damaged("a word's checksum is wrong")),
    }
}
