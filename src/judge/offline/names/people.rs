//! Decides which candidates are people, and how sure that is.

use std::ops::Range;

use super::candidates::Candidate;
use super::lists::{DETERMINERS, EPONYMS, MACHINES, NAMESAKES, RECORDS, THINGS};
use super::words::Word;
use crate::host::Entity;

/// Enough to fail at the default threshold.
pub const LIKELY: f64 = 0.6;

/// `entity` is what the tagger makes of the name, and `last` is its last word.
pub fn probability(name: &Candidate, last: &Word, entity: Option<&Entity>) -> f64 {
    let (label, confidence) = entity.map_or(("", 0.0), |it| (&*it.label, f64::from(it.confidence)));
    let is_full = name.words.len() > 1 && last.is_capitalised;
    let by_tagger = match label {
        "PER" if name.is_announced => confidence.max(0.9),
        // A firm can be greeted and can sign a letter, as a town cannot.
        "ORG" if name.is_announced && !name.has_title => 1.0 - confidence.powi(2),
        "PER" if name.has_role => confidence,
        "PER" if name.words.len() > 1 => confidence.powi(2),
        // The tagger is often confident, and wrong, about one unfamiliar word.
        "PER" => confidence.powi(4),
        "" if !name.has_title => 0.0,
        _ if name.is_announced && last.is_capitalised => LIKELY,
        _ => 0.0,
    };
    let is_plain = is_full && name.is_given;
    by_tagger.max(if is_plain { LIKELY } else { 0.0 })
}

/// Whether the words around a name show it to be a brand's, a place's or an event's.
pub fn is_thing(words: &[Word], name: &Candidate, is_english: bool) -> bool {
    let Range { start, end } = name.words;
    let noun = words.get(end).filter(|noun| noun.is_adjacent);
    let is_joined = words.get(start).is_some_and(|first| first.is_adjacent);
    // A person's name takes no article: "your Harriet Voss cardigan", "San José".
    let has_article = match words.get(start.wrapping_sub(1)).filter(|_| is_joined) {
        Some(word) if word.is("a an") => is_english,
        Some(word) if word.is("am") || word.has_digit => !is_english,
        // "Ihre Anna Roth" signs a letter.
        Some(word) if word.is("this ihr ihre dein deine") => noun.is_some() || end - start > 2,
        word => word.is_some_and(|word| word.is_in(&DETERMINERS)),
    };
    // Park, Hall and Day are also surnames, so one word in front of them is still a person.
    let is_kind =
        |word: &Word| word.is_in(&THINGS) && (end - start > 2 || !word.is("day park hall law"));
    // A brand of one word must be the whole name, since Mercedes is also a person.
    let is_called = name.has_role || name.is_announced && !name.has_title;
    let ends = end.min(start + 2)..start + 5;
    let starts = start.saturating_sub(2)..=start;
    let mut phrases =
        starts.flat_map(|from| ends.clone().filter_map(move |to| words.get(from..to)));
    let joined = |words: &[Word]| Vec::from_iter(words.iter().map(|word| &*word.lower)).join("-");
    let is_eponym = words.get(start..=end).is_some_and(|it| {
        matches!(it, [name, s] if name.is_in(&EPONYMS) && s.is("s")) && !name.is_announced
    });
    is_eponym
        || has_article && !noun.is_some_and(|noun| noun.is_in(&RECORDS))
        || words.get(end - 1).is_some_and(is_kind)
        || noun.is_some_and(|noun| noun.is_capitalised && is_kind(noun))
        || !is_called && phrases.any(|phrase| NAMESAKES.contains(&*joined(phrase)))
}

/// "I'm Nova, your AI assistant" and "our virtual assistant Nova".
pub fn is_bot(words: &[Word], name: &Range<usize>) -> bool {
    let before = words.get(..name.start).unwrap_or_default();
    let after = words.iter().skip(name.end);
    let mut sentence = after.take(7).take_while(|word| !word.gap_has(b".!?\n"));
    let is_introduced = matches!(before, [.., verb] if verb.is("m am is with meet bin soy suis"))
        || words.get(name.end).is_some_and(|word| word.is("here"));
    let is_called = |kind: &Word, noun: &Word| {
        kind.is_in(&MACHINES) && noun.is("assistant agent") || noun.is("bot chatbot")
    };
    is_introduced && sentence.any(|word| word.is_in(&MACHINES))
        || matches!(before, [.., kind, noun] if is_called(kind, noun))
}
