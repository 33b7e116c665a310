use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Map, Value, json};

use super::*;
use crate::analysis::result::RunTotals;
use crate::analysis::stats::by_key;
use crate::record::{Case, Outcome, Problem, Run, RunError, Shard, ShardGroup, Status};
use crate::testing::{case, run};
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
    let mut batch = Batch::of_checks(json).unwrap();
    batch.redact(&Ok).unwrap();
    batch.rows(&BTreeSet::new())
}

fn head(json: &str) -> Run {
    let mut batch = Batch::of_checks(json).unwrap();
    batch.redact(&Ok).unwrap();
    serde_json::from_str(&batch.info().head).unwrap()
}

/// What the dashboard makes of our reporter's JSON file.
fn upload(cases: Vec<Case>) -> (Rows, Vec<Case>) {
    let time = || "2026-03-01T10:00:00.000Z".into();
    let run = Run {
        id: RUN_ID.into(),
        started_at: time(),
        finished_at: time(),
        cases,
        ..Run::default()
    };
    let payload = Payload::of_checks(&run, "bot", &Map::new());
    let rows = rows(&payload.body(&(0..payload.count())));
    let mut cases = Cases::default();
    for row in &rows.items {
        cases.add_stored(&row.test, &row.json, true).unwrap();
    }
    (rows, cases.finish())
}

fn figures(rows: &Rows, kind: &str) -> Figures {
    let (_, tally) = rows
        .counts
        .tallies
        .iter()
        .find(|(name, _)| name == kind)
        .unwrap();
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
        let issues = Batch::of_checks(&with(pointer, value)).err().unwrap();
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
        if Batch::of_checks(&text).is_ok() {
            let json = &rows(&text).items[0].json;
            Cases::default().add_stored("1", json, true).unwrap();
            accepted += 1;
        }
    }
    assert!((100..4000).contains(&accepted), "{accepted}");
}

#[test]
fn times_sort_as_text_and_paths_lose_the_checkout() {
    let rows = rows(&valid().to_string());
    assert_eq!(
        head(&valid().to_string()).started_at,
        "2026-03-01T10:00:00.000Z"
    );
    assert_eq!(rows.counts.tests[0].title, "e2e/a.ts > a");
    let elsewhere = self::rows(&with("/evaluations/0/test_file", json!("/ci/7/e2e/a.ts")));
    assert_eq!(elsewhere.items[0].test, rows.items[0].test);
}

#[test]
fn only_a_web_address_becomes_a_link() {
    let link = |url: &str| head(&with("/run/ci_run_url", url.into())).ci.unwrap().url;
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
        let [all, plain] = ["", "toMatchTone"].map(|it| figures(&rows, it).mean.unwrap_or(-1.0));
        assert!((all - plain).abs() < 1e-12);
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
    assert!(
        rows.counts
            .tests
            .iter()
            .map(|test| test.standing)
            .eq([0, 0, 3])
    );
}

#[test]
fn a_trend_draws_every_failing_series_then_the_largest_and_leaves_gaps() {
    let drawn = |failing: usize| {
        let row = |index: usize| TrendRow {
            point: (index % 2).to_string(),
            series: format!("{index:x}"),
            tally: json!({ "passed": 2 * index, "failed": u8::from(index < failing) }).to_string(),
        };
        let trend = Trend::new(&Vec::from_iter((0..12).map(row))).unwrap();
        assert_eq!(
            (trend.series.len(), &trend.series[0].values[1]),
            (12, &None)
        );
        let drawn = trend.series.into_iter().filter(|it| !it.values.is_empty());
        drawn.map(|it| it.name).collect::<String>()
    };
    assert_eq!([drawn(1), drawn(10)], ["056789ab", "0123456789"]);
}

/// A shard of two that ran for one minute.
fn shard(index: u32, hour: u32, attempt: Option<Option<u32>>) -> Run {
    Run {
        id: RUN_ID.into(),
        started_at: format!("2026-03-01T{hour:02}:00:00.000Z"),
        finished_at: format!("2026-03-01T{hour:02}:01:00.000Z"),
        shard: Some(Shard { index, count: 2 }),
        group: attempt.map(|attempt| ShardGroup {
            id: "7".into(),
            attempt,
        }),
        ..run(Vec::new())
    }
}

fn part(head: &Run, expected: u32, received: u32) -> Part {
    Part {
        head: json!(head).to_string(),
        expected: Some(expected),
        received,
    }
}

