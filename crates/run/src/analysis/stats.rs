//! Each key's mean, count and standard error.
//!
//! A key is a feedback key or a matcher's name. `.not` leaves a score as it is and makes a low
//! one good, so those scores have a key of their own: mixed in, they would cancel the others.
//! The share of claims that hold has one too, which ends in ".share".
//! An inconclusive is counted, and is in no mean. Nor is an output with no claims.
//!
//! Scores from one test are not independent: ten repetitions of one question say little about
//! the next question. So the standard error is clustered by test. With one score a test, it is
//! the usual `s / sqrt(n)`.

use std::collections::BTreeMap;

use serde::Serialize;
use tsify::Tsify;

use crate::record::{Outcome, Sample, Verdict, names_measure, share_of};

#[derive(Clone, Debug, PartialEq, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct KeyStats {
    pub key: String,
    /// Whether the scores are from `.not`.
    pub negated: bool,
    /// Whether they are from `.not`, or any feedback of the key says so.
    pub lower_is_better: bool,
    /// The number of scores.
    pub count: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub mean: Option<f64>,
    /// Needs two scores.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub standard_error: Option<f64>,
    pub inconclusive: usize,
    /// Whether it is the share of claims of checks that have another key too.
    #[serde(skip)]
    pub is_share: bool,
    #[serde(skip)]
    pub scores: Vec<f64>,
}

impl KeyStats {
    /// Whether it is a latency, a number of tokens or a cost. Views list those after the checks.
    pub fn is_usage(&self) -> bool {
        self.lower_is_better && names_measure(&self.key)
    }
}

#[derive(Default)]
struct Scores {
    is_share: bool,
    negated: bool,
    lower_is_better: bool,
    inconclusive: usize,
    /// With the index of its test, ascending.
    values: Vec<(usize, f64)>,
}

/// Takes each test's samples. The result is ordered by key.
pub fn by_key<'a>(tests: impl IntoIterator<Item = &'a [Sample]>) -> Vec<KeyStats> {
    let mut keys = BTreeMap::<String, Scores>::new();
    for (test, samples) in tests.into_iter().enumerate() {
        let mut add = |key: String, is_lower, score: Option<f64>, verdict: Option<&Verdict>| {
            let is_outage = verdict.is_some_and(|each| each.outcome == Outcome::Inconclusive);
            let share = share_of(&key, verdict);
            let share = share.map(|(key, share)| (key, share, share.is_none(), true));
            let own = (key, score, is_outage, false);
            for (key, score, inconclusive, is_share) in share.into_iter().chain([own]) {
                let scores = keys.entry(key).or_default();
                scores.is_share |= is_share;
                scores.lower_is_better |= is_lower;
                scores.negated |= is_lower && verdict.is_some();
                scores.inconclusive += usize::from(inconclusive);
                scores
                    .values
                    .extend(score.filter(|_| !inconclusive).map(|score| (test, score)));
            }
        };
        for each in samples.iter().flat_map(|sample| &sample.assertions) {
            let verdict = each.verdict.as_ref();
            add(
                each.key(),
                each.negated,
                verdict.and_then(Verdict::counted_score),
                verdict,
            );
        }
        for each in samples.iter().flat_map(|sample| &sample.feedback) {
            add(
                each.key.clone(),
                each.is_lower_better(),
                each.counted_score(),
                each.verdict.as_ref(),
            );
        }
    }
    keys.into_iter()
        .filter(|(_, scores)| scores.values.len() + scores.inconclusive > 0)
        .map(|(key, scores)| scores.describe(key))
        .collect()
}

/// Whether there were checks, and every one was inconclusive.
pub fn nothing_checked(keys: &[KeyStats]) -> bool {
    !keys.is_empty() && keys.iter().all(|key| key.count == 0)
}

