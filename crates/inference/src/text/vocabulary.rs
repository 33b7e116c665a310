//! A vocabulary in byte order, where narrowing a range byte by byte does the work of a trie.
//!
//! It is searched where it lies in the prepared form: a table of pieces, and all their texts.

use crate::weights::Stored;

pub struct Vocabulary {
    pub pieces: Stored<Record>,
    pub texts: Stored<u8>,
}

/// A piece's id and score, and where its text starts and ends.
type Record = [u32; 4];

pub struct Piece {
    pub id: u32,
    /// A log probability, for Unigram.
    pub score: f32,
}

impl Vocabulary {
    /// The bytes of `pieces` and of `texts`.
    pub fn write(mut pieces: Vec<(String, u32, f32)>) -> [Vec<u8>; 2] {
        pieces.sort_unstable_by(|a, b| (&a.0, a.1).cmp(&(&b.0, b.1)));
        let (mut records, mut texts) = (Vec::new(), Vec::new());
        for (text, id, score) in pieces {
            let start = texts.len() as u32;
            texts.extend(text.bytes());
            let record: Record = [id, score.to_bits(), start, texts.len() as u32];
            records.extend(bytemuck::bytes_of(&record));
        }
        [records, texts]
    }

    #[inline(never)]
    pub fn largest_id(&self) -> u32 {
        self.pieces
            .iter()
            .fold(0, |largest, [id, ..]| largest.max(*id))
    }

    /// The pieces that `text` starts with, shortest first, each with its length in bytes.
    pub fn prefixes(&self, text: impl Iterator<Item = u8>) -> impl Iterator<Item = (usize, Piece)> {
        let candidates = text
            .enumerate()
            .scan(&*self.pieces, |pieces, (depth, byte)| {
                *pieces = self.narrow(pieces, depth, byte);
                Some((depth + 1, pieces.first()?))
            });
        candidates.filter_map(|(length, &[id, score, start, end])| {
            let score = f32::from_bits(score);
            (end.wrapping_sub(start) as usize == length).then_some((length, Piece { id, score }))
        })
    }

    /// Those of `pieces`, which agree before `depth`, that have `byte` there.
    #[inline(never)]
    fn narrow<'a>(&self, pieces: &'a [Record], depth: usize, byte: u8) -> &'a [Record] {
        let texts = &*self.texts;
        let byte_of = |&[_, _, start, end]: &Record| {
            texts.get(start as usize..end as usize)?.get(depth).copied()
        };
        let pieces = &pieces[pieces.partition_point(|piece| byte_of(piece) < Some(byte))..];
        &pieces[..pieces.partition_point(|piece| byte_of(piece) == Some(byte))]
    }
}
