//! Splits tokens into windows that a model can read, so that no part of a long text goes unread.

use std::ops::Range;

use super::Token;

/// Windows of at most `room` tokens and of about equal length, which together cover every token.
///
/// Neighbours share `overlap` tokens or a few more, with at most a quarter of `room` asked for.
/// Cuts fall between words, unless a word is too long for that. No tokens give one empty window.
pub fn split(tokens: &[Token], room: usize, overlap: usize) -> Vec<Range<usize>> {
    let overlap = overlap.min(room / 4);
    let word_start = |at: usize| {
        (at - room / 16..=at)
            .rev()
            .find(|at| tokens[*at].starts_word)
            .unwrap_or(at)
    };
    let mut windows = Vec::new();
    let mut start = 0;
    while tokens.len() - start > room {
        let remaining = tokens.len() - start - overlap;
        let length = remaining.div_ceil(remaining.div_ceil(room - overlap)) + overlap;
        let end = word_start(start + length);
        windows.push(start..end);
        start = if overlap == 0 {
            end
        } else {
            word_start(end - overlap)
        };
    }
    windows.push(start..tokens.len());
    windows
}

/// Divides `room` between the texts of a pair. One that fits in half of it is never split.
pub fn share(room: usize, first: usize, second: usize) -> (usize, usize) {
    let for_second = second.min((room / 2).max(room.saturating_sub(first)));
    (room - for_second, for_second)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn windows_fit_advance_and_cover_everything() {
        let mut rng = fastrand::Rng::with_seed(3);
        for _ in 0..2000 {
            let (room, overlap, rarity) = (rng.usize(1..100), rng.usize(0..40), rng.u8(1..30));
            let tokens: Vec<Token> = (0..rng.usize(0..400))
                .map(|_| Token {
                    id: 0,
                    word: 0..0,
                    starts_word: rng.u8(..rarity) == 0,
                })
                .collect();
            let windows = split(&tokens, room, overlap);
            assert_eq!(
                (windows[0].start, windows[windows.len() - 1].end),
                (0, tokens.len())
            );
            assert!(windows.iter().all(|window| window.len() <= room));
            assert_eq!(windows.len() == 1, tokens.len() <= room);
            for pair in windows.windows(2) {
                assert!(pair[0].start < pair[1].start && pair[0].end < pair[1].end);
                assert!(pair[1].start + overlap.min(room / 4) <= pair[0].end);
            }
        }
    }

    #[test]
    fn only_the_long_text_of_a_pair_is_split() {
        assert_eq!(share(100, 30, 70), (30, 70));
        assert_eq!(share(100, 500, 20), (80, 20));
        assert_eq!(share(100, 20, 500), (20, 80));
        assert_eq!(share(100, 500, 500), (50, 50));
    }
}
