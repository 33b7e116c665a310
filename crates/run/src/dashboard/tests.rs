use std::collections::BTreeSet;

use serde_json::{Map, Value, json};

use super::*;
use crate::analysis::stats::by_key;
use crate::record::{Case, Outcome, Problem, Run, Status};
use crate::testing::case;
use crate::upload::ingest::Payload;

const RUN_ID: &str = "11111111-1111-4111-8111-111111111111";

fn valid() -> Value {
    json!({
        "project_slug": "bot", "run_id": RUN_ID, "batch_id": format!("{RUN_ID}:4-5"),
        "run": {
            "started_at": "2026-03-01T10:00:00Z", "finished_at": "2026-03-01T10:00:01.5Z",
            "ci_run_url": "http://ci", "branch": "main", "metadata": {},
        },
        "evaluations": [{
            "assertion_type": "pii", "test_name": "a", "test_file": "C:\\me\\app\\e2e\\a.ts",
            "input_text": "", "result": "pass", "score": 1, "reasoning": "", "judge_model": "m",
            "judge_latency_ms": 0, "judge_cost_usd": 0, "fallback_used": false, "threshold": 0.7,
            "threshold_source": "remote", "failure_reason": null,
        }],
    })
}

fn with(pointer: &str, value: Value) -> String {
    let mut payload = valid();
    *payload.pointer_mut(pointer).unwrap() = value;
    payload.to_string()
}

fn rows(json: &str) -> Rows {
    let mut batch = Batch::read(json).unwrap();
    batch.rows(&BTreeSet::new(), &|texts, _| Ok(texts)).unwrap()
}

/// What the dashboard makes of our reporter's upload.
fn upload(cases: Vec<Case>) -> (Rows, Vec<Case>) {
    let time = || "2026-03-01T10:00:00.000Z".into();
    let run = Run {
        id: RUN_ID.into(),
        started_at: time(),
        finished_at: time(),
        cases,
        ..Run::default()
    };
    let payload = Payload::new(&run, "bot", &Map::new());
    let rows = rows(&payload.body(&(0..payload.count())));
    let mut cases = Cases::default();
    for test in &rows.tests {
        for row in &test.evaluations {
            cases.add(&test.identity, &row.json, true).unwrap();
        }
    }
    (rows, cases.finish())
}

fn figures(rows: &Rows, kind: &str) -> Figures {
    let (_, tally) = rows.tallies.iter().find(|(name, _)| name == kind).unwrap();
    Tally::read(tally).unwrap().figures()
}

#[test]
fn names_the_field_that_breaks_the_format() {
    let cases = [
        ("/project_slug", json!("My App")),
        ("/run_id", json!(7)),
        ("/batch_id", json!(format!("{RUN_ID}:4294967295-0"))),
        ("/run/started_at", json!("2026-02-30T10:00:00Z")),
        ("/run/finished_at", json!("2026-03-01T10:00:00+01:00")),
        ("/run/branch", json!("😀".repeat(251))),
        ("/run/metadata", json!({ "a": "x".repeat(100_000) })),
        ("/evaluations/0/assertion_type", json!("tone")),
        ("/evaluations/0/test_name", json!("")),
        ("/evaluations/0/input_text", json!("x".repeat(50_001))),
        ("/evaluations/0/result", json!("x".repeat(10_000))),
        ("/evaluations/0/score", Value::Null),
        ("/evaluations/0/judge_latency_ms", json!(-1)),
        ("/evaluations/0/judge_cost_usd", json!(100.5)),
        ("/evaluations/0/threshold_source", json!("guess")),
    ];
    for (pointer, value) in cases {
        let issues = Batch::read(&with(pointer, value)).err().unwrap();
        let path = pointer[1..].replace("/0", "[0]").replace('/', ".");
        assert_eq!(issues[0].path, path);
        assert!(
            issues.len() == 1 && issues[0].message.len() < 400,
            "{issues:?}"
        );
    }
}

#[test]
fn any_damaged_payload_is_refused_or_readable_again() {
    let mut random = fastrand::Rng::with_seed(11);
    let pieces = ["", "9", "é", "-", "\"", "\\", "/", "[", "null", "e9", ":"];
    let (text, mut accepted) = (valid().to_string(), 0);
    for _ in 0..5000 {
        let mut text = text.clone();
        let at = random.usize(..text.len());
        text.replace_range(at..=at, pieces[random.usize(..pieces.len())]);
        if Batch::read(&text).is_ok() {
            let json = &rows(&text).tests[0].evaluations[0].json;
            Cases::default().add("1", json, true).unwrap();
            accepted += 1;
        }
    }
    assert!((100..4000).contains(&accepted), "{accepted}");
}

