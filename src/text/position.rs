//! Converts byte offsets to the positions that users see: UTF-16 offsets and line numbers.

/// Bytes between remembered positions, so that many look-ups in a long text stay linear.
const STRIDE: usize = 1024;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Position {
    pub utf16: usize,
    /// Counted from 1.
    pub line: usize,
}

impl Position {
    const START: Self = Self { utf16: 0, line: 1 };

    fn after(mut self, bytes: &[u8]) -> Self {
        for &byte in bytes {
            self.line += usize::from(byte == b'\n');
            // A character is counted at its first byte; a four-byte one is a surrogate pair.
            self.utf16 += match byte {
                0x80..=0xbf => 0,
                0xf0.. => 2,
                _ => 1,
            };
        }
        self
    }
}

pub struct Positions<'a> {
    pub text: &'a str,
    strides: Vec<Position>,
}

impl<'a> Positions<'a> {
    pub fn new(text: &'a str) -> Self {
        let mut strides = vec![Position::START];
        let mut position = Position::START;
        for chunk in text.as_bytes().chunks_exact(STRIDE) {
            position = position.after(chunk);
            strides.push(position);
        }
        Self { text, strides }
    }

    pub fn at(&self, byte: usize) -> Position {
        let byte = byte.min(self.text.len());
        let stride = byte / STRIDE;
        self.strides[stride].after(&self.text.as_bytes()[stride * STRIDE..byte])
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn agrees_with_counting_from_the_start() {
        let mut random = fastrand::Rng::with_seed(1);
        let text: String = (0..3000)
            .map(|_| ['a', 'é', '字', '🚀', '\n'][random.usize(..5)])
            .collect();
        let positions = Positions::new(&text);
        for byte in text
            .char_indices()
            .map(|(byte, _)| byte)
            .chain([text.len()])
        {
            let before = &text[..byte];
            let (utf16, line) = (before.encode_utf16().count(), before.split('\n').count());
            assert_eq!(positions.at(byte), Position { utf16, line });
        }
    }
}
