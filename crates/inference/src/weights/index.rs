//! Where each tensor lies in the body: a count, then sorted entries that are searched in place.
//!
//! Parsing a header of JSON, as safetensors has, would cost a new process more than a small model's
//! weights do. An entry's key is a hash of the name, kind and shape, so finding it checks them.

use std::{collections::BTreeSet, ops::Range};

use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

/// A key, and the start and end of its bytes, counted from the end of the index.
type Entry = [[u8; 8]; 3];

#[derive(Clone, Copy)]
pub enum Kind<'a> {
    /// Of any length.
    Blob,
    Integers(&'a [usize]),
    Floats(&'a [usize]),
}

impl Kind<'_> {
    fn key(self, name: &str) -> [u8; 8] {
        let (tag, shape) = match self {
            Self::Blob => (0, &[][..]),
            Self::Integers(shape) => (1, shape),
            Self::Floats(shape) => (2, shape),
        };
        let add = |seed, size: &usize| xxh3_64_with_seed(&(*size as u64).to_le_bytes(), seed);
        let key = shape.iter().fold(xxh3_64(name.as_bytes()) ^ tag, add);
        key.to_le_bytes()
    }

    /// One that saturates is past the limit on a model's size.
    fn bytes(self) -> Option<usize> {
        let (each, shape) = match self {
            Self::Blob => return None,
            Self::Integers(shape) => (1, shape),
            Self::Floats(shape) => (size_of::<f32>(), shape),
        };
        Some(shape.iter().copied().fold(each, usize::saturating_mul))
    }
}

/// An index in the making, whose tensors follow one another.
#[derive(Default)]
pub struct Layout {
    entries: Vec<Entry>,
    names: BTreeSet<String>,
    pub size: usize,
}

impl Layout {
    pub fn add(&mut self, name: &str, kind: Kind) {
        self.push(name, kind, kind.bytes().unwrap_or_default());
    }

    pub fn add_blob(&mut self, name: &str, blob: &[u8]) {
        self.push(name, Kind::Blob, blob.len());
    }

    fn push(&mut self, name: &str, kind: Kind, bytes: usize) {
        let start = self.size;
        self.size = start.saturating_add(bytes);
        let [start, end] = [start, self.size].map(|at| (at as u64).to_le_bytes());
        self.entries.push([kind.key(name), start, end]);
        self.names.insert(name.into());
    }

    /// `None` if two tensors have the same name.
    pub fn index(mut self) -> Option<Vec<u8>> {
        self.entries.sort_unstable();
        let count = (self.entries.len() as u64).to_le_bytes();
        let index = [&count, self.entries.as_flattened().as_flattened()].concat();
        (self.names.len() == self.entries.len()).then_some(index)
    }
}

/// The tensor's bytes in `body`, if it has one of that name and kind.
#[inline(never)]
pub fn locate(body: &[u8], name: &str, kind: Kind) -> Option<Range<usize>> {
    let number = |bytes: [u8; 8]| usize::try_from(u64::from_le_bytes(bytes)).ok();
    let (count, rest) = body.as_chunks::<8>().0.split_first()?;
    let entries: &[Entry] = rest.as_chunks().0.get(..number(*count)?)?;
    let key = kind.key(name);
    let [_, start, end] = entries[entries.binary_search_by_key(&key, |entry| entry[0]).ok()?];
    let place = |at| number(at)?.checked_add(8 + size_of_val(entries));
    let bytes = place(start)?..place(end)?;
    let size = body.get(bytes.clone())?.len();
    (kind.bytes().unwrap_or(size) == size).then_some(bytes)
}
