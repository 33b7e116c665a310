//! Finds the numbers, amounts, dates and times in a text, and compares them.
//!
//! Small models barely tell "30 days" from "90 days", and don't know that two
//! weeks are fourteen days. Both are settled here, exactly.

mod amount;
mod calendar;
mod numbers;
mod reader;
mod units;

use std::ops::Range;

pub use calendar::{month_name, with_dates_in_words};
pub use units::{Kind, Unit};

/// A number or a range, with what it measures.
#[derive(Debug, Clone, PartialEq)]
pub struct Quantity {
    /// The number with its currency sign and measure, but not a counted noun.
    pub span: Range<usize>,
    /// As written, in `unit`. Equal to `high` unless this is a range.
    pub low: f64,
    pub high: f64,
    pub unit: Unit,
    pub bound: Bound,
    /// The period of a rate, in seconds: "600 per minute" has 60, and "$5 per visit" has 0.
    pub per: Option<f64>,
    weak: bool,
    /// Whether these are business days or calendar days, if the text says.
    working_days: Option<bool>,
    /// A noun follows, so this is no measure with its unit left out: "30 items".
    counts_things: bool,
}

/// What the words around a number make of it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Bound {
    Exact,
    About,
    AtLeast,
    AtMost,
    /// Unlike "within" and "up to", "under" may round a figure up.
    Under,
    After,
}

/// How far "about 100" or "over 100" may lie from the figure that it rounds.
const ROUNDING: f64 = 0.1;

/// Returns the quantities of `text`, in order. A date gives one for each part.
pub fn find(text: &str) -> Vec<Quantity> {
    reader::Reader::new(text).quantities()
}

pub fn is_unit(word: &str) -> bool {
    Unit::named(word).is_some()
}

impl Quantity {
    /// Whether this may be no number at all: "one of them", "first, sign in".
    pub fn is_weak(&self) -> bool {
        self.weak
    }

    /// Whether both measure the same kind of thing, whatever their values.
    pub fn comparable_to(&self, other: &Quantity) -> bool {
        self.unit.kind == other.unit.kind
    }

    /// Whether both state the same amount, however they write it.
    pub fn same_as(&self, other: &Quantity) -> bool {
        let opposed = matches!(
            (self.bound, other.bound),
            (Bound::AtLeast, Bound::AtMost | Bound::Under)
                | (Bound::AtMost | Bound::Under, Bound::AtLeast)
        );
        !opposed
            && self
                .readings(other)
                .any(|(low, high)| equal(low, other.low) && equal(high, other.high))
    }

    /// Whether a text that states this amount allows `claim` to state its own:
    /// "3-5 days" allows "within 5 days" but not "within 3 days".
    ///
    /// "Over $50" allows "under $50": a threshold can be told from either side.
    pub fn supports(&self, claim: &Quantity) -> bool {
        self.readings(claim).any(|(low, high)| {
            let (at_low, at_high) = (equal(low, claim.low), equal(high, claim.high));
            let inside = low <= claim.low && claim.high <= high;
            let rounded =
                !self.is_point_in_time() && (low - claim.low).abs() <= ROUNDING * low.abs();
            match claim.bound {
                _ if at_low && at_high => true,
                _ if claim.low != claim.high => false,
                _ if self.is_point_in_time() => inside,
                Bound::Exact | Bound::After => at_low || at_high,
                Bound::About => inside || rounded,
                Bound::AtMost => at_high,
                Bound::Under => {
                    let is_just_below = (claim.high * (1.0 - ROUNDING)..claim.high).contains(&high);
                    at_high || (is_just_below && self.bound == Bound::Exact)
                }
                Bound::AtLeast => {
                    at_low || (rounded && low > claim.low && self.bound == Bound::Exact)
                }
            }
        })
    }

    /// The two ends of a range, each as a quantity of its own.
    pub fn ends(&self) -> [Quantity; 2] {
        [self.low, self.high].map(|end| Quantity {
            low: end,
            high: end,
            bound: Bound::Exact,
            ..self.clone()
        })
    }

    fn is_point_in_time(&self) -> bool {
        match self.unit.kind {
            Kind::Count => (1900.0..2100.0).contains(&self.low),
            kind => matches!(kind, Kind::Clock | Kind::Month | Kind::Weekday),
        }
    }

    /// The ways to read this amount in the unit of `other`, if there are any.
    fn readings(&self, other: &Quantity) -> impl Iterator<Item = (f64, f64)> + '_ {
        let other_rate = self
            .per
            .zip(other.per)
            .is_some_and(|(ours, theirs)| ours != theirs);
        let other_days = self
            .working_days
            .zip(other.working_days)
            .is_some_and(|(ours, theirs)| ours != theirs);
        let other_thing = !self.comparable_to(other) && (self.counts_things || other.counts_things);
        let scale = self
            .unit
            .scale_to(other.unit)
            .filter(|_| !other_rate && !other_days && !other_thing);
        // A bare "3:30" may be in the afternoon, and data holds rates as shares and prices in cents.
        let is_share = self.high < 1.0;
        let ways: &[(f64, f64)] = match (self.unit.kind, other.unit.kind) {
            (Kind::Count, Kind::Clock) => &[(1.0, 0.0), (1.0, 12.0)],
            (Kind::Clock, Kind::Count) if self.low < 1.0 => &[(1.0, 0.0), (1.0, 12.0)],
            (Kind::Clock, Kind::Count) => &[(1.0, 0.0), (1.0, -12.0)],
            (Kind::Count, Kind::Percent | Kind::Money(_)) if is_share => {
                &[(1.0, 0.0), (100.0, 0.0)]
            }
            (Kind::Count, Kind::Money(_)) => &[(1.0, 0.0), (0.01, 0.0)],
            _ => &[(1.0, 0.0)],
        };
        ways.iter().filter_map(move |(factor, shift)| {
            let scale = scale? * factor;
            Some((self.low * scale + shift, self.high * scale + shift))
        })
    }
}

fn equal(a: f64, b: f64) -> bool {
    (a - b).abs() <= 4.0 * f64::EPSILON * a.abs()
}

#[cfg(test)]
mod tests;
