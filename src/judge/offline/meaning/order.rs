//! Notices when two sentences have the same words in different roles.
//!
//! Models are at their weakest here: "A pays B" and "B pays A" embed alike. Moving a phrase
//! puts two things out of order, while exchanging two things reverses three: the pair, and a word
//! between them. A reversal is a swap unless it is only a list, or the sentence was reworded to
//! match, as in the passive.

use std::cmp::Reverse;

use super::sentence::Sentence;

/// Words that give a role, and so change when a sentence is turned around.
const LINKS: &str = "by of to from for with in on at";
/// Words around which two things can change places and mean the same.
const SYMMETRIC: &str =
    "the a an and or is are was were said says married marries met meets equals next near beside";

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Order {
    Kept,
    /// Something moved past something else.
    Moved,
    /// Two things changed places, and the words between them changed too.
    Recast,
    /// Two things changed places, and nothing else did.
    Swapped,
}

/// The place of one word in each sentence.
type Match = (usize, usize);

/// Cubic in the length of a sentence, which is bounded.
pub fn compare(a: &Sentence, b: &Sentence) -> Order {
    let matches = align(a, b);
    let is_content = |&&(at, _): &&Match| {
        a.words.get(at).is_some_and(|word| {
            word.is_content() || word.is_in("i me we us you he him she her they them")
        })
    };
    let is_pivot = |&&(at, _): &&Match| a.words.get(at).is_some_and(|word| !word.is_in(SYMMETRIC));
    let crosses = |left: Match, right: Match| left.0 < right.0 && left.1 > right.1;
    let are_items =
        |left: Match, right: Match| a.separates(left.0, right.0) && b.separates(right.1, left.1);
    let mut order = Order::Kept;
    for &left in matches.iter().filter(is_content) {
        for &right in matches
            .iter()
            .filter(is_content)
            .filter(|&&right| crosses(left, right))
        {
            let reverses = |&pivot: &Match| {
                crosses(left, pivot)
                    && crosses(pivot, right)
                    && !(are_items(left, pivot) && are_items(pivot, right))
            };
            if matches.iter().filter(is_pivot).any(reverses) {
                if trade_places(a, b, left, right) && !is_reworded(a, b, &matches, left, right) {
                    return Order::Swapped;
                }
                order = Order::Recast;
            } else if !are_items(left, right) {
                order = order.max(Order::Moved);
            }
        }
    }
    order
}

/// Whether each of two words stands next to what the other stood next to.
fn trade_places(a: &Sentence, b: &Sentence, left: Match, right: Match) -> bool {
    let replaces = |x: Match, y: Match| {
        [-1, 1]
            .into_iter()
            .any(|step| a.neighbour(x.0, step) == b.neighbour(y.1, step))
    };
    replaces(left, right) && replaces(right, left)
}

/// Whether the words between two that changed places differ enough to account for it.
fn is_reworded(a: &Sentence, b: &Sentence, matches: &[Match], left: Match, right: Match) -> bool {
    let new_in_a = || {
        (left.0..right.0)
            .filter(|&at| matches.iter().all(|pair| pair.0 != at))
            .filter_map(|at| a.words.get(at))
    };
    let new_in_b = || {
        (right.1..left.1)
            .filter(|&at| matches.iter().all(|pair| pair.1 != at))
            .filter_map(|at| b.words.get(at))
    };
    let possessives = |sentence: &Sentence| {
        sentence
            .words
            .iter()
            .filter(|word| word.text.ends_with("'s") && word.is_content())
            .count()
    };
    new_in_a().chain(new_in_b()).any(|word| word.is_in(LINKS))
        || (new_in_a().any(|word| word.is_content()) && new_in_b().any(|word| word.is_content()))
        || possessives(a) != possessives(b)
}

/// Pairs equal words, those in the longest common runs first.
fn align(a: &Sentence, b: &Sentence) -> Vec<Match> {
    let are_equal = |i: usize, j: usize| {
        a.stems
            .get(i)
            .is_some_and(|stem| b.stems.get(j) == Some(stem))
    };
    let mut runs = Vec::new();
    for i in 0..a.stems.len() {
        for j in (0..b.stems.len())
            .filter(|&j| are_equal(i, j) && !(i > 0 && j > 0 && are_equal(i - 1, j - 1)))
        {
            let length = (0..)
                .take_while(|step| are_equal(i + step, j + step))
                .count();
            runs.push((Reverse(length), i.abs_diff(j), i, j));
        }
    }
    runs.sort_unstable();
    let mut matches: Vec<Match> = Vec::new();
    for (Reverse(length), _, i, j) in runs {
        for (i, j) in (i..i + length).zip(j..) {
            if matches.iter().all(|pair| pair.0 != i && pair.1 != j) {
                matches.push((i, j));
            }
        }
    }
    matches
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tells_a_swap_from_a_rewording() {
        for (a, b, expected) in [
            (
                "The buyer pays the seller.",
                "The seller pays the buyer.",
                Order::Swapped,
            ),
            (
                "Fly from Lima to Oslo.",
                "Fly from Oslo to Lima.",
                Order::Swapped,
            ),
            (
                "Tea costs 3 and cake costs 5.",
                "Tea costs 5 and cake costs 3.",
                Order::Swapped,
            ),
            (
                "Ana signed the lease.",
                "The lease was signed by Ana.",
                Order::Recast,
            ),
            (
                "Gold is heavier than tin.",
                "Tin is lighter than gold.",
                Order::Recast,
            ),
            (
                "We open early on Monday.",
                "On Monday we open early.",
                Order::Moved,
            ),
            ("Oslo is the capital.", "The capital is Oslo.", Order::Moved),
            (
                "We sell tea, cake and jam.",
                "We sell jam, cake and tea.",
                Order::Kept,
            ),
        ] {
            let (a, b) = (Sentence::new(a), Sentence::new(b));
            assert_eq!(
                (compare(&a, &b), compare(&b, &a)),
                (expected, expected),
                "{}",
                a.text
            );
        }
    }

    #[test]
    fn dropping_words_keeps_the_order() {
        let words =
            "couriers deliver small parcels to local shops before noon every weekday".split(' ');
        let whole = words.clone().collect::<Vec<_>>().join(" ");
        let mut random = fastrand::Rng::with_seed(3);
        for _ in 0..100 {
            let part = words
                .clone()
                .filter(|_| random.bool())
                .collect::<Vec<_>>()
                .join(" ");
            assert_eq!(
                compare(&Sentence::new(&whole), &Sentence::new(&part)),
                Order::Kept
            );
        }
    }
}