#[test]
fn a_shard_joins_only_a_run_that_it_can_be_part_of() {
    let place = |new: Run, runs: &[&[Run]]| {
        let stored = (0..).zip(runs).map(|(run, heads)| StoredParts {
            run,
            parts: heads.iter().map(|head| part(head, 0, 0)).collect(),
        });
        parts::place(&new, &Vec::from_iter(stored)).unwrap()
    };
    let local = |index, hour| shard(index, hour, None);
    assert_eq!(place(local(2, 2), &[&[local(1, 1)]]), Some(0));
    assert_eq!(place(local(2, 3), &[&[local(1, 1)]]), None);
    assert_eq!(place(local(1, 2), &[&[local(1, 1)]]), None);
    let whole = [local(1, 1), local(2, 1)];
    assert_eq!(place(local(2, 1), &[&whole, &[local(1, 1)]]), None);

    let counted = |index, hour, attempt| shard(index, hour, Some(Some(attempt)));
    assert_eq!(place(counted(2, 9, 1), &[&[counted(1, 1, 1)]]), Some(0));
    assert_eq!(place(counted(1, 2, 1), &[&[counted(1, 1, 1)]]), None);
    assert_eq!(place(counted(1, 2, 2), &[&[counted(1, 1, 1)]]), Some(0));

    let leg = |index, hour, model: &str| Run {
        metadata: Map::from_iter([("model".into(), model.into())]),
        ..shard(index, hour, Some(None))
    };
    assert_eq!(place(leg(1, 2, "a"), &[&[leg(1, 1, "a")]]), Some(0));
    assert_eq!(place(leg(1, 1, "a"), &[&[leg(1, 1, "a")]]), None);
    assert_eq!(place(leg(1, 2, "b"), &[&[leg(1, 1, "a")]]), None);
    let legs: [&[Run]; 2] = [&[leg(1, 1, "b")], &[leg(1, 1, "a")]];
    assert_eq!(place(leg(2, 1, "a"), &legs), Some(1));
}

#[test]
fn a_run_has_the_totals_of_its_records_once_every_case_is_in() {
    let mut random = fastrand::Rng::with_seed(8);
    for _ in 0..200 {
        let mut shards = [shard(1, 1, None), shard(2, 1, None)];
        for index in 0..random.usize(..8) {
            let mut case = case(&index.to_string(), &[random.bool().then_some(0.5)]);
            case.status = [Status::Passed, Status::Failed, Status::Skipped][random.usize(..3)];
            let feedback = json!([{ "key": "k", "score": random.bool() }]);
            case.samples[0].feedback = serde_json::from_value(feedback).unwrap();
            shards[index % 2].cases.push(case);
        }
        shards[1]
            .errors
            .extend(random.bool().then(RunError::default));
        let (mut parts, mut standings) = (Vec::new(), BTreeMap::<usize, u32>::new());
        for shard in &shards {
            let range = RecordRange {
                project_slug: Some("a".into()),
                ..RecordRange::default()
            };
            let mut batch = Batch::of_record(&json!(shard).to_string(), range).unwrap();
            let BatchInfo {
                head,
                expected,
                count,
                ..
            } = batch.info();
            parts.push(Part {
                head,
                expected,
                received: count as u32,
            });
            for test in batch.rows(&BTreeSet::new()).counts.tests {
                *standings.entry(test.standing).or_default() += 1;
            }
        }
        let state = |parts: &[Part]| RunState::of(parts, &json!(standings).to_string()).unwrap();
        let whole = crate::record::merge(shards.map(|it| (String::new(), it)).into()).unwrap();
        assert_eq!(state(&parts).totals, RunTotals::of(&whole));
        assert!(state(&parts[1..]).totals.incomplete);
        parts[0].expected = Some(parts[0].received + 1);
        assert!(state(&parts).totals.incomplete);
    }
}

#[test]
fn a_test_that_every_shard_ran_counts_once_by_its_worst_result() {
    let mut cases = Cases::default();
    for status in [Status::Passed, Status::Failed, Status::Passed] {
        cases.add_case(
            "set-up",
            Case {
                status,
                ..case("a", &[])
            },
        );
    }
    assert!(
        cases
            .finish()
            .iter()
            .map(|it| it.status)
            .eq([Status::Failed])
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
