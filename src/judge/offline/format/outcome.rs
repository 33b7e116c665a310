//! How far a rule holds.
//!
//! A result is a range of margins, so that a part which is not yet known still lets the known ones
//! decide: "A and B" fails as soon as A does, and "A or B" holds as soon as A does.

const SURE: f32 = f32::MAX;

pub struct Outcome {
    pub low: f32,
    pub high: f32,
    /// What was found, in whole sentences.
    pub found: String,
}

impl Outcome {
    pub fn exact(holds: bool, found: String) -> Self {
        let margin = if holds { SURE } else { -SURE };
        Self {
            low: margin,
            high: margin,
            found,
        }
    }

    pub fn unknown() -> Self {
        Self {
            low: -SURE,
            high: SURE,
            found: String::new(),
        }
    }

    pub fn fails(&self) -> bool {
        self.high < 0.0
    }

    pub fn is_known(&self) -> bool {
        self.low == self.high
    }

    pub fn negated(self) -> Self {
        Self {
            low: -self.high,
            high: -self.low,
            found: self.found,
        }
    }

    /// Tells of the first few that fail, or else of the first few.
    pub fn all(outcomes: impl IntoIterator<Item = Self>) -> Self {
        let (mut low, mut high, mut told) = (SURE, SURE, Vec::new());
        for outcome in outcomes {
            if outcome.fails() && high >= 0.0 {
                told.clear();
            }
            if (outcome.fails() || high >= 0.0)
                && told.len() < 3
                && !outcome.found.is_empty()
                && !told.contains(&outcome.found)
            {
                told.push(outcome.found);
            }
            (low, high) = (low.min(outcome.low), high.min(outcome.high));
        }
        Self {
            low,
            high,
            found: told.join(" "),
        }
    }

    pub fn any(outcomes: impl IntoIterator<Item = Self>) -> Self {
        Self::all(outcomes.into_iter().map(Self::negated)).negated()
    }
}
