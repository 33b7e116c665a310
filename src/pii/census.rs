//! Counts the bytes that values are made of, so that ordinary prose is spared most scanners.

#[derive(Default)]
pub struct Census {
    pub digits: usize,
    pub at_signs: usize,
    pub colons: usize,
    pub dots: usize,
}

impl Census {
    pub fn of(text: &[u8]) -> Self {
        let mut census = Self::default();
        for byte in text {
            match byte {
                b'0'..=b'9' => census.digits += 1,
                b'@' => census.at_signs += 1,
                b':' => census.colons += 1,
                b'.' => census.dots += 1,
                _ => {}
            }
        }
        census
    }
}