impl Scores {
    fn describe(&self, key: String) -> KeyStats {
        let mean = self.mean();
        KeyStats {
            key,
            negated: self.negated,
            lower_is_better: self.lower_is_better,
            count: self.values.len(),
            mean,
            standard_error: mean.and_then(|mean| self.standard_error(mean)),
            inconclusive: self.inconclusive,
            is_share: self.is_share,
            scores: self.values.iter().map(|&(_, score)| score).collect(),
        }
    }

    /// Sums offsets from the first score, so that equal scores have exactly their own mean.
    fn mean(&self) -> Option<f64> {
        let &(_, first) = self.values.first()?;
        let offsets: f64 = self.values.iter().map(|(_, score)| score - first).sum();
        Some(first + offsets / self.values.len() as f64)
    }

    fn standard_error(&self, mean: f64) -> Option<f64> {
        let one_test = self.values.first()?.0 == self.values.last()?.0;
        // A lone test has no spread between tests, so its own scores are the sample.
        let clusters = self.values.chunk_by(|a, b| !one_test && a.0 == b.0);
        let residuals = clusters.map(|scores| scores.iter().map(|(_, score)| score - mean).sum());
        let (groups, squares) = residuals.fold((0.0, 0.0), |(groups, squares), residual: f64| {
            (groups + 1.0, squares + residual * residual)
        });
        (groups > 1.0)
            .then(|| (squares * groups / (groups - 1.0)).sqrt() / self.values.len() as f64)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::record::{Case, Feedback, FeedbackScore};
    use crate::testing::case;

    fn stats(cases: &[Case]) -> Vec<KeyStats> {
        by_key(cases.iter().map(|case| &case.samples[..]))
    }

    fn close(a: Option<f64>, b: f64) -> bool {
        (a.unwrap() - b).abs() < 1e-12
    }

    #[test]
    fn an_outage_is_counted_but_not_averaged() {
        let key = &stats(&[case("a", &[Some(0.8), Some(0.6), None])])[0];
        assert_eq!((key.count, key.inconclusive), (2, 1));
        assert!(close(key.mean, 0.7) && close(key.standard_error, 0.1));
        assert_eq!(stats(&[case("a", &[None])])[0].mean, None);
        assert_eq!(stats(&[case("a", &[Some(1.0)])])[0].standard_error, None);
    }

    #[test]
    fn negated_scores_and_feedback_have_their_own_keys() {
        let mut test = case("a", &[Some(0.9), Some(0.1)]);
        test.samples[0].assertions[1].negated = true;
        let scores = [
            Some(FeedbackScore::Boolean(true)),
            Some(FeedbackScore::Number(0.0)),
            None,
        ];
        let feedback = scores.map(|score| Feedback {
            key: "exact".into(),
            score,
            ..Feedback::default()
        });
        test.samples[0].feedback = feedback.into();
        let keys = stats(&[test]);
        let found: Vec<_> = keys
            .iter()
            .map(|each| (&*each.key, each.negated, each.mean))
            .collect();
        let expected = [
            ("exact", false, Some(0.5)),
            ("not.toMatchTone", true, Some(0.1)),
            ("toMatchTone", false, Some(0.9)),
        ];
        assert_eq!(found, expected);
    }

    #[test]
    fn the_error_is_the_textbook_one_and_repeating_a_score_does_not_shrink_it() {
        let mut random = fastrand::Rng::with_seed(3);
        for _ in 0..200 {
            let scores: Vec<f64> = (0..random.usize(2..30)).map(|_| random.f64()).collect();
            let n = scores.len() as f64;
            let mean = scores.iter().sum::<f64>() / n;
            let variance = scores.iter().map(|x| (x - mean).powi(2)).sum::<f64>() / (n - 1.0);
            let copies = random.usize(1..5);
            let cases: Vec<_> = scores
                .iter()
                .map(|&x| case("a", &vec![Some(x); copies]))
                .collect();
            let key = &stats(&cases)[0];
            assert!(close(key.mean, mean) && close(key.standard_error, (variance / n).sqrt()));
        }
    }
}
