//! Compares the words of two sentences, in any of the languages read.

use crate::text::words::{self, slice};

/// Words that start a clause, or another item of a list.
const JOINERS: &str = concat!(
    include_str!("../../../text/lists/clause-openers.txt"),
    include_str!("joiners-other.txt")
);
/// A line for each person, whose pronoun changes form with its role.
const PERSONS: &str = include_str!("persons.txt");
/// Up to this share of common words, words cross by chance.
const LOOSE: f32 = 0.7;

struct Term {
    stem: String,
    is_content: bool,
    /// A content word or a person.
    has_role: bool,
    /// False for a word around which two things can change places and mean the same.
    is_pivot: bool,
    opens_clause: bool,
}

pub struct Terms(Vec<Term>);

impl Terms {
    /// Japanese and Chinese have no spaces, so there each letter is a term.
    pub fn of(text: &str) -> Self {
        let words = words::split(text);
        let mut terms = Vec::new();
        for (at, word) in words.iter().enumerate() {
            let person = PERSONS.lines().find(|forms| word.is_in(forms));
            let is_content = word.is_content() && !word.is_in(JOINERS);
            let stems = match word.text.contains(|c| matches!(c, '\u{3040}'..='\u{9fff}')) {
                true => slice(text, &word.span).chars().map(String::from).collect(),
                false => vec![person.map_or_else(|| word.stem(), str::to_owned)],
            };
            let mut opens_clause = word.is_in(JOINERS)
                || words::gap_before(text, &words, at).contains([',', ';', ':', '—', '，', '、']);
            terms.extend(stems.into_iter().map(|stem| Term {
                stem,
                is_content,
                has_role: is_content || person.is_some(),
                is_pivot: !word.is_in("and or the a"),
                opens_clause: std::mem::take(&mut opens_clause),
            }));
        }
        Self(terms)
    }

    /// How many of its content words `other` lacks.
    pub fn not_in(&self, other: &Self) -> usize {
        other.lacks(&self.0)
    }

    /// Whether it has several clauses, and `other` has next to no word of one of them.
    pub fn adds_clause_to(&self, other: &Self) -> bool {
        let mut clauses = self.0.chunk_by(|_, next| !next.opens_clause);
        let is_new = |clause: &[Term]| 4 * other.lacks(clause) >= (3 * content(clause)).max(1);
        clauses.clone().nth(1).is_some() && clauses.any(is_new)
    }

    /// The share of their content words that both have.
    pub fn overlap(&self, other: &Self) -> f32 {
        let all = content(&self.0) + content(&other.0);
        1.0 - (self.not_in(other) + other.not_in(self)) as f32 / all.max(1) as f32
    }

    /// How far the two are the same words with something moved, and with two things exchanged.
    ///
    /// A move puts two words out of order. An exchange reverses three: the two, and one between.
    pub fn disorder(&self, other: &Self) -> [f32; 2] {
        let placed = self.0.iter().filter(|term| self.sole_place(term).is_some());
        let placed: Vec<_> = placed
            .filter_map(|term| Some((term, other.sole_place(term)?)))
            .collect();
        let (mut is_moved, mut is_exchanged) = (false, false);
        for (at, &(term, place)) in placed.iter().enumerate() {
            let (before, after) = placed.split_at(at);
            let overtakes = before.iter().any(|&(x, to)| x.has_role && to > place);
            let is_overtaken = after.iter().any(|&(x, to)| x.has_role && to < place);
            is_moved |= overtakes && term.has_role;
            is_exchanged |= overtakes && is_overtaken && term.is_pivot;
        }
        let sameness = (self.overlap(other) - LOOSE).max(0.0) / (1.0 - LOOSE);
        [is_moved, is_exchanged].map(|holds| if holds { sameness } else { 0.0 })
    }

    fn lacks(&self, terms: &[Term]) -> usize {
        let is_new = |term: &&Term| self.0.iter().all(|ours| ours.stem != term.stem);
        terms
            .iter()
            .filter(|term| term.is_content)
            .filter(is_new)
            .count()
    }

    /// None if it is missing or repeated.
    fn sole_place(&self, term: &Term) -> Option<usize> {
        let is_it = |ours: &Term| ours.stem == term.stem;
        let first = self.0.iter().position(is_it);
        first.filter(|_| first == self.0.iter().rposition(is_it))
    }
}

fn content(terms: &[Term]) -> usize {
    terms.iter().filter(|term| term.is_content).count()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tells_an_exchange_from_a_move() {
        for (a, b, expected) in [
            (
                "The buyer pays the seller.",
                "The seller pays the buyer.",
                [1.0, 1.0],
            ),
            (
                "Fly from Lima to Oslo.",
                "Fly from Oslo to Lima.",
                [1.0, 1.0],
            ),
            ("We owe you $5.", "You owe us $5.", [1.0, 1.0]),
            ("猫追狗。", "狗追猫。", [1.0, 1.0]),
            (
                "We open early on Monday.",
                "On Monday we open early.",
                [1.0, 0.0],
            ),
            ("We sell tea and jam.", "We sell jam and tea.", [1.0, 0.0]),
            ("We sell tea and jam.", "We sell tea.", [0.0, 0.0]),
        ] {
            assert_eq!(Terms::of(a).disorder(&Terms::of(b)), expected, "{a}");
        }
    }

    #[test]
    fn a_clause_is_new_but_a_word_is_not() {
        let adds = |text| Terms::of(text).adds_clause_to(&Terms::of("The bus was late."));
        assert!(adds("The bus was late because the driver overslept."));
        assert!(!adds("The red bus was late."));
    }
}
