//! Cuts one word into vocabulary pieces. Both ways take time linear in the word's length.

use super::vocabulary::Vocabulary;

const CONTINUATION: &str = "##";
const LONGEST_WORD: usize = 100;

/// WordPiece. `None` if the word as a whole is unknown.
#[inline(never)]
pub fn longest_first(vocabulary: &Vocabulary, word: &str) -> Option<Vec<u32>> {
    if word.chars().count() > LONGEST_WORD {
        return None;
    }
    let mut ids = Vec::new();
    let mut rest = word;
    while !rest.is_empty() {
        let mark = if ids.is_empty() { "" } else { CONTINUATION };
        let matches = vocabulary.prefixes(mark.bytes().chain(rest.bytes()));
        let (length, piece) = matches.filter(|(length, _)| *length > mark.len()).last()?;
        ids.push(piece.id);
        rest = rest.get(length - mark.len()..)?;
    }
    Some(ids)
}

/// Unigram: the cut with the highest total score. A run of unknown characters is one token.
#[inline(never)]
pub fn likeliest(
    vocabulary: &Vocabulary,
    word: &str,
    unknown: u32,
    unknown_score: f32,
) -> Vec<u32> {
    /// The last piece of the best cut that ends at some byte.
    #[derive(Clone, Copy)]
    struct Step {
        total: f64,
        start: usize,
        id: u32,
    }
    let mut best: Vec<Option<Step>> = vec![None; word.len() + 1];
    for (start, character) in word.char_indices() {
        let so_far = best[start].map_or(0.0, |step| step.total);
        let known = vocabulary.prefixes(word[start..].bytes());
        let known = known.map(|(length, piece)| (length, piece.id, piece.score));
        for (length, id, score) in known.chain([(character.len_utf8(), unknown, unknown_score)]) {
            let total = so_far + f64::from(score);
            if best[start + length].is_none_or(|step| total > step.total) {
                best[start + length] = Some(Step { total, start, id });
            }
        }
    }
    let steps = std::iter::successors(best[word.len()], |step| best[step.start]);
    let mut ids: Vec<u32> = steps.map(|step| step.id).collect();
    ids.reverse();
    ids.dedup_by(|a, b| *a == unknown && *b == unknown);
    ids
}

#[cfg(test)]
mod tests {
    use std::rc::Rc;

    use super::*;
    use crate::weights::Stored;

    fn vocabulary(pieces: &[(&str, f32)]) -> Vocabulary {
        let pieces = pieces
            .iter()
            .zip(1..)
            .map(|((text, score), id)| (text.to_string(), id, *score));
        let [pieces, texts] = Vocabulary::write(pieces.collect()).map(Rc::new);
        Vocabulary {
            pieces: Stored::new(&pieces, 0..pieces.len()).unwrap(),
            texts: Stored::new(&texts, 0..texts.len()).unwrap(),
        }
    }

    #[test]
    fn word_piece_takes_the_longest_match_or_nothing() {
        let known = vocabulary(&["un", "u", "##able", "##a", "#", "##é"].map(|text| (text, 0.0)));
        assert_eq!(longest_first(&known, "unableéa"), Some(vec![1, 3, 6, 4]));
        assert_eq!(longest_first(&known, "unx"), None);
        assert_eq!(
            longest_first(&known, &format!("u{}", "a".repeat(100))),
            None
        );
    }

    #[test]
    fn unigram_takes_the_best_total_and_fuses_unknown_characters() {
        let known = vocabulary(&[("ab", -5.0), ("a", -1.0), ("bc", -1.0), ("c", -1.0)]);
        assert_eq!(likeliest(&known, "abc", 0, -20.0), [2, 3]);
        assert_eq!(likeliest(&known, "a🙂éc", 0, -20.0), [2, 0, 4]);
    }
}
