//! The units that amounts come in, and how they convert.

use crate::text::words::listed;

/// What a quantity measures.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    /// A bare number or an ordinal.
    Count,
    Percent,
    /// With the currency's sign.
    Money(char),
    Duration,
    Length,
    Mass,
    Volume,
    Data,
    DataRate,
    Area,
    Power,
    Energy,
    Frequency,
    Celsius,
    Fahrenheit,
    /// Hours since midnight.
    Clock,
    /// January is 1.
    Month,
    /// Monday is 1.
    Weekday,
}

/// A kind, and this unit's size among the units of that kind.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Unit {
    pub kind: Kind,
    size: f64,
}

const DAY: f64 = 86_400.0;
const MONTH: f64 = 30.0 * DAY;
const YEAR: f64 = 365.0 * DAY;

const UNITS: &[(&str, Kind, f64)] = &[
    ("percent pct", Kind::Percent, 1.0),
    ("bps", Kind::Percent, 0.01),
    ("dollar usd buck", Kind::Money('$'), 1.0),
    ("cent", Kind::Money('$'), 0.01),
    ("euro eur", Kind::Money('€'), 1.0),
    ("gbp", Kind::Money('£'), 1.0),
    ("yen jpy", Kind::Money('¥'), 1.0),
    ("rupee inr", Kind::Money('₹'), 1.0),
    ("millisecond ms", Kind::Duration, 0.001),
    ("second sec", Kind::Duration, 1.0),
    ("minute min", Kind::Duration, 60.0),
    ("hour hr h hourly", Kind::Duration, 3_600.0),
    ("day night daily", Kind::Duration, DAY),
    ("week wk weekly", Kind::Duration, 7.0 * DAY),
    ("fortnight", Kind::Duration, 14.0 * DAY),
    ("month mo monthly", Kind::Duration, MONTH),
    ("year yr yearly annually annum", Kind::Duration, YEAR),
    ("decade", Kind::Duration, 10.0 * YEAR),
    ("millimeter millimetre mm", Kind::Length, 0.001),
    ("centimeter centimetre cm", Kind::Length, 0.01),
    ("meter metre", Kind::Length, 1.0),
    ("kilometer kilometre km", Kind::Length, 1_000.0),
    ("inch inches", Kind::Length, 0.0254),
    ("foot feet ft", Kind::Length, 0.3048),
    ("mile", Kind::Length, 1_609.344),
    ("microgram mcg", Kind::Mass, 1e-6),
    ("milligram mg", Kind::Mass, 0.001),
    ("gram g", Kind::Mass, 1.0),
    ("kilogram kilo kg", Kind::Mass, 1_000.0),
    ("ounce oz", Kind::Mass, 28.35),
    ("pound lb", Kind::Mass, POUND),
    ("milliliter millilitre ml", Kind::Volume, 1.0),
    ("liter litre", Kind::Volume, 1_000.0),
    ("teaspoon tsp", Kind::Volume, 5.0),
    ("tablespoon tbsp", Kind::Volume, 15.0),
    ("cup", Kind::Volume, 240.0),
    ("gallon", Kind::Volume, 3_840.0),
    ("kilobyte kb", Kind::Data, 1e3),
    ("megabyte mb", Kind::Data, 1e6),
    ("gigabyte gb", Kind::Data, 1e9),
    ("terabyte tb", Kind::Data, 1e12),
    ("kbps", Kind::DataRate, 1e3),
    ("mbps", Kind::DataRate, 1e6),
    ("gbps", Kind::DataRate, 1e9),
    ("acre", Kind::Area, 4_046.86),
    ("hectare", Kind::Area, 1e4),
    ("watt w", Kind::Power, 1.0),
    ("kilowatt kw", Kind::Power, 1e3),
    ("megawatt mw", Kind::Power, 1e6),
    ("gigawatt gw", Kind::Power, 1e9),
    ("wh", Kind::Energy, 1.0),
    ("kwh", Kind::Energy, 1e3),
    ("mwh", Kind::Energy, 1e6),
    ("gwh", Kind::Energy, 1e9),
    ("hertz hz", Kind::Frequency, 1.0),
    ("kilohertz khz", Kind::Frequency, 1e3),
    ("megahertz mhz", Kind::Frequency, 1e6),
    ("gigahertz ghz", Kind::Frequency, 1e9),
    ("celsius c", Kind::Celsius, 1.0),
    ("fahrenheit f", Kind::Fahrenheit, 1.0),
];
const POUND: f64 = 16.0 * 28.35;

impl Unit {
    pub(super) const fn of(kind: Kind) -> Unit {
        Unit { kind, size: 1.0 }
    }

    /// The unit called `word`, in the singular or the plural.
    pub(super) fn named(word: &str) -> Option<Unit> {
        let singular = word
            .strip_suffix('s')
            .filter(|rest| rest.len() > 1)
            .unwrap_or(word);
        let (_, kind, size) = UNITS
            .iter()
            .find(|(names, ..)| listed(names, word) || listed(names, singular))?;
        Some(Unit {
            kind: *kind,
            size: *size,
        })
    }

    /// The unit whose name is these two words.
    pub(super) fn named_by_two(first: &str, second: &str) -> Option<Unit> {
        Unit::named(match (first, second.trim_end_matches('s')) {
            ("per", "cent") | ("percentage", "point") => "percent",
            ("basis", "point") => "bps",
            ("watt", "hour") => "wh",
            ("kilowatt", "hour") => "kwh",
            ("megawatt", "hour") => "mwh",
            ("gigawatt", "hour") => "gwh",
            _ => return None,
        })
    }

    /// The unit's length in seconds, if it is one of time.
    pub(super) fn seconds(self) -> Option<f64> {
        (self.kind == Kind::Duration).then_some(self.size)
    }

    /// How many of `other` make one of these. A bare number fits any measure,
    /// since a table or a JSON key often holds the unit apart from it.
    pub(super) fn scale_to(self, other: Unit) -> Option<f64> {
        let is_pound = |unit: Unit| unit.kind == Kind::Money('£') || unit.size == POUND;
        match (self.kind, other.kind) {
            _ if (self.size, other.size) == (YEAR, MONTH) => Some(12.0),
            _ if (self.size, other.size) == (MONTH, YEAR) => Some(1.0 / 12.0),
            (ours, theirs) if ours == theirs => Some(self.size / other.size),
            // The euro has cents too.
            (Kind::Money(_), Kind::Money(_)) if self.size != other.size => {
                Some(self.size / other.size)
            }
            (Kind::Month | Kind::Weekday, _) | (_, Kind::Month | Kind::Weekday) => None,
            (Kind::Count, _) | (_, Kind::Count) => Some(1.0),
            _ => (is_pound(self) && is_pound(other)).then_some(1.0),
        }
    }
}