#[test]
fn times_sort_as_text_and_paths_lose_the_checkout() {
    let rows = rows(&valid().to_string());
    assert_eq!(rows.run.started_at, "2026-03-01T10:00:00.000Z");
    assert_eq!(rows.tests[0].title, "e2e/a.ts > a");
    let elsewhere = self::rows(&with("/evaluations/0/test_file", json!("/ci/7/e2e/a.ts")));
    assert_eq!(elsewhere.tests[0].identity, rows.tests[0].identity);
}

#[test]
fn only_a_web_address_becomes_a_link() {
    let link = |url: &str| rows(&with("/run/ci_run_url", url.into())).run.ci_url;
    assert_eq!(link("https://u:p@ci/a@b?t=1").unwrap(), "https://ci/a@b");
    for url in [
        "javascript://%0aalert(1)",
        "data:text/html,http://a",
        "//a",
        "http://",
    ] {
        assert_eq!(link(url), None, "{url}");
    }
}

#[test]
fn an_uploaded_run_has_the_statistics_of_its_record() {
    let mut random = fastrand::Rng::with_seed(5);
    for _ in 0..50 {
        let cases = Vec::from_iter((0..random.usize(1..8)).map(|index| {
            let score = |_| (random.u8(..5) > 0).then(|| random.f64());
            let mut case = case(&index.to_string(), &[0; 3].map(score));
            case.samples[0].assertions[2].negated = true;
            case
        }));
        let stats = |cases: &[Case]| by_key(cases.iter().map(|case| &case.samples[..]));
        let (rows, stored) = upload(cases.clone());
        assert_eq!(stats(&stored), stats(&cases));
        for key in stats(&cases) {
            let figures = figures(&rows, &key.key);
            assert_eq!(figures.inconclusive as usize, key.inconclusive);
            assert!((figures.mean.unwrap_or(-1.0) - key.mean.unwrap_or(-1.0)).abs() < 1e-12);
        }
        assert_eq!(figures(&rows, "").mean, figures(&rows, "toMatchTone").mean);
    }
}

#[test]
fn an_error_is_no_outage_and_the_runner_has_the_last_word() {
    let mut broken = case("broken", &[None]);
    let assertion = &mut broken.samples[0].assertions[0];
    let (code, message) = (Some("bad_key".into()), "The key was refused.".into());
    let problem = Some(Problem::new(code, message));
    (assertion.verdict, assertion.error) = (None, problem.clone());
    let usage = crate::record::Usage {
        input_tokens: 200,
        output_tokens: 40,
    };
    assertion.spent = Some(crate::record::Spent {
        usage,
        cost_usd: Some(0.25),
    });
    broken.status = Status::Failed;
    let status = |status, case| Case { status, ..case };
    let threw = status(Status::Failed, case("threw", &[Some(1.0)]));
    let mut tolerated = status(Status::Passed, case("tolerated", &[Some(0.0)]));
    let verdict = &mut tolerated.samples[0].assertions[0].verdict;
    verdict.as_mut().unwrap().outcome = Outcome::Fail;

    let (rows, stored) = upload(vec![broken, threw, tolerated]);
    let all = figures(&rows, "");
    assert_eq!(
        (all.errors, all.inconclusive, all.pass_rate),
        (1, 0, Some(0.5))
    );
    assert_eq!(stored[0].samples[0].assertions[0].error, problem);
    assert_eq!(
        (stored[0].cost.usd, stored[0].cost.input_tokens),
        (0.25, 200)
    );
    assert!(rows.tests.iter().map(|test| test.standing).eq([0, 0, 2]));
}

#[test]
fn a_trend_keeps_the_largest_series_and_leaves_gaps() {
    let row = |index: usize| TrendRow {
        point: (index % 2).to_string(),
        series: index.to_string(),
        tally: json!({ "passed": index + 1 }).to_string(),
    };
    let trend = Trend::new(&Vec::from_iter((0..10).map(row))).unwrap();
    let first = &trend.series[0];
    assert_eq!(
        (trend.hidden, &*first.name, &first.values[1]),
        (2, "2", &None)
    );
}

#[test]
fn a_threshold_is_a_score_or_blank() {
    let read = |name: &str, text: &str| {
        thresholds::read_form(&[(name.into(), text.into())])
            .ok()
            .map(|all| all[0].1)
    };
    assert_eq!(
        [read("pii", "0"), read("pii", " ")],
        [Some(Some(0.0)), Some(None)]
    );
    for (name, text) in [
        ("pii", "NaN"),
        ("pii", "1.01"),
        ("pii", "high"),
        ("tone", "1"),
    ] {
        assert_eq!(read(name, text), None);
    }
}
