//! Gives all the feedback of a key the direction that any of it names.
//!
//! It is written on each piece, since the dashboard and the uploads read one test at a time.

use std::collections::BTreeMap;

use adjudge_verdict::printable;

use super::{Feedback, FeedbackScore, Problem, Run, RunError, Sample};

const CODE: &str = "invalid_argument";

/// What the feedback of one key says, taken together.
#[derive(Default)]
struct Said {
    lower: bool,
    higher: bool,
    /// Whether `evaluatedBy` needed a score to be high, with nothing yet to say otherwise.
    held_high: bool,
    unbounded: bool,
}

impl Said {
    fn add(&mut self, feedback: &Feedback) {
        let of_matcher = feedback.verdict.as_ref().map(|verdict| verdict.negated);
        let said = of_matcher.or(feedback.lower_is_better);
        self.lower |= said == Some(true);
        self.higher |= said == Some(false);
        let has_threshold = (feedback.expectation).is_some_and(|it| it.threshold.is_some());
        self.held_high |= has_threshold && !feedback.is_lower_better();
        self.unbounded |= (feedback.score).is_some_and(|it| !(0.0..=1.0).contains(&it.get()));
    }

    fn conflict(&self, key: &str) -> Option<String> {
        let other = match self {
            Self { lower: false, .. } => return None,
            Self { higher: true, .. } => "other feedback says that higher is",
            Self {
                held_high: true, ..
            } => "evaluatedBy has needed it to be high",
            _ => return None,
        };
        Some(printable(&format!(
            "Some feedback says that lower is better for `{key}`, and {other}. Give it the same \
             `lowerIsBetter` everywhere, or use two keys."
        )))
    }
}

/// Returns, by key, why it can have no direction. Its feedback is then left as it was.
pub fn settle<'a>(samples: impl Iterator<Item = &'a mut Sample>) -> BTreeMap<String, String> {
    let all = Vec::from_iter(samples.flat_map(|sample| &mut sample.feedback));
    let mut keys = BTreeMap::<String, Said>::new();
    for each in &all {
        keys.entry(each.key.clone()).or_default().add(each);
    }
    let conflicts = keys
        .iter()
        .filter_map(|(key, said)| Some((key.clone(), said.conflict(key)?)));
    let conflicts = BTreeMap::from_iter(conflicts);
    let is_open = |it: &&mut Feedback| it.verdict.is_none() && !conflicts.contains_key(&it.key);
    for each in all.into_iter().filter(is_open) {
        let Some(said) = keys.get(&each.key) else {
            continue;
        };
        let is_lower = said.lower || !said.higher && each.is_measure();
        each.lower_is_better = (is_lower || said.higher).then_some(is_lower);
        // A `pass` that stands in for the score must add 0 to a mean that is to stay low.
        if let (true, Some(FeedbackScore::Boolean(_)), Some(pass)) =
            (is_lower, each.score, each.ruling())
        {
            each.score = Some(FeedbackScore::Boolean(!pass));
        }
        each.unbounded |= is_lower && said.unbounded && each.is_share();
    }
    conflicts
}

impl Run {
    /// A key with no one direction fails the run, since every view would have to guess it.
    pub fn settle_directions(&mut self) {
        let samples = self.cases.iter_mut().flat_map(|case| &mut case.samples);
        for message in settle(samples).into_values() {
            // A shard or a suite's gate may have said it already.
            if !self
                .errors
                .iter()
                .any(|it| it.problem.message.contains(&message))
            {
                self.errors.push(RunError {
                    problem: Problem::new(Some(CODE.into()), message),
                    ..RunError::default()
                });
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use crate::record::Run;
    use crate::testing::{case, run};

    fn settled(feedback: &[Value]) -> Run {
        let cases = feedback.iter().map(|each| {
            let mut test = case("a", &[Some(1.0)]);
            test.samples[0].feedback = vec![serde_json::from_value(each.clone()).unwrap()];
            test
        });
        let mut whole = run(cases.collect());
        whole.settle_directions();
        whole.settle_directions();
        whole
    }

    fn lows(feedback: &[Value]) -> Vec<usize> {
        let cases = settled(feedback).cases;
        cases.iter().map(|it| it.low_scores().count()).collect()
    }

    #[test]
    fn said_once_it_holds_for_the_key_in_any_order() {
        let mut random = fastrand::Rng::with_seed(5);
        for _ in 0..100 {
            let scores = [(); 6].map(|()| f64::from(random.u8(0..=10)) / 10.0);
            let mut feedback = scores.map(|score| json!({ "key": "toxic", "score": score }));
            feedback[random.usize(0..6)]["lowerIsBetter"] = json!(true);
            assert_eq!(lows(&feedback), scores.map(|it| usize::from(it > 0.3)));
        }
    }

    #[test]
    fn one_step_is_no_high_score_where_another_test_took_seven() {
        let steps = |score| json!({ "key": "steps", "score": score, "lowerIsBetter": true });
        assert_eq!(lows(&[steps(1), steps(7)]), [0, 0]);
    }

    #[test]
    fn a_cost_can_be_declared_a_plain_score_once() {
        let plain = json!({ "key": "cost", "score": 1, "lowerIsBetter": false });
        assert_eq!(
            lows(&[json!({ "key": "cost", "score": 0.1 }), plain]),
            [1, 0]
        );
    }

    #[test]
    fn two_directions_are_one_error() {
        let lower = json!({ "key": "k", "score": 1, "lowerIsBetter": true });
        for other in [
            json!({ "key": "k", "score": 1, "lowerIsBetter": false }),
            json!({ "key": "k", "score": 1, "expectation": { "pass": true, "threshold": 0.7 } }),
        ] {
            assert_eq!(settled(&[other, lower.clone()]).errors.len(), 1);
        }
    }
}
