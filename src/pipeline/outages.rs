//! Sums up a run's inconclusive checks in one line, and holds their share to `maxInconclusive`.
//!
//! The share is of the checks that ask a judge. Exact checks cannot be inconclusive, and a few
//! thousand of them would hide an outage of every judge.

use serde::{Deserialize, Serialize};
use tsify::Tsify;

use crate::config::JudgeConfig;
use adjudge_verdict::{Outcome, Verdict, printable};

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize, Tsify)]
#[serde(default)]
pub struct Tally {
    pub judged: u32,
    pub inconclusive: u32,
    /// How many of `minScores` and `minPassRate` were inconclusive.
    pub gates: u32,
    /// The lowest `maxInconclusive` that one of the checks was given.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub limit: Option<f64>,
}

#[derive(Debug, Serialize, Tsify)]
pub struct Outages {
    pub line: String,
    pub fails: bool,
}

impl Tally {
    pub fn of(verdict: &Verdict, config: &JudgeConfig) -> Self {
        Self {
            judged: 1,
            inconclusive: (verdict.outcome == Outcome::Inconclusive).into(),
            gates: 0,
            limit: config.max_inconclusive,
        }
    }

    #[must_use]
    pub fn plus(self, other: Self) -> Self {
        Self {
            judged: self.judged.saturating_add(other.judged),
            inconclusive: self.inconclusive.saturating_add(other.inconclusive),
            gates: self.gates.saturating_add(other.gates),
            limit: self.limit.into_iter().chain(other.limit).reduce(f64::min),
        }
    }

    /// None if every check had a verdict. `place` is what was counted, such as "this run".
    pub fn outages(self, place: &str) -> Option<Outages> {
        let Self {
            judged,
            inconclusive,
            gates,
            limit,
        } = self;
        if inconclusive == 0 {
            return None;
        }
        let checks = if judged == 1 { "check" } else { "checks" };
        let verb = if inconclusive == 1 { "was" } else { "were" };
        let mut line =
            format!("{inconclusive} of {judged} judged {checks} in {place} {verb} inconclusive");
        line += &match gates {
            0 => String::new(),
            1 => ", and so was 1 gate".to_owned(),
            _ => format!(", and so were {gates} gates"),
        };
        let exceeded = limit.filter(|&limit| f64::from(inconclusive) / f64::from(judged) > limit);
        line += &match exceeded {
            Some(limit) => format!(". That is more than `maxInconclusive` ({limit}) allows."),
            None => ". Nothing was checked there.".to_owned(),
        };
        Some(Outages {
            line: printable(&line),
            fails: exceeded.is_some(),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn tally(inconclusive: u32, judged: u32, limit: Option<f64>) -> Tally {
        Tally {
            judged,
            inconclusive,
            gates: 0,
            limit,
        }
    }

    #[test]
    fn a_share_at_the_limit_passes_and_one_more_fails() {
        for percent in 1..100 {
            let limit = format!("0.{percent:02}").parse().ok();
            let fails = |count| tally(count, 100, limit).outages("").unwrap().fails;
            assert!(!fails(percent) && fails(percent + 1));
        }
        assert!(tally(0, 5, Some(0.0)).outages("").is_none());
        assert!(!tally(5, 5, None).outages("").unwrap().fails);
    }

    #[test]
    fn the_lowest_limit_holds_for_the_whole() {
        let parts = [
            tally(1, 1, None),
            tally(0, 4, Some(0.5)),
            tally(0, 5, Some(0.05)),
        ];
        let whole = parts.into_iter().fold(Tally::default(), Tally::plus);
        assert_eq!(
            whole.outages("this run").unwrap().line,
            "1 of 10 judged checks in this run was inconclusive. \
             That is more than `maxInconclusive` (0.05) allows."
        );
    }
}
