//! Reads a test's assertions and feedback alike, as checks with a key.

use crate::record::{Assertion, Case, Feedback, Outcome, Sample, Verdict, share_of};

#[derive(Clone, Copy)]
pub enum Source<'a> {
    Assertion(&'a Assertion),
    Feedback(&'a Feedback),
}

pub struct Check<'a> {
    pub key: String,
    pub source: Source<'a>,
    pub sample: &'a Sample,
    pub verdict: Option<&'a Verdict>,
    /// What it adds to a mean.
    pub score: Option<f64>,
    /// Whether it is a check's share of claims, which neither passes nor fails.
    pub is_share: bool,
}

pub fn of_sample(sample: &Sample) -> impl Iterator<Item = Check<'_>> {
    let asserted = sample.assertions.iter().map(move |each| Check {
        key: each.key(),
        source: Source::Assertion(each),
        sample,
        verdict: each.verdict.as_ref(),
        score: each.verdict.as_ref().and_then(Verdict::counted_score),
        is_share: false,
    });
    let scoring = (sample.feedback.iter()).filter(|f| f.score.is_some() || f.verdict.is_some());
    let checks = asserted.chain(scoring.map(move |each| Check {
        key: each.key.clone(),
        source: Source::Feedback(each),
        sample,
        verdict: each.verdict.as_ref(),
        score: each.counted_score(),
        is_share: false,
    }));
    checks.flat_map(|check| {
        let share = share_of(&check.key, check.verdict).map(|(key, score)| Check {
            key,
            score,
            is_share: true,
            ..check
        });
        std::iter::once(check).chain(share)
    })
}

pub fn of_case(case: &Case) -> impl Iterator<Item = Check<'_>> {
    case.samples.iter().flat_map(of_sample)
}

impl Check<'_> {
    pub fn has_outcome(&self, outcome: Outcome) -> bool {
        self.verdict.is_some_and(|it| it.outcome == outcome)
    }

    pub fn matcher(&self) -> Option<&str> {
        match self.source {
            Source::Assertion(each) => Some(&each.matcher),
            Source::Feedback(each) => each.matcher.as_deref(),
        }
    }

    pub fn is_lower_better(&self) -> bool {
        match self.source {
            Source::Assertion(each) => each.negated,
            Source::Feedback(each) => each.is_lower_better(),
        }
    }

    /// Whether a matcher or `evaluatedBy` failed it. None for a score that nothing ruled on.
    pub fn was_failed(&self) -> Option<bool> {
        match self.source {
            _ if self.is_share => None,
            Source::Assertion(each) if each.error.is_some() => Some(true),
            Source::Feedback(Feedback {
                expectation: Some(expectation),
                ..
            }) => Some(!expectation.pass),
            _ => self.verdict.map(|_| self.has_outcome(Outcome::Fail)),
        }
    }
}
