use super::*;
use crate::record::{Problem, Status};
use crate::testing::{case, judged_by, run};

fn failed(file: &str, message: &str) -> Case {
    let mut test = case(file, &[Some(0.1)]);
    let verdict = test.samples[0].assertions[0].verdict.as_mut().unwrap();
    (verdict.outcome, verdict.reasoning) = (Outcome::Fail, "Curt.".into());
    test.status = Status::Failed;
    test.errors = vec![Problem::new(None, message.into())];
    test
}

fn reported(run: Run) -> (RunOverview, Vec<Entry>) {
    report(run, None).unwrap()
}

#[test]
fn failures_come_first_and_an_outage_is_no_pass() {
    let (overview, entries) = reported(run(vec![
        case("a", &[Some(0.9)]),
        case("b", &[Some(0.9), None]),
        failed("c", "expect(received).toMatchTone(tone)"),
        failed("d", "expected 1 to be 2\nmore"),
        case("e", &[Some(0.9)]),
    ]));
    let order: String = entries.iter().map(|entry| &*entry.test.file).collect();
    assert_eq!(order, "cdbae");
    assert_eq!(entries[0].headline, "toMatchTone: Curt.");
    assert_eq!(entries[1].headline, "expected 1 to be 2");
    assert_eq!(overview.pass_rate, Some(0.5));
    assert_eq!(overview.outages, [("timeout".into(), 1)]);
    assert_eq!(overview.keys[0].bins[1].failed, 2);
    assert!(!overview.nothing_checked);

    let (overview, _) = reported(run(vec![case("a", &[None])]));
    assert!(overview.nothing_checked && overview.pass_rate.is_none());
    assert!(overview.keys[0].bins.is_empty());
}

#[test]
fn a_score_on_an_edge_is_in_the_bar_above_it() {
    let cases = (0..=10).map(|tenths| case("a", &[Some(f64::from(tenths) / 10.0)]));
    let (overview, _) = reported(run(cases.collect()));
    let counts = Vec::from_iter(overview.keys[0].bins.iter().map(|bin| bin.count));
    assert_eq!(counts, [1, 1, 1, 1, 1, 1, 1, 1, 1, 2]);
}

#[test]
fn every_test_is_in_the_one_bar_that_holds_its_score() {
    let mut random = fastrand::Rng::with_seed(5);
    for scale in [1.0, -3.0, 2500.0, 1e308] {
        let cases = (0..200).map(|_| case("a", &[Some((random.f64() - 0.1) * scale)]));
        let (overview, entries) = reported(run(cases.collect()));
        let bins = &overview.keys[0].bins;
        assert_eq!(bins.iter().map(|bin| bin.count).sum::<usize>(), 200);
        for score in entries.iter().map(|entry| &entry.scores[0]) {
            let bin = &bins[score.bin.unwrap()];
            assert!((bin.from..=bin.to).contains(&score.mean.unwrap()));
        }
    }
}

#[test]
fn failures_and_low_scores_come_first_and_usage_last() {
    let mut test = failed("a", "no");
    let scores = serde_json::json!([
        { "key": "costUsd", "score": 0.01 },
        { "key": "fluent", "score": 1 },
        { "key": "inputTokens", "score": 65 },
        { "key": "warm", "score": 0.1 },
    ]);
    test.samples[0].feedback = serde_json::from_value(scores).unwrap();
    let (overview, _) = reported(run(vec![test]));
    let keys = Vec::from_iter(overview.keys.iter().map(|it| &*it.stats.key));
    assert_eq!(
        keys,
        ["toMatchTone", "warm", "fluent", "costUsd", "inputTokens"]
    );
}

#[test]
fn the_offline_judge_is_listed_once() {
    let (overview, _) = reported(run(["offline (b, a)", "offline (a)"].map(judged_by).into()));
    assert_eq!(overview.judges, [("offline (a, b)".into(), 2)]);
}
