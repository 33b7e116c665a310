//! Compares two UTF-16 texts that the host has written into one buffer, one after the other.

use crate::Levenshtein;
use crate::utf16::{self, Form};

#[derive(Default)]
pub struct Pair {
    units: Vec<u16>,
    points: Vec<u32>,
    split: usize,
    longer_length: usize,
    kernel: Levenshtein,
}

impl Pair {
    /// Replaces the buffer with one of `length` units, for the host to fill.
    pub fn reserve(&mut self, length: usize) -> &mut [u16] {
        // Freed first, so that the old and the new never take up memory together.
        (self.units, self.points) = Default::default();
        (self.units, self.points) = (vec![0; length], vec![0; length]);
        &mut self.units
    }

    /// The distance between the buffer's first `split` units and the rest up to `end`, or `max + 1`
    /// if it is greater than `max`. `None` if the texts are not `normalized` and may need to be, or
    /// lie outside the buffer.
    pub fn distance(
        &mut self,
        split: usize,
        end: usize,
        normalized: bool,
        max: usize,
    ) -> Option<usize> {
        let units = self.units.get(..end)?;
        let (first, second) = units.split_at_checked(split)?;
        let points = self.points.get_mut(..end)?;
        let form = utf16::widen_all(units, points);
        if form == Form::Unknown && !normalized {
            return None;
        }
        let (mut a, mut b) = points.split_at_mut(split);
        if form != Form::Plain {
            let lengths = (utf16::decode(first, a), utf16::decode(second, b));
            (a, b) = (&mut a[..lengths.0], &mut b[..lengths.1]);
        }
        (self.split, self.longer_length) = (split, a.len().max(b.len()));
        Some(
            self.kernel
                .distance(a, b, max)
                .unwrap_or(max.saturating_add(1)),
        )
    }

    /// Whether the buffer has `prefix` where one of the texts last compared starts.
    pub fn either_opens_with(&self, prefix: &str) -> bool {
        [0, self.split].into_iter().any(|start| {
            let units = self.units.iter().skip(start).take(prefix.len());
            units.copied().eq(prefix.encode_utf16())
        })
    }

    /// The length in code points of the longer of the texts last compared.
    pub fn longer_length(&self) -> usize {
        self.longer_length
    }
}
