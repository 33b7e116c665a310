//! What holds for any text, tried on seeded jumbles of awkward pieces.

use std::ops::Range;

use super::{document, negation, quantities, sentences, words};

const PIECES: &str = "a¦I¦not¦and we¦but¦is¦Hi¦that¦one¦hundred¦half¦May¦days¦per¦to¦pm¦Dr¦3¦1,5¦12:30¦2025¦½¦\
    $¦€¦%¦°¦−¦-¦–¦/¦.¦. ¦,¦;¦:¦?¦!¦'¦’¦\"¦ ¦ ¦ ¦ ¦\n¦\r\n¦\n```¦|¦#¦*¦{¦}¦[¦]¦\\¦é¦İ¦日本¦。¦🚀¦<p>¦<sup>¦</sup>¦[^1]¦(¦)¦&amp;¦\n- ¦\n    ¦\n|-|\n¦¹¦\u{a0}";

fn jumbles() -> impl Iterator<Item = String> {
    let pieces: Vec<_> = PIECES.split('¦').collect();
    let mut state = 1u64;
    (0..3000).map(move |round| {
        let mut pick = || {
            state = state
                .wrapping_mul(6364136223846793005)
                .wrapping_add(1442695040888963407);
            pieces[(state >> 33) as usize % pieces.len()]
        };
        let text: String = (0..round % 40).map(|_| pick()).collect();
        if round % 5 == 0 {
            serde_json::json!({ "k": [text, 1] }).to_string()
        } else {
            text
        }
    })
}

fn assert_ordered(text: &str, spans: &[Range<usize>]) {
    assert!(
        spans
            .iter()
            .all(|span| text.get(span.clone()).is_some_and(|part| !part.is_empty())),
        "{text:?}"
    );
    assert!(
        spans.windows(2).all(|pair| pair[0].start <= pair[1].start),
        "{text:?}"
    );
}

#[test]
fn every_letter_is_in_exactly_one_sentence() {
    for text in jumbles() {
        let units = sentences::split(&text);
        assert_ordered(&text, &units);
        for (at, _) in text.char_indices().filter(|(_, c)| c.is_alphanumeric()) {
            assert_eq!(
                units.iter().filter(|unit| unit.contains(&at)).count(),
                1,
                "{text:?}"
            );
        }
    }
}

#[test]
fn all_spans_can_be_cut_from_the_text() {
    for text in jumbles() {
        assert_ordered(
            &text,
            &Vec::from_iter(document::units(&text).into_iter().map(|unit| unit.span)),
        );
        assert_ordered(
            &text,
            &Vec::from_iter(words::split(&text).into_iter().map(|word| word.span)),
        );
        assert_ordered(
            &text,
            &Vec::from_iter(negation::find(&text).into_iter().map(|found| found.cue)),
        );
        assert_ordered(
            &text,
            &Vec::from_iter(quantities::find(&text).into_iter().map(|found| found.span)),
        );
    }
}

#[test]
fn a_text_agrees_with_itself() {
    for text in jumbles() {
        assert_eq!(negation::flipped(&text, &text), None, "{text:?}");
        assert!(
            quantities::find(&text)
                .iter()
                .all(|found| found.same_as(found) && found.supports(found)),
            "{text:?}"
        );
    }
}
