//! Counts what values are made of, so that ordinary prose is spared most scanners.

#[derive(Default)]
pub struct Census {
    pub digits: usize,
    pub at_signs: usize,
    pub colons: usize,
    pub dots: usize,
    /// A word is whatever stands between spaces.
    pub longest_word: usize,
    /// Of the words with a digit, or a capital after their first byte.
    pub longest_mixed_word: usize,
}

impl Census {
    pub fn of(text: &[u8]) -> Self {
        let mut census = Self::default();
        let (mut length, mut is_mixed) = (0, false);
        for byte in text {
            length += 1;
            match byte {
                b' ' => (length, is_mixed) = (0, false),
                b'0'..=b'9' => (census.digits, is_mixed) = (census.digits + 1, true),
                b'A'..=b'Z' => is_mixed |= length > 1,
                b'@' => census.at_signs += 1,
                b':' => census.colons += 1,
                b'.' => census.dots += 1,
                _ => {}
            }
            if length > census.longest_word {
                census.longest_word = length;
            }
            if is_mixed && length > census.longest_mixed_word {
                census.longest_mixed_word = length;
            }
        }
        census
    }
}
