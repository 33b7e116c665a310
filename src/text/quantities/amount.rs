//! Reads one amount: a number with its sign and its unit.

use super::numbers::{self, joined};
use super::reader::{Reader, is_currency, single};
use super::{Kind, Quantity, Unit, calendar};
use crate::text::words::{self, listed};

/// Words that may stand between a number and its unit.
pub const BEFORE_UNIT: &str =
    "business working calendar full more extra additional consecutive degree degrees us";
/// After these, "a week" is a length of time rather than a figure of speech.
const BEFORE_SPAN: &str = "within for after in take takes than about to least have last lasts";
/// After these, "minus" is a sign and not a deduction.
const BEFORE_MINUS: &str =
    "is are was were be to of at from about around below above reach reached";

/// A single amount, before it is joined into a range.
pub struct Amount {
    pub quantity: Quantity,
    pub scale: f64,
    pub next: usize,
}

impl Reader<'_> {
    /// Reads "an hour and a half" and "five dollars and ten cents" as one amount each.
    pub fn amount(&self, at: usize) -> Option<Amount> {
        let mut amount = self.simple_amount(at)?;
        let (unit, next) = (amount.quantity.unit, amount.next);
        let has_parts = matches!(
            unit.kind,
            Kind::Duration | Kind::Money(_) | Kind::Length | Kind::Mass
        );
        if !has_parts || self.gap(next) != " " {
            return Some(amount);
        }
        let smaller = || {
            let Amount { quantity, next, .. } =
                self.simple_amount(next + usize::from(self.word(next) == "and"))?;
            let scale = quantity
                .unit
                .scale_to(unit)
                .filter(|_| quantity.unit.kind == unit.kind)?;
            let part = quantity.low * scale;
            (scale < 1.0 && (0.0..1.0).contains(&part)).then_some((part, next))
        };
        let half = words::starts_with(words::from(&self.words, next), "and a half");
        if let Some((part, next)) = half.map(|length| (0.5, next + length)).or_else(smaller) {
            let quantity = &mut amount.quantity;
            (quantity.low, quantity.high) = (quantity.low + part, quantity.high + part);
            quantity.weak = false;
            self.extend(&mut amount, next);
        }
        Some(amount)
    }

    fn simple_amount(&self, at: usize) -> Option<Amount> {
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
        let (gap, quantity) = (self.gap(at), &mut amount.quantity);
        let mut before = gap;
        if numbers::opens_with_point(self.text, &self.words, at) {
            before = before.strip_suffix('.').unwrap_or(before);
        }
        let unspaced = before.strip_suffix(' ').unwrap_or(before);
        if let Some(sign) = unspaced.chars().next_back().filter(is_currency) {
            quantity.unit = Unit::of(Kind::Money(sign));
            before = unspaced.strip_suffix(sign).unwrap_or(before);
        }
        let previous = self.word(at.wrapping_sub(1));
        // "3 -5" is a range, and " -5" after a line break is a bullet.
        let is_sign = |rest: &&str| {
            let is_apart = before.ends_with('−')
                || rest.ends_with([' ', '(', '[', '='])
                || (at == 0 && rest.is_empty());
            let is_range = previous.ends_with(|c: char| c.is_ascii_digit()) && !rest.contains(':');
            (is_apart || rest.ends_with(':')) && !is_range && !rest.contains('\n')
        };
        let dash = before.strip_suffix(['-', '−']).filter(is_sign);
        quantity.span.start -= gap.len() - dash.unwrap_or(before).len();
        let spoken = self.words.get(at.wrapping_sub(1)).filter(|word| {
            word.is_in("minus negative") && (at == 1 || listed(BEFORE_MINUS, self.word(at - 2)))
        });
        if let Some(word) = spoken {
            quantity.span.start = word.span.start;
        }
        if dash.is_some() || spoken.is_some() {
            (quantity.low, quantity.high) = (-quantity.low, -quantity.high);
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
        } else if let Some(unit) = Unit::named_by_two(name, self.word(end)) {
            quantity.unit = unit;
            self.extend(amount, end + 1);
        } else if let Some(unit) = Unit::named(name).filter(|_| !name.ends_with("ly")) {
            quantity.unit = unit;
            quantity.working_days = match self.word(next) {
                "business" | "working" => Some(true),
                "calendar" => Some(false),
                _ => None,
            };
            self.extend(amount, end);
        }
    }

    fn extend(&self, amount: &mut Amount, next: usize) {
        amount.next = next;
        if let Some(last) = self.words.get(next.wrapping_sub(1)) {
            amount.quantity.span.end = last.span.end;
        }
    }
}
