//! The prepared form as a file: a head, the body that it describes, and the word table.
//!
//! The head is the body's size and its XXH3 checksum, eight bytes each.

use xxhash_rust::xxh3::{Xxh3, xxh3_64, xxh3_64_with_seed};

use super::{Prepared, damaged};
use crate::Result;

pub const HEAD_BYTES: usize = 16;

/// The seed of every checksum in a file. It comes from the file's name, so one that was made from
/// another model, or by another version, is refused like a damaged one.
#[derive(Clone, Copy)]
pub struct Seal(pub u64);

impl Seal {
    /// The folders in `path` don't count.
    pub fn of(path: &str) -> Self {
        let name = path
            .bytes()
            .rposition(|byte| byte == b'/')
            .map_or(0, |slash| slash + 1);
        Self(xxh3_64(&path.as_bytes()[name..]))
    }
}

impl Prepared {
    /// Says what the file is made from and how, so that versions of adjudge can share a cache.
    pub fn file_name(published_checksums: &str) -> String {
        let source = xxh3_64(published_checksums.as_bytes());
        format!("prepared-v{}-{source:016x}", Self::VERSION)
    }

    /// Up to `length` bytes of the file from `offset`; none past its end.
    pub fn file_part(&self, offset: usize, length: usize) -> Vec<u8> {
        let part = |bytes: &[u8], start: usize| {
            let rest = bytes.get(offset - start..).unwrap_or_default();
            rest[..length.min(rest.len())].to_vec()
        };
        let words_start = HEAD_BYTES + self.body.len();
        if offset < HEAD_BYTES {
            let head = [
                self.body.len() as u64,
                xxh3_64_with_seed(&self.body, self.seal.0),
            ];
            part(head.map(u64::to_le_bytes).as_flattened(), 0)
        } else if offset < words_start {
            part(&self.body, HEAD_BYTES)
        } else {
            part(self.words.borrow().whole(), words_start)
        }
    }
}

/// Reads the file as its bytes arrive.
pub struct Loader {
    seal: Seal,
    size: usize,
    with_words: bool,
    head: Vec<u8>,
    body: Vec<u8>,
    hash: Xxh3,
    words: Vec<u8>,
}

impl Loader {
    /// Unless it is read `with_words`, the model must be supplied with the rows that it needs.
    pub fn new(path: &str, size: usize, with_words: bool) -> Self {
        let seal = Seal::of(path);
        Self {
            seal,
            size,
            with_words,
            head: Vec::with_capacity(HEAD_BYTES),
            body: Vec::new(),
            hash: Xxh3::with_seed(seal.0),
            words: Vec::new(),
        }
    }

    /// Takes the file's next bytes, and says whether it wants more.
    pub fn push(&mut self, mut chunk: &[u8]) -> Result<bool> {
        Prepared::require_within_limit(self.size.saturating_sub(HEAD_BYTES))?;
        fill(&mut self.head, HEAD_BYTES, &mut chunk)?;
        let Some((body_size, words_size, _)) = self.plan()? else {
            return Ok(true);
        };
        self.hash
            .update(fill(&mut self.body, body_size, &mut chunk)?);
        if self.with_words {
            fill(&mut self.words, words_size, &mut chunk)?;
        }
        Ok(self.body.len() < body_size || self.with_words && self.words.len() < words_size)
    }

    pub fn finish(mut self) -> Result<Prepared> {
        let is_complete = !self.push(&[])?;
        match self.plan()? {
            Some((_, words_size, checksum)) if is_complete && checksum == self.hash.digest() => {
                Prepared::new(self.seal, self.body, self.words, words_size)
            }
            _ => Err(damaged("its checksum is wrong")),
        }
    }

    /// The sizes of the body and the word table, and the checksum, once the head has arrived.
    fn plan(&self) -> Result<Option<(usize, usize, u64)>> {
        let &[body_size, checksum] = self.head.as_chunks().0 else {
            return Ok(None);
        };
        let body_size = usize::try_from(u64::from_le_bytes(body_size)).unwrap_or(usize::MAX);
        let words_size = (self.size.checked_sub(body_size.saturating_add(HEAD_BYTES)))
            .ok_or_else(|| damaged("it ends early"))?;
        Ok(Some((body_size, words_size, u64::from_le_bytes(checksum))))
    }
}

/// Moves bytes from the start of `chunk` until `target` has `size`, and returns them.
fn fill<'a>(target: &mut Vec<u8>, size: usize, chunk: &mut &'a [u8]) -> Result<&'a [u8]> {
    if target.capacity() < size {
        *target = Prepared::buffer(size)?;
    }
    let taken;
    (taken, *chunk) = chunk.split_at(chunk.len().min(size - target.len()));
    target.extend_from_slice(taken);
    Ok(taken)
}
