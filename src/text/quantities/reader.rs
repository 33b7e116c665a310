//! Walks a text's words and puts numbers together with their signs, units,
//! ranges, bounds and rates.

use super::numbers::{self, joined};
use super::{Bound, Kind, Quantity, Unit, calendar};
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
    ("less than|fewer than|under|below", Bound::AtMost),
    (
        "about|around|approximately|roughly|nearly|almost|close to",
        Bound::About,
    ),
];
/// Words that may stand between a number and its unit.
const BEFORE_UNIT: &str =
    "business working calendar full more extra additional consecutive degree degrees us";
/// After these, "a week" is a length of time rather than a figure of speech.
const BEFORE_SPAN: &str = "within for after in take takes than about to least have last lasts";

pub struct Reader<'a> {
    text: &'a str,
    words: Vec<Word>,
}

/// A single amount, before it is joined into a range.
struct Amount {
    quantity: Quantity,
    scale: f64,
    next: usize,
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

    fn amount(&self, at: usize) -> Option<Amount> {
        let word = self.words.get(at)?;
        if let Some((kind, value)) = calendar::named(self.text, &self.words, at) {
            return Some(Amount {
                quantity: single(word, kind, value),
                scale: 1.0,
                next: at + 1,
            });
        }
        let number = numbers::read(self.text, &self.words, at)?;
        let mut amount = Amount {
            quantity: single(word, Kind::Count, number.value),
            scale: number.scale,
            next: number.next,
        };
        self.extend(&mut amount, number.next);
        self.read_sign(&mut amount, at);
        self.read_unit(&mut amount, number.suffix);
        let quantity = &mut amount.quantity;
        if quantity.unit.kind == Kind::Count
            && word.text.contains(':')
            && !(1.0..13.0).contains(&quantity.low)
        {
            quantity.unit = Unit::of(Kind::Clock);
        }
        let one_word = amount.next == at + 1;
        if word.is_in("a an") && number.value == 1.0 {
            quantity.unit.seconds().filter(|seconds| *seconds > 1.0)?;
            quantity.weak = !listed(BEFORE_SPAN, self.word(at.wrapping_sub(1)));
        } else if word.is_in("first second third") {
            quantity.weak = !listed("quarter floor", self.word(at + 1));
        } else {
            quantity.weak = one_word && word.is_in("one half zero");
        }
        Some(amount)
    }

    fn read_sign(&self, amount: &mut Amount, at: usize) {
        let (before, quantity) = (self.gap(at), &mut amount.quantity);
        let currency = before
            .strip_suffix(' ')
            .unwrap_or(before)
            .chars()
            .next_back()
            .filter(is_currency);
        if let Some(sign) = currency {
            quantity.unit = Unit::of(Kind::Money(sign));
            quantity.span.start -= before.len() - before.rfind(sign).unwrap_or(0);
        } else if before.ends_with(" -") || before.ends_with('−') {
            // "3 -5" is a range, and " -5" after a line break is a bullet.
            if !before.contains('\n')
                && !self
                    .word(at.wrapping_sub(1))
                    .ends_with(|c: char| c.is_ascii_digit())
            {
                (quantity.low, quantity.high) = (-quantity.low, -quantity.high);
                quantity.span.start -= before.chars().next_back().map_or(0, char::len_utf8);
            }
        }
    }

    fn read_unit(&self, amount: &mut Amount, suffix: &str) {
        if amount.quantity.unit.kind != Kind::Count {
            return;
        }
        let next = amount.next;
        let after = self.gap(next);
        let symbol = after.strip_prefix(' ').unwrap_or(after).chars().next();
        let before_digits = self.word(next).starts_with(|c: char| c.is_ascii_digit());
        if let Some(symbol) = symbol.filter(|c| *c == '%' || (is_currency(c) && !before_digits)) {
            amount.quantity.unit = Unit::of(if symbol == '%' {
                Kind::Percent
            } else {
                Kind::Money(symbol)
            });
            amount.quantity.span.end += after.find(symbol).unwrap_or(0) + symbol.len_utf8();
            return;
        }
        let (name, end) = if !suffix.is_empty() {
            (suffix, next)
        } else if after.trim() == "°" {
            (self.word(next), next + 1)
        } else {
            let Some(word) = joined(self.text, &self.words, next) else {
                return;
            };
            let at = next + usize::from(listed(BEFORE_UNIT, word));
            (
                joined(self.text, &self.words, at).unwrap_or_default(),
                at + 1,
            )
        };
        let dotted = listed("a p", name) && self.word(end) == "m";
        let quantity = &mut amount.quantity;
        if (dotted || listed("am pm", name)) && quantity.low < 13.0 {
            let hour = quantity.low % 12.0 + if name.starts_with('p') { 12.0 } else { 0.0 };
            (quantity.low, quantity.high, quantity.unit) = (hour, hour, Unit::of(Kind::Clock));
            self.extend(amount, end + usize::from(dotted));
        } else if name == "per" && self.word(end) == "cent" {
            quantity.unit = Unit::of(Kind::Percent);
            self.extend(amount, end + 1);
        } else if let Some(unit) = Unit::named(name).filter(|_| !name.ends_with("ly")) {
            quantity.unit = unit;
            self.extend(amount, end);
        }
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
        if from.unit.kind == Kind::Count && to.unit.kind == Kind::Clock && low + 12.0 < to.high {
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
            Some((_, bound)) => *bound,
            None if followed_by("or more|or over|or longer") || self.gap(next).starts_with('+') => {
                Bound::AtLeast
            }
            None if followed_by("or less|or fewer|or under") => Bound::AtMost,
            None => Bound::Exact,
        }
    }

    /// The period in "/month", "a year" or "requests per minute".
    fn rate(&self, next: usize) -> Option<f64> {
        let period = |at: usize| Unit::named(self.word(at))?.seconds();
        let mut phrase =
            (next..next + 3).take_while(|at| matches!(self.gap(*at), " " | "/" | "% "));
        phrase.find_map(|at| match self.word(at) {
            word if self.gap(at) == "/" || (at == next && word.ends_with("ly")) => period(at),
            "per" | "a" | "an" | "each" | "every" => period(at + 1),
            _ => None,
        })
    }

    fn extend(&self, amount: &mut Amount, next: usize) {
        amount.next = next;
        if let Some(last) = self.words.get(next.wrapping_sub(1)) {
            amount.quantity.span.end = last.span.end;
        }
    }

    fn word(&self, at: usize) -> &str {
        self.words.get(at).map_or("", Word::base)
    }

    fn gap(&self, at: usize) -> &str {
        words::gap_before(self.text, &self.words, at)
    }
}

fn single(word: &Word, kind: Kind, value: f64) -> Quantity {
    Quantity {
        span: word.span.clone(),
        low: value,
        high: value,
        unit: Unit::of(kind),
        bound: Bound::Exact,
        per: None,
        weak: false,
    }
}

fn is_currency(sign: &char) -> bool {
    "$€£¥₹".contains(*sign)
}
