//! How scores read, in the terminal and in the pages' tables.
//!
//! Feedback may be on any scale, such as dollars or milliseconds. The figures of one key share
//! their decimal places, so that they can be compared by eye.

/// Outside this range, a number has an exponent.
const PLAIN: std::ops::Range<f64> = 1e-9..1e12;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Scale {
    Share,
    Places(usize),
}

/// The place of the first digit after the point that is not zero.
fn first_place(size: f64) -> usize {
    (-(size.log10() + 1e-9).floor()).clamp(0.0, 9.0) as usize
}

impl Scale {
    /// Suits `means`, with up to two more places if a `change` would read as none.
    pub fn of(
        means: impl IntoIterator<Item = f64>,
        changes: impl IntoIterator<Item = f64>,
    ) -> Self {
        let means = Vec::from_iter(means);
        let is_whole = means.iter().all(|mean| mean.fract() == 0.0);
        let sizes = means.into_iter().map(f64::abs).filter(|&size| size > 0.0);
        let range = (f64::INFINITY, 0.0_f64);
        let (least, most) = sizes.fold(range, |(low, high), it| (low.min(it), high.max(it)));
        let places = match most {
            _ if most >= 100.0 => 0,
            _ if most > 10.0 => usize::from(!is_whole),
            _ if most >= 0.01 || most == 0.0 => 3,
            _ => first_place(least.max(most / 100.0)) + 1,
        };
        let changes = changes.into_iter().filter(|&change| change != 0.0);
        let needed = changes.map(|change| first_place(change.abs())).max();
        Self::Places(needed.unwrap_or(0).clamp(places, places + 2))
    }

    pub fn level(self, value: Option<f64>) -> String {
        match (self, value) {
            (_, None) => "-".into(),
            (Self::Share, Some(share)) => percent(share),
            (_, Some(value))
                if value != 0.0 && !PLAIN.contains(&value.abs()) && self.is_extreme(value) =>
            {
                format!("{value:.2e}")
            }
            (Self::Places(places), Some(value)) => with_commas(value, places),
        }
    }

    /// A speck beside larger figures is only a zero.
    fn is_extreme(self, value: f64) -> bool {
        value.abs() > 1.0 || matches!(self, Self::Places(10..))
    }

    pub fn change(self, change: Option<f64>) -> String {
        let size = match self {
            Self::Share => change.map_or("-".into(), |it| format!("{:.1}%", it.abs() * 100.0)),
            Self::Places(_) => self.level(change.map(f64::abs)),
        };
        match change {
            Some(change) if change > 0.0 => format!("+{size}"),
            Some(change) if change < 0.0 => format!("-{size}"),
            _ => size,
        }
    }

    pub fn interval(self, interval: Option<(f64, f64)>) -> String {
        let ends = interval.map(|(low, high)| [low, high].map(|end| self.change(Some(end))));
        ends.map_or("-".into(), |ends| ends.join(" to "))
    }
}

fn with_commas(value: f64, places: usize) -> String {
    let mut text = format!("{:.places$}", value.abs());
    let whole = text.find('.').unwrap_or(text.len());
    for at in (1..whole).rev().filter(|at| (whole - at) % 3 == 0) {
        text.insert(at, ',');
    }
    if value < 0.0 {
        format!("-{text}")
    } else {
        text
    }
}

/// A value by itself.
pub fn figure(value: Option<f64>) -> String {
    Scale::of(value, None).level(value)
}

/// To the nearest tenth, except that only none is 0% and only all is 100%. So does ui/format.ts.
pub fn percent(share: f64) -> String {
    let tenths = (share * 1000.0).round();
    let is_part = share > 0.0 && share < 1.0;
    let tenths = if is_part {
        tenths.clamp(1.0, 999.0)
    } else {
        tenths
    };
    format!("{:.1}%", tenths / 10.0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_figure_of_any_size_can_be_read() {
        for (value, text) in [
            (0.0, "0.000"),
            (0.75, "0.750"),
            (0.00004, "0.000040"),
            (0.001, "0.0010"),
            (65.0, "65"),
            (62.333, "62.3"),
            (123.44, "123"),
            (2000.0, "2,000"),
            (-1234567.8, "-1,234,568"),
            (1e300, "1.00e300"),
            (1e-30, "1.00e-30"),
        ] {
            assert_eq!(figure(Some(value)), text);
        }
        assert_eq!(Scale::of([0.5], None).level(Some(1e-17)), "0.000");
        assert_eq!(Scale::of([0.012], [0.0004]).change(Some(0.0004)), "+0.0004");
    }

    #[test]
    fn only_none_and_all_are_round() {
        let shown = [0.0, 0.00001, 2.0 / 3.0, 0.99999, 1.0].map(percent);
        assert_eq!(shown, ["0.0%", "0.1%", "66.7%", "99.9%", "100.0%"]);
    }
}
