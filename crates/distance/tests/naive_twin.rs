//! Checks the kernel against the textbook algorithm, on seeded pairs shaped to reach every path.

use adjudge_distance::Levenshtein;
use fastrand::Rng;

fn naive(a: &[u32], b: &[u32]) -> usize {
    let mut row: Vec<usize> = (0..=b.len()).collect();
    for (r, x) in a.iter().enumerate() {
        let mut diagonal = std::mem::replace(&mut row[0], r + 1);
        for (c, y) in b.iter().enumerate() {
            let best = (diagonal + usize::from(x != y))
                .min(row[c] + 1)
                .min(row[c + 1] + 1);
            diagonal = std::mem::replace(&mut row[c + 1], best);
        }
    }
    row[b.len()]
}

struct Writer {
    rng: Rng,
    alphabet: std::ops::Range<u32>,
}

impl Writer {
    fn new(seed: u64) -> Self {
        let alphabets = [
            0..1,
            0..2,
            0..4,
            97..123,
            0x4E00..0x5A00,
            0x10_FFF0..0x11_0000,
        ];
        let mut rng = Rng::with_seed(seed);
        let alphabet = alphabets[rng.usize(..alphabets.len())].clone();
        Self { rng, alphabet }
    }

    fn text(&mut self, longest: usize) -> Vec<u32> {
        let length = self.rng.usize(..=longest);
        (0..length)
            .map(|_| self.rng.u32(self.alphabet.clone()))
            .collect()
    }

    /// Scattered edits, a moved block, a replaced block or another text altogether.
    fn revise(&mut self, text: &mut Vec<u32>, longest: usize) {
        let start = self.rng.usize(..=text.len());
        let end = self.rng.usize(start..=text.len());
        let size = longest >> self.rng.usize(..6);
        match self.rng.u8(..7) {
            0..=2 => {
                for _ in 0..self.rng.usize(..=size / 2) {
                    let at = self.rng.usize(..=text.len());
                    let removed = at..text.len().min(at + self.rng.usize(..2));
                    text.splice(removed, self.text(1));
                }
            }
            3 => text[start..end].rotate_left((size / 4).min(end - start)),
            4 => drop(text.splice(start..end, self.text(size))),
            5 => drop(text.splice(start..start, self.text(size))),
            _ => *text = self.text(size),
        }
    }
}

/// One kernel serves every pair, so state left over from an earlier call would show.
fn agrees_with_naive(seeds: std::ops::Range<u64>, longest: usize) {
    let mut kernel = Levenshtein::default();
    for seed in seeds {
        let mut writer = Writer::new(seed);
        let a = writer.text(longest);
        let mut b = a.clone();
        for _ in 0..writer.rng.usize(1..=3) {
            writer.revise(&mut b, longest);
        }
        let distance = naive(&a, &b);
        let anywhere = writer.rng.usize(..=2 * distance);
        for max in [
            usize::MAX,
            0,
            distance.saturating_sub(1),
            distance,
            distance + 1,
            anywhere,
        ] {
            let expected = (distance <= max).then_some(distance);
            assert_eq!(
                kernel.distance(&a, &b, max),
                expected,
                "seed {seed}, max {max}"
            );
            assert_eq!(
                kernel.distance(&b, &a, max),
                expected,
                "seed {seed}, max {max}, swapped"
            );
        }
    }
}

#[test]
fn tiny_texts() {
    agrees_with_naive(0..20_000, 12);
}

#[test]
fn texts_around_one_stripe() {
    agrees_with_naive(0..4_000, 300);
}

#[test]
fn texts_of_many_stripes() {
    agrees_with_naive(0..300, 3_000);
}

#[test]
fn every_length_at_the_edge_of_a_word() {
    let mut kernel = Levenshtein::default();
    let mut rng = Rng::with_seed(1);
    let lengths = [
        1, 63, 64, 65, 127, 128, 129, 191, 192, 193, 255, 256, 257, 511, 512, 513,
    ];
    for (rows, columns) in lengths
        .iter()
        .flat_map(|&rows| lengths.map(|columns| (rows, columns)))
    {
        // Different ends keep the lengths from being trimmed.
        let mut text = |length, end| {
            let mut text: Vec<u32> = (0..length).map(|_| rng.u32(..4)).collect();
            (text[0], text[length - 1]) = (end, end);
            text
        };
        let (a, b) = (text(rows, 8), text(columns, 9));
        assert_eq!(
            kernel.distance(&a, &b, usize::MAX),
            Some(naive(&a, &b)),
            "{rows} by {columns}"
        );
    }
}

#[test]
fn a_million_symbols_with_known_edits() {
    let mut rng = Rng::with_seed(2);
    let a: Vec<u32> = (0..1_000_000).map(|_| rng.u32(97..123)).collect();
    let mut b = a.clone();
    // Each foreign symbol needs an edit of its own, and one is enough.
    b.iter_mut().step_by(1_000).for_each(|symbol| *symbol = 0);
    let mut kernel = Levenshtein::default();
    assert_eq!(kernel.distance(&a, &b, usize::MAX), Some(1_000));
    assert_eq!(kernel.distance(&a, &b, 999), None);
}
