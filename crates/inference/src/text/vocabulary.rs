//! A vocabulary in byte order, where narrowing a range byte by byte does the work of a trie.
//!
//! Stored as one record after another: id, score and length, four bytes each, then the text.

use std::ops::Range;

use crate::{Error, Result};

pub struct Vocabulary {
    bytes: Vec<u8>,
    pieces: Vec<Piece>,
    pub largest_id: u32,
}

pub struct Piece {
    pub id: u32,
    /// A log probability, for Unigram.
    pub score: f32,
    text: Range<usize>,
}

impl Vocabulary {
    pub fn write(mut pieces: Vec<(String, u32, f32)>) -> Vec<u8> {
        pieces.sort_unstable_by(|a, b| (&a.0, a.1).cmp(&(&b.0, b.1)));
        let mut bytes = Vec::new();
        for (text, id, score) in pieces {
            bytes.extend(
                [id, score.to_bits(), text.len() as u32]
                    .map(u32::to_le_bytes)
                    .concat(),
            );
            bytes.extend(text.bytes());
        }
        bytes
    }

    #[inline(never)]
    pub fn read(bytes: &[u8]) -> Result<Self> {
        let mut pieces = Vec::with_capacity(bytes.len() / 12);
        let (mut rest, mut largest_id) = (bytes, 0);
        while let Some((head, tail)) = rest.split_first_chunk::<12>() {
            let [id, score, length] =
                bytemuck::cast::<_, [[u8; 4]; 3]>(*head).map(u32::from_le_bytes);
            rest = tail
                .get(length as usize..)
                .ok_or_else(|| Error::unreadable("the vocabulary", "it ends early"))?;
            let text = bytes.len() - tail.len()..bytes.len() - rest.len();
            largest_id = largest_id.max(id);
            pieces.push(Piece {
                id,
                score: f32::from_bits(score),
                text,
            });
        }
        Ok(Self {
            bytes: bytes.to_vec(),
            pieces,
            largest_id,
        })
    }

    /// The pieces that `text` starts with, shortest first, each with its length in bytes.
    pub fn prefixes(
        &self,
        text: impl Iterator<Item = u8>,
    ) -> impl Iterator<Item = (usize, &Piece)> {
        let candidates = text
            .enumerate()
            .scan(self.pieces.as_slice(), |pieces, (depth, byte)| {
                *pieces = self.narrow(pieces, depth, byte);
                Some((depth + 1, pieces.first()?))
            });
        candidates.filter(|(length, piece)| piece.text.len() == *length)
    }

    /// Those of `pieces`, which agree before `depth`, that have `byte` there.
    #[inline(never)]
    fn narrow<'a>(&self, pieces: &'a [Piece], depth: usize, byte: u8) -> &'a [Piece] {
        let byte_of = |piece: &Piece| self.bytes[piece.text.clone()].get(depth).copied();
        let pieces = &pieces[pieces.partition_point(|piece| byte_of(piece) < Some(byte))..];
        &pieces[..pieces.partition_point(|piece| byte_of(piece) == Some(byte))]
    }
}
