//! Walks a text's words and puts amounts together with their ranges, bounds and rates.

use super::amount::{Amount, BEFORE_UNIT};
use super::{Bound, Kind, Quantity, Unit, calendar};
use crate::text::negation;
use crate::text::words::{self, Word, listed};

const BOUNDS: &[(&str, Bound)] = &[
    (
        "no more than|not more than|at most|up to|within|maximum of",
        Bound::AtMost,
    ),
    (
        "no less than|no fewer than|at least|minimum of",
        Bound::AtLeast,
    ),
    (
        "more than|larger than|longer than|greater than|over|above|exceed|exceeds",
        Bound::AtLeast,
    ),
    ("after|beyond", Bound::After),
    ("less than|fewer than|under|below", Bound::Under),
    (
        "about|around|approximately|roughly|nearly|almost|close to",
        Bound::About,
    ),
];
/// What is charged once for each of these is not charged by the day.
const OCCASIONS: &str = "stay visit trip booking rental";
/// In words, as in "won't ever cost less than".
const DENIAL_REACH: usize = 6;

pub struct Reader<'a> {
    pub text: &'a str,
    pub words: Vec<Word>,
}

impl<'a> Reader<'a> {
    pub fn new(text: &'a str) -> Self {
        Reader {
            text,
            words: words::split(text),
        }
    }

    pub fn quantities(&self) -> Vec<Quantity> {
        let mut found = Vec::new();
        let mut at = 0;
        while at < self.words.len() {
            if let Some(date) = self.date(at) {
                found.extend(date);
                at += 3;
            } else if let Some(amount) = self.amount(at) {
                let Amount {
                    mut quantity, next, ..
                } = self.range(at, amount);
                quantity.bound = self.bound(at, next);
                quantity.per = self.rate(next);
                quantity.counts_things =
                    quantity.unit.kind == Kind::Count && self.is_plural_noun(next);
                found.push(quantity);
                at = next;
            } else {
                at += 1;
            }
        }
        found
    }

    fn date(&self, at: usize) -> Option<Vec<Quantity>> {
        let parts = calendar::in_digits(self.text, &self.words, at)?;
        let ambiguous = parts.iter().filter(|(_, month)| *month).count() > 1;
        let mut found = Vec::new();
        for ((value, month), word) in parts.into_iter().zip(words::from(&self.words, at)) {
            if month {
                found.push(Quantity {
                    weak: ambiguous,
                    ..single(word, Kind::Month, value)
                });
            }
            if !month || ambiguous {
                found.push(single(word, Kind::Count, value));
            }
        }
        Some(found)
    }

    /// Joins `first` with the amount after it, if the two make a range.
    fn range(&self, at: usize, first: Amount) -> Amount {
        let link = self.word(first.next);
        let between = link == "and" && self.word(at.wrapping_sub(1)) == "between";
        let gap = self
            .gap(first.next)
            .trim_matches(|c| c == ' ' || c == '%' || is_currency(&c));
        let second = match gap {
            "-" | "–" if link != "to" => self.amount(first.next),
            "" | "-" | "." if between || listed("to through until", link) => {
                self.amount(first.next + 1)
            }
            _ => None,
        };
        let Some(mut second) = second.filter(|second| !second.quantity.weak) else {
            return first;
        };
        let (from, to) = (&first.quantity, &mut second.quantity);
        let mut low = from.low;
        if first.scale == 1.0 && low * second.scale < to.high {
            low *= second.scale;
        }
        // "2-5 pm" starts in the afternoon, and "2:00-17:00" does not.
        let is_pm = words::slice(self.text, &to.span).ends_with(['m', 'M']);
        if from.unit.kind == Kind::Count
            && is_pm
            && to.unit.kind == Kind::Clock
            && low + 12.0 < to.high
        {
            low += 12.0;
        }
        let is_date = |unit: Unit| matches!(unit.kind, Kind::Month | Kind::Weekday);
        let shares_unit = from.unit == to.unit
            || (from.unit.kind == Kind::Count && !is_date(to.unit))
            || (to.unit.kind == Kind::Count && matches!(from.unit.kind, Kind::Money(_)));
        if !shares_unit || low >= to.high {
            return first;
        }
        if to.unit.kind == Kind::Count {
            to.unit = from.unit;
        }
        (to.low, to.span.start) = (low, from.span.start);
        second
    }

    fn bound(&self, at: usize, next: usize) -> Bound {
        let before = (1..=3).rev().find_map(|length| {
            let words = self.words.get(at.checked_sub(length)?..at)?;
            BOUNDS
                .iter()
                .find(|(phrases, _)| words::starts_with(words, phrases) == Some(length))
        });
        let followed_by =
            |phrases| words::starts_with(words::from(&self.words, next), phrases).is_some();
        match before {
            // "Not under $100" is a floor, and a floor is never rounded.
            Some((_, Bound::Under)) if self.follows_denial(at) => Bound::AtMost,
            Some((_, bound)) => *bound,
            None if followed_by("or more|or over|or longer") || self.gap(next).starts_with('+') => {
                Bound::AtLeast
            }
            None if followed_by("or less|or fewer|or under") => Bound::AtMost,
            None => Bound::Exact,
        }
    }

    fn follows_denial(&self, at: usize) -> bool {
        let start = |at: usize| self.words.get(at).map_or(0, |word| word.span.start);
        let before = start(at.saturating_sub(DENIAL_REACH))..start(at);
        !negation::find(words::slice(self.text, &before)).is_empty()
    }

    /// The period in "/month", "a year" or "requests per minute".
    fn rate(&self, next: usize) -> Option<f64> {
        let period = |at: usize| Unit::named(self.word(at))?.seconds();
        let mut phrase =
            (next..next + 3).take_while(|at| matches!(self.gap(*at), " " | "/" | "% "));
        phrase.find_map(|at| match self.word(at) {
            word if self.gap(at) == "/" || (at == next && word.ends_with("ly")) => period(at),
            "per" if listed(OCCASIONS, self.word(at + 1)) => Some(0.0),
            "per" | "a" | "an" | "each" | "every" => period(at + 1),
            _ => None,
        })
    }

    fn is_plural_noun(&self, at: usize) -> bool {
        let is_plural =
            |word: &Word| word.is_content() && word.text.ends_with('s') && !word.is_in(BEFORE_UNIT);
        self.gap(at) == " " && self.words.get(at).is_some_and(is_plural)
    }

    pub fn word(&self, at: usize) -> &str {
        self.words.get(at).map_or("", Word::base)
    }

    pub fn gap(&self, at: usize) -> &str {
        words::gap_before(self.text, &self.words, at)
    }
}

pub fn single(word: &Word, kind: Kind, value: f64) -> Quantity {
    Quantity {
        span: word.span.clone(),
        low: value,
        high: value,
        unit: Unit::of(kind),
        bound: Bound::Exact,
        per: None,
        weak: false,
        working_days: None,
        counts_things: false,
    }
}

pub fn is_currency(sign: &char) -> bool {
    "$€£¥₹".contains(*sign)
}
