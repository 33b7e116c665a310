//! Measures a matcher against the user's labels.
//!
//! An error counts as wrong, since it would fail a good output's test and check nothing in a bad
//! one's. An inconclusive says nothing about the judge, so it counts on neither side.

mod agreement;
pub mod columns;
#[cfg(test)]
mod tests;
mod text;
mod threshold;

use serde::{Deserialize, Serialize};
use tsify::Tsify;

pub use agreement::{Counts, Estimate};
pub use text::describe;
pub use threshold::Advice;

use crate::record::{Outcome, Problem, Spent, Verdict};

/// Errors that may be one row's own. Any other, such as a bad key, would come back on every row.
const ROW_ERRORS: [&str; 8] = [
    "invalid_argument",
    "input_too_large",
    "request_rejected",
    "prompt_truncated",
    "unusable_reply",
    "refused",
    "needs_hosted_judge",
    "unsupported_language",
];

/// After this many outages in a row, the judge is taken to be down.
const MAX_OUTAGES: u32 = 10;

/// One labelled row, and what the matcher made of it. Its texts are redacted.
#[derive(Clone, Debug, Default, Deserialize, Tsify)]
pub struct Trial {
    pub line: u32,
    pub matcher: String,
    /// Whether the output should pass.
    pub label: bool,
    pub output: String,
    #[tsify(optional)]
    pub verdict: Option<Verdict>,
    #[tsify(optional)]
    pub error: Option<Problem>,
    #[tsify(optional)]
    pub spent: Option<Spent>,
}

impl Trial {
    fn is_outage(&self) -> bool {
        matches!(&self.verdict, Some(verdict) if verdict.outcome == Outcome::Inconclusive)
    }

    fn scored(&self) -> Option<&Verdict> {
        self.verdict.as_ref().filter(|_| !self.is_outage())
    }

    /// Whether its label says that the output holds something private. What the check missed of
    /// that, nothing has redacted.
    fn is_private(&self) -> bool {
        matches!(
            (&*self.matcher, self.label),
            ("toBeFreeOfPII", false) | ("toLeak", true)
        )
    }

    fn agrees(&self) -> bool {
        self.scored().is_some_and(|each| each.pass == self.label)
    }
}

#[derive(Debug, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Calibration {
    /// The rows labelled pass.
    pub good: Counts,
    /// The rows labelled fail.
    pub bad: Counts,
    /// The number of rows with a score.
    pub scored: u32,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub agreement: Option<Estimate>,
    /// The mean of the two labels' agreement, which guessing one label cannot raise.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub balanced_accuracy: Option<Estimate>,
    /// The share of rows labelled fail that were not judged so.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub missed_faults: Option<Estimate>,
    /// The share of rows labelled pass that were not judged so.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub false_alarms: Option<Estimate>,
    #[serde(skip)]
    pub advice: Advice,
}

pub fn calibrate(trials: &[Trial]) -> Calibration {
    let [good, bad] = [true, false].map(|label| Counts::of(trials, label));
    let [on_good, on_bad] = [good, bad].map(|rows| Estimate::share(rows.right, rows.mistakes()));
    Calibration {
        good,
        bad,
        scored: good.right + good.wrong + bad.right + bad.wrong,
        agreement: Estimate::share(good.right + bad.right, good.mistakes() + bad.mistakes()),
        balanced_accuracy: on_good.zip(on_bad).map(|(a, b)| a.mean_with(b)),
        missed_faults: Estimate::share(bad.mistakes(), bad.right),
        false_alarms: Estimate::share(good.mistakes(), good.right),
        advice: threshold::advise(trials),
    }
}

/// Collects trials as they end, and says when more would be a waste.
#[derive(Default)]
pub struct Progress {
    pub trials: Vec<Trial>,
    outages: u32,
}

impl Progress {
    /// Gives the reason to stop, if there is one now.
    pub fn add(&mut self, trial: Trial) -> Option<String> {
        if let Some(Problem { code, message, .. }) = &trial.error
            && !ROW_ERRORS.contains(&code.as_deref().unwrap_or_default())
        {
            return Some(message.clone());
        }
        self.outages = if trial.is_outage() {
            self.outages + 1
        } else {
            0
        };
        self.trials.push(trial);
        (self.outages >= MAX_OUTAGES).then(|| {
            format!(
                "Stopped: no judge answered for {MAX_OUTAGES} rows running. `npx adjudge doctor` \
                 tries it, and a slow one needs a longer --timeout."
            )
        })
    }
}
