//! The differences that are found by rule: a number, a name, a link, a negation or a clause.
//!
//! Each is a few words in otherwise equal sentences. A model overlooks some of them, and can't
//! tell the others from a detail that no reader would miss.

use super::SURE;
use super::side::Reading;
use super::terms::Terms;
use crate::judge::offline::language::Language;
use crate::text::negation;
use crate::text::quantities::{self, Kind, Quantity};
use crate::text::words::{self, Word, slice};

/// What surely differs between a claim and the nearest claim of the other text, if anything does.
pub fn fault(language: Language, ours: &Reading, theirs: &Reading) -> Option<&'static str> {
    let (a, b) = (ours.claim.text.as_str(), theirs.claim.text.as_str());
    let both = [(a, ours.passage.as_str()), (b, theirs.passage.as_str())];
    let is_english = language == Language::English;
    let (our_links, their_links) = (&ours.claim.links, &theirs.claim.links);
    // Another word may carry the denial: "no fee" and "the fee is waived".
    let is_reworded = ours.odds > 0.0 && Terms::of(a).overlap(&Terms::of(b)) < 1.0;
    if is_english && changes_amount(both) || !is_english && changes_digits(both) {
        Some("A number, date or unit differs from the reference.")
    } else if !our_links.is_empty() && !their_links.is_empty() && our_links != their_links {
        Some("A link differs from the reference.")
    } else if is_english && changes_name(a, b) {
        Some("A name differs from the reference.")
    } else if is_english && !is_reworded && negation::flipped(a, b).is_some() {
        Some("One text denies what the other states.")
    } else {
        None
    }
}

/// Whether what the model finds missing from the other text is a clause, a price or a period.
pub fn adds_fact(ours: &Reading, theirs: &Reading) -> bool {
    let [claim, nearest, passage] =
        [&ours.claim.text, &theirs.claim.text, &ours.passage].map(|text| Terms::of(text));
    let is_term = |found: &Quantity| {
        matches!(
            found.unit.kind,
            Kind::Money(_) | Kind::Percent | Kind::Duration
        ) && !found.is_weak()
    };
    let adds_amount = quantities::find(&ours.claim.text).iter().any(is_term)
        && quantities::find(&ours.passage).is_empty()
        && !ours.passage.contains(char::is_numeric);
    let adds_clause =
        claim.adds_clause_to(&passage) && claim.not_in(&passage) > nearest.not_in(&claim);
    ours.odds < -SURE && (adds_amount || adds_clause)
}

/// Whether each claim states an amount that the other text's passage lacks, and the two are rivals.
fn changes_amount(claims: [(&str, &str); 2]) -> bool {
    // "From 3 to 5" may be a range or a rise.
    let ends = |found: Quantity| match found.low == found.high {
        true => vec![found],
        false => found.ends().into(),
    };
    let amounts = |text| Vec::from_iter(quantities::find(text).into_iter().flat_map(ends));
    let [ours, theirs] = claims.map(|(claim, passage)| {
        let (mut stated, known) = (amounts(claim), amounts(passage));
        stated.retain(|x| !known.iter().any(|y| x.same_as(y)));
        stated
    });
    let are_rivals = |x: &Quantity, y: &Quantity| {
        let changes_unit =
            x.low == y.low && x.unit.kind != Kind::Count && y.unit.kind != Kind::Count;
        (x.comparable_to(y) || changes_unit) && !(x.is_weak() && y.is_weak())
    };
    ours.iter().any(|x| theirs.iter().any(|y| are_rivals(x, y)))
}

/// The same where units can't be read. What may be one amount in two units is left to the model.
fn changes_digits(claims: [(&str, &str); 2]) -> bool {
    let may_equal = |x: f64, y: f64| {
        let (low, high) = (x.min(y), x.max(y));
        let scales = [1.0, 7.0, 12.0, 24.0, 60.0, 100.0, 1e3, 1e4, 1e6, 1e8];
        scales.contains(&(high / low)) || high <= 24.0 && high - low == 12.0
    };
    claims.iter().all(|(claim, passage)| {
        let known = numbers(passage);
        let is_new = |&x: &f64| !known.iter().any(|&y| may_equal(x, y));
        numbers(claim).iter().any(is_new)
    })
}

/// Each run of digits but zero. "2.500", "2,500" and "2 500" are one run, and "2,5" is two.
fn numbers(text: &str) -> Vec<f64> {
    let narrow = |c: char| match c {
        '０'..='９' => char::from_digit(c as u32 - '０' as u32, 10).unwrap_or(c),
        _ => c,
    };
    let text: String = text.chars().map(narrow).collect();
    let (mut numbers, mut may_go_on) = (Vec::<f64>::new(), false);
    for run in text.split_inclusive(|c: char| !c.is_ascii_digit()) {
        let digits = run.trim_end_matches(|c: char| !c.is_ascii_digit());
        match (digits.parse::<f64>(), numbers.last_mut()) {
            (Ok(group), Some(last)) if may_go_on && digits.len() == 3 => {
                *last = *last * 1e3 + group
            }
            (number, _) => numbers.extend(number),
        }
        may_go_on = !digits.is_empty() && run.ends_with(['.', ',', ' ', '\u{a0}', '\u{202f}']);
    }
    numbers.retain(|&number| number > 0.0);
    numbers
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

/// Whether the sentences differ in names or codes, and in nothing else that matters.
fn changes_name(a: &str, b: &str) -> bool {
    let names = |text: &str, other: &str| {
        let known: Vec<_> = words::split(other).iter().map(Word::stem).collect();
        let mut new = words::split(text);
        new.retain(|word| word.is_content() && !known.contains(&word.stem()));
        (!new.is_empty() && new.iter().all(|word| is_name(word, text))).then_some(new)
    };
    let shortens = |x: &Word, y: &Word| x.text.starts_with(&y.text) || y.text.starts_with(&x.text);
    names(a, b)
        .zip(names(b, a))
        .is_some_and(|(ours, theirs)| !ours.iter().any(|x| theirs.iter().any(|y| shortens(x, y))))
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
        let changes_number = |a, b| changes_amount([(a, b), (b, a)]);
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
    fn digits_change_by_value_but_not_by_grouping_or_unit() {
        let changes = |a, b| changes_digits([(a, b), (b, a)]);
        assert!(changes("Es dauert 3 Tage.", "Es dauert 5 Tage."));
        assert!(changes("３０日以内です。", "Within 90 days."));
        assert!(changes("Cuesta 2.500 euros.", "It costs 3,500 euros."));
        assert!(!changes("Il coûte 2 500,00 €.", "It costs €2500."));
        assert!(!changes(
            "Um 17:00 Uhr, in 2 Wochen.",
            "At 5 pm, in 14 days."
        ));
        assert!(!changes("2万円です。", "It is 20,000 yen."));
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
        assert!(changes_name("Ask for Maria.", "Ask for Marta."));
        assert!(changes_name("Use code SAVE10.", "Use code SAVE20."));
        assert!(!changes_name("Ask for Chris.", "Ask for Christopher."));
        assert!(!changes_name(
            "It ships from the UK.",
            "It ships from Britain."
        ));
    }
}
