//! Small records for unit tests.

use crate::record::{Assertion, Case, Outcome, Run, Sample, VERSION, Verdict};

/// No score means an outage.
pub fn assertion(score: Option<f64>) -> Assertion {
    let verdict = Verdict {
        score,
        outcome: score.map_or(Outcome::Inconclusive, |_| Outcome::Pass),
        judge: score.map_or("none", |_| "small-model").into(),
        failure_reason: score.is_none().then(|| "timeout".into()),
        ..Verdict::default()
    };
    Assertion {
        matcher: "toMatchTone".into(),
        verdict: Some(verdict),
        ..Assertion::default()
    }
}

pub fn case(file: &str, scores: &[Option<f64>]) -> Case {
    let assertions = scores.iter().copied().map(assertion).collect();
    Case {
        id: file.into(),
        file: file.into(),
        name: "works".into(),
        attempts: 1,
        samples: vec![Sample {
            assertions,
            ..Sample::default()
        }],
        ..Case::default()
    }
}

pub fn judged_by(judge: &str) -> Case {
    let mut test = case("a", &[Some(0.9)]);
    let verdict = test.samples[0].assertions[0].verdict.as_mut();
    verdict.unwrap().judge = judge.into();
    test
}

pub fn run(cases: Vec<Case>) -> Run {
    Run {
        version: VERSION,
        cases,
        ..Run::default()
    }
}
