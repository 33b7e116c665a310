//! The differences that are found by rule: a number, a name or a negation.
//!
//! Each is a word or two in otherwise equal sentences, which a model can overlook.

use super::sentence::Sentence;
use crate::text::negation;
use crate::text::quantities::{self, Kind, Quantity};
use crate::text::words::{self, Word, slice};

const RESTRICTIONS: &str =
    "only if|only when|only for|unless|except|excluding|provided that|as long as";
const LINKS: &str = "and but because so which plus although though since";
const DEMANDS: &str = "must|have to|has to|need to|needs to|required|mandatory";
const PERMISSIONS: &str = "may|can|could|optional";

/// Whether each text states an amount that the other lacks, and the two are rivals.
pub fn changes_number(a: &str, b: &str) -> bool {
    // "From 3 to 5" may be a range or a rise.
    let amounts = |text| {
        quantities::find(text)
            .into_iter()
            .flat_map(|found| {
                if found.low == found.high {
                    vec![found]
                } else {
                    found.ends().into()
                }
            })
            .collect::<Vec<_>>()
    };
    let (ours, theirs) = (amounts(a), amounts(b));
    let (ours, theirs) = (unmatched(&ours, &theirs), unmatched(&theirs, &ours));
    let are_rivals = |x: &Quantity, y: &Quantity| {
        let changes_unit =
            x.low == y.low && x.unit.kind != Kind::Count && y.unit.kind != Kind::Count;
        (x.comparable_to(y) || changes_unit) && !(x.is_weak() && y.is_weak())
    };
    ours.iter().any(|x| theirs.iter().any(|y| are_rivals(x, y)))
}

fn unmatched<'a>(ours: &'a [Quantity], theirs: &[Quantity]) -> Vec<&'a Quantity> {
    ours.iter()
        .filter(|x| !theirs.iter().any(|y| x.same_as(y)))
        .collect()
}

/// `text` with its amounts spelt as in `model`, since no small model knows that two weeks are 14 days.
pub fn respell_numbers(text: &str, model: &str) -> String {
    let theirs = quantities::find(model);
    let (mut respelt, mut done) = (String::new(), 0);
    for ours in quantities::find(text) {
        // Version 3.10 is not version 3.1.
        let may_be_version = |other: &Quantity| {
            ours.unit.kind == Kind::Count
                && [slice(text, &ours.span), slice(model, &other.span)]
                    .iter()
                    .all(|written| written.contains('.') && written.ends_with(char::is_numeric))
        };
        let is_twin = |other: &&Quantity| {
            ours.same_as(other)
                && !may_be_version(other)
                && ours.comparable_to(other)
                && ours.per == other.per
                && !ours.is_weak()
                && !other.is_weak()
        };
        if let Some(twin) = theirs
            .iter()
            .find(is_twin)
            .filter(|_| ours.span.start >= done)
        {
            respelt.push_str(slice(text, &(done..ours.span.start)));
            respelt.push_str(slice(model, &twin.span));
            done = ours.span.end;
        }
    }
    respelt + slice(text, &(done..text.len()))
}

pub fn flips_negation(a: &str, b: &str) -> bool {
    negation::flipped(a, b).is_some()
}

/// Whether one text opens with "Yes" and the other with "No", as an answer of its own.
pub fn flips_answer(a: &str, b: &str) -> bool {
    let answer = |text: &str| {
        let opening = text
            .split([',', '.', '!', ';', ':', '—', '\n'])
            .next()?
            .trim_matches([' ', '*']);
        ["yes", "no"]
            .iter()
            .position(|answer| opening.eq_ignore_ascii_case(answer))
    };
    answer(a).zip(answer(b)).is_some_and(|(a, b)| a != b)
}

/// Whether only one sentence has a restriction, or one demands what the other allows.
pub fn changes_terms(a: &Sentence, b: &Sentence) -> bool {
    let says = |sentence: &Sentence, phrases| words::contains(&sentence.words, phrases);
    let demands = |x, y| {
        says(x, DEMANDS) && !says(x, PERMISSIONS) && says(y, PERMISSIONS) && !says(y, DEMANDS)
    };
    says(a, RESTRICTIONS) != says(b, RESTRICTIONS) || demands(a, b) || demands(b, a)
}

/// Whether `a` has a clause or an amount with nothing like it in `b`.
pub fn adds_statement(a: &Sentence, b: &Sentence) -> bool {
    let new = a.words_not_in(b);
    let is_new_clause = |clause: &[Word]| {
        let content = || clause.iter().filter(|word| word.is_content());
        content().count() >= 2 && content().all(|word| new.contains(&word))
    };
    let has_amount = |sentence: &Sentence, is_wanted: fn(&Quantity) -> bool| {
        quantities::find(sentence.text).iter().any(is_wanted)
    };
    let is_price = |found: &Quantity| matches!(found.unit.kind, Kind::Money(_) | Kind::Percent);
    let is_period = |found: &Quantity| found.unit.kind == Kind::Duration && !found.is_weak();
    let amounts: [fn(&Quantity) -> bool; 2] = [is_price, is_period];
    new.len() >= b.words_not_in(a).len() + 2
        && (a
            .words
            .split(|word| word.is_in(LINKS))
            .skip(1)
            .any(is_new_clause)
            || amounts
                .into_iter()
                .any(|kind| has_amount(a, kind) && !has_amount(b, kind)))
}

/// Whether the sentences differ in names or codes, and in nothing else that matters.
pub fn changes_name(a: &Sentence, b: &Sentence) -> bool {
    let (ours, theirs) = (a.words_not_in(b), b.words_not_in(a));
    let are_names = |words: &[&Word], text: &str| {
        !words.is_empty() && words.iter().all(|word| is_name(word, text))
    };
    let shortens = |x: &&Word| {
        theirs
            .iter()
            .any(|y| x.text.starts_with(&y.text) || y.text.starts_with(&x.text))
    };
    are_names(&ours, a.text) && are_names(&theirs, b.text) && !ours.iter().any(shortens)
}

/// An acronym is not counted, since it may stand for the other text's name.
fn is_name(word: &Word, text: &str) -> bool {
    let written = slice(text, &word.span);
    let is_code = written.starts_with(char::is_alphabetic) && written.contains(char::is_numeric);
    is_code
        || (word.span.start > 0
            && word.is_capitalised(text)
            && written.contains(char::is_lowercase))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_number_changes_by_value_or_unit_but_not_by_spelling() {
        assert!(changes_number("It takes 30 days.", "It takes ninety days."));
        assert!(changes_number(
            "It lasts two years.",
            "It lasts two months."
        ));
        assert!(changes_number("It costs $5.", "It costs €5."));
        assert!(changes_number("Bring one bag.", "Bring two bags."));
        assert!(!changes_number(
            "It takes 30 days.",
            "It takes thirty days."
        ));
        assert!(!changes_number("It opens at 9 am.", "It opens early."));
    }

    #[test]
    fn equal_amounts_are_spelt_alike() {
        assert_eq!(
            respell_numbers("Allow two weeks, not 3.", "It takes 14 days."),
            "Allow 14 days, not 3."
        );
    }

    #[test]
    fn a_name_changes_unless_it_is_shortened() {
        let changes = |a, b| changes_name(&Sentence::new(a), &Sentence::new(b));
        assert!(changes("Ask for Maria.", "Ask for Marta."));
        assert!(changes("Use code SAVE10.", "Use code SAVE20."));
        assert!(!changes("Ask for Chris.", "Ask for Christopher."));
        assert!(!changes("It ships from the UK.", "It ships from Britain."));
    }
}
