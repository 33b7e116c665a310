use serde_json::{Map, Value, json};

use super::*;
use crate::options::ReporterOptions;
use crate::record::{Feedback, FeedbackScore, Problem, Run};
use crate::testing::{case, run};

const KEY: &str = "key-0123456789";

fn open(extra: Value) -> Result<Option<Dashboard>, String> {
    let mut options =
        json!({ "apiKey": KEY, "projectSlug": "app", "dashboardUrl": "http://127.0.0.1:1/" });
    let fields = options.as_object_mut().unwrap();
    fields.extend(extra.as_object().unwrap().clone());
    let dashboard = ReporterOptions::read(options).and_then(|options| Dashboard::of(&options));
    dashboard.map_err(|error| error.message)
}

fn dashboard(extra: Value) -> Dashboard {
    open(extra).unwrap().unwrap()
}

fn reply(status: u16, body: Value) -> DashboardReply {
    DashboardReply::Response {
        status,
        headers: vec![("retry-after".into(), "2".into())],
        body: body.to_string(),
    }
}

fn scored(count: usize) -> Run {
    run(vec![case("a.spec.ts", &vec![Some(0.9); count])])
}

/// Answers with `statuses` in turn, the last repeating. Gives the requests and the last notice.
fn upload(run: &Run, options: Value, statuses: &[u16]) -> (Vec<DashboardRequest>, Notice) {
    let mut upload = Upload::new(
        &dashboard(options),
        Payload::of_checks(run, "app", &Map::new()),
    );
    let mut requests = Vec::new();
    while let Some(request) = upload.request() {
        let status = statuses[requests.len().min(statuses.len() - 1)];
        upload.answer(&reply(status, json!({ "error": { "message": KEY } })));
        requests.push(request);
    }
    (requests, upload.notices().pop().unwrap())
}

fn body(request: &DashboardRequest) -> Value {
    serde_json::from_str(request.body.as_ref().unwrap()).unwrap()
}

fn ids(requests: &[DashboardRequest]) -> String {
    let id = |request| body(request)["batch_id"].as_str().unwrap().to_owned();
    requests.iter().map(id).collect()
}

#[test]
fn our_own_key_never_goes_to_the_default_dashboard() {
    for url in [
        json!(null),
        json!(""),
        json!("HTTPS://www.LLMAssert.com.:443/"),
    ] {
        let error = open(json!({ "apiKey": " adj_123", "dashboardUrl": url })).err();
        assert!(error.unwrap().contains("Set `dashboardUrl`"), "{url}");
    }
    assert!(open(json!({ "apiKey": "adj_123" })).is_ok());
    let request = dashboard(json!({ "dashboardUrl": null })).thresholds_request();
    assert_eq!(
        request.url,
        "https://llmassert.com/api/projects/app/thresholds"
    );
    assert!(
        open(json!({ "apiKey": "", "projectSlug": null }))
            .unwrap()
            .is_none()
    );
}

#[test]
fn bad_options_are_named() {
    for (name, value) in [
        ("projectSlug", json!("My App")),
        ("dashboardUrl", json!("localhost:3000")),
        ("dashboardUrl", json!("http://user:secret@127.0.0.1")),
        ("apiKey", json!("two\nlines")),
        ("batchSize", json!(0)),
        ("timeout", json!(0)),
        ("preflight", json!("never")),
        ("onError", json!("fail")),
    ] {
        assert!(open(json!({ name: value })).err().unwrap().contains(name));
    }
}

#[test]
fn a_resent_batch_keeps_its_id_and_a_lost_one_costs_no_other() {
    let options = json!({ "batchSize": 2, "onError": "throw" });
    let (requests, notice) = upload(&scored(7), options, &[503, 200, 400, 429, 200]);
    assert_eq!(ids(&requests), ":0-2:0-2:2-4:4-6:4-6:6-7");
    assert_eq!(
        (requests[1].delay_ms, requests[4].delay_ms),
        (250.0, 2000.0)
    );
    assert_eq!(notice.level, Level::Error);
    assert!(
        notice
            .text
            .contains("2 of 7 evaluations: HTTP 400 ([API_KEY])")
    );
}

#[test]
fn an_upload_that_cannot_succeed_stops() {
    for (status, tries) in [(401, 1), (404, 1), (307, 1), (429, 4), (500, 6)] {
        let (requests, notice) = upload(&scored(1000), json!({}), &[status]);
        assert_eq!((requests.len(), notice.level), (tries, Level::Warning));
        assert!(notice.text.contains("1000 of 1000"));
    }
}

#[test]
fn a_batch_that_is_too_large_is_halved() {
    let (requests, notice) = upload(&scored(4), json!({}), &[413, 200]);
    assert_eq!(ids(&requests), ":0-4:0-2:2-4");
    assert_eq!(notice.level, Level::Info);
}

#[test]
fn any_text_fits_the_limits() {
    let mut random = fastrand::Rng::with_seed(4);
    let mut text = || {
        let unit = ["a", "😀", "\u{1}", "\0", "語"][random.usize(..5)];
        unit.repeat([0, 1, 25_001, 50_000, 100_001][random.usize(..5)])
    };
    let mut run = scored(25);
    run.cases[0].name = "😀".repeat(300);
    for assertion in &mut run.cases[0].samples[0].assertions {
        assertion.kind = "tone".into();
        assertion.output = Some(text());
        assertion
            .arguments
            .insert("context".into(), json!([text()]));
        assertion.arguments.insert("tone".into(), text().into());
        assertion.verdict.as_mut().unwrap().reasoning = text();
    }
    let (requests, _) = upload(&run, json!({}), &[200]);
    let mut count = 0;
    for request in &requests {
        assert!(request.body.as_ref().unwrap().len() <= MAX_BYTES);
        for evaluation in body(request)["evaluations"].as_array().unwrap() {
            count += 1;
            for (field, lengths) in [
                ("test_name", 1..=500),
                ("input_text", 1..=50_000),
                ("context_text", 0..=100_000),
                ("expected_value", 0..=50_000),
                ("reasoning", 1..=5000),
            ] {
                let text = evaluation[field].as_str().unwrap();
                assert!(lengths.contains(&text.encode_utf16().count()) && !text.contains('\0'));
            }
        }
    }
    assert!(count == 25 && requests.len() > 1);
}

#[test]
fn metadata_past_the_limits_is_left_out_and_named() {
    let mut metadata = Map::from_iter([("long".into(), "x".repeat(100_000).into())]);
    metadata.extend((0..51).map(|index| (format!("k{index}"), index.into())));
    let payload = Payload::of_checks(&scored(1), "app", &metadata);
    let sent: Value = serde_json::from_str(&payload.body(&(0..1))).unwrap();
    assert_eq!(sent["run"]["metadata"].as_object().unwrap().len(), 50);
    assert!(payload.notices[0].text.ends_with("Left out: long, k50."));
}

#[test]
fn errors_and_scores_travel_in_added_fields() {
    let mut run = scored(1);
    let sample = &mut run.cases[0].samples[0];
    sample.assertions[0].verdict = None;
    sample.assertions[0].error = Some(Problem::new(Some("bad_key".into()), "Refused.".into()));
    sample.feedback.extend([0.5, 120.0].map(|score| Feedback {
        key: "brevity".into(),
        score: Some(FeedbackScore::Number(score)),
        ..Feedback::default()
    }));
    let sent = body(&upload(&run, json!({}), &[200]).0[0]);
    let [error, score] = &sent["evaluations"].as_array().unwrap()[..] else {
        unreachable!("{sent}");
    };
    assert_eq!(error["result"], "inconclusive");
    assert_eq!(error.get("score"), Some(&Value::Null));
    assert_eq!(error["adjudge"]["error"], "bad_key");
    assert_eq!(score["score"], 0.5);
    assert_eq!(score["adjudge"]["matcher"], "brevity");
}

#[test]
fn other_checks_say_what_was_expected() {
    let sent = |matcher: &str, kind: &str, arguments: Value| {
        let mut run = scored(1);
        let assertion = &mut run.cases[0].samples[0].assertions[0];
        (assertion.matcher, assertion.kind) = (matcher.into(), kind.into());
        assertion.arguments = arguments.as_object().unwrap().clone();
        let verdict = assertion.verdict.as_mut().unwrap();
        (verdict.threshold, verdict.votes) = (1.0, Some(vec![0.5, 0.9, 1.0]));
        body(&upload(&run, json!({}), &[200]).0[0])["evaluations"][0].clone()
    };
    let arguments = json!({ "other": "Old.", "criteria": ["a", "b"] });
    let preference = sent("toBePreferredOver", "preference", arguments);
    assert_eq!(preference["expected_value"], "Old.");
    assert_eq!(preference["adjudge"]["votes"], json!([0.5, 0.9, 1.0]));
    let calls = sent("toHaveToolCalls", "toolCalls", json!({ "calls": [] }));
    assert_eq!(calls["expected_value"], "[]");
    let edits = sent("toBeAbsoluteCloseTo", "edit", json!({ "reference": "x" }));
    assert_eq!(edits["adjudge"]["max_edits"], 1.0);
}

#[test]
fn thresholds_are_keyed_by_our_kinds_and_checked() {
    let read = |data| dashboard(json!({})).read_thresholds(&reply(200, json!({ "data": data })));
    let good = read(json!({ "sentiment": 0, "fuzzy": 0.9, "other": 3 }));
    assert_eq!(
        json!(good.by_kind),
        json!({ "semanticMatch": 0.9, "tone": 0.0 })
    );
    let bad = read(json!({ "sentiment": 0.5, "pii": 90 }));
    assert!(bad.by_kind.is_empty() && bad.notice.unwrap().text.contains("`pii`"));
}

#[test]
fn a_record_is_sent_whole_even_if_it_has_no_tests() {
    let tests = |count: usize| (0..count).map(|index| case(&index.to_string(), &[Some(0.1)]));
    for (count, batches) in [(0, 1), (2, 1), (5, 3)] {
        let mut whole = run(tests(count).collect());
        let payload = Payload::of_record(&mut whole, "app");
        let mut upload = Upload::new(&dashboard(json!({ "batchSize": 2 })), payload);
        let mut parts = Vec::<Run>::new();
        while let Some(request) = upload.request() {
            let range = format!("first={}&total={count}", 2 * parts.len());
            assert!(request.url.ends_with(&range), "{}", request.url);
            parts.push(serde_json::from_value(body(&request)).unwrap());
            upload.answer(&reply(200, json!({})));
        }
        let cases = parts.iter().flat_map(|it| it.cases.clone()).collect();
        assert_eq!(parts.len(), batches);
        assert_eq!(
            Run {
                cases,
                ..parts.remove(0)
            },
            whole
        );
    }
}

#[test]
fn a_threshold_fetch_is_tried_again_and_is_then_an_error() {
    let dashboard = dashboard(json!({ "retries": 2 }));
    let lost = DashboardReply::Failed("read ECONNRESET".into());
    for (failure, retries) in [
        (lost, 2),
        (reply(429, json!({})), 3),
        (reply(401, json!({})), 0),
    ] {
        let again = (0..9).map_while(|done| dashboard.thresholds_retry(&failure, done));
        assert_eq!(again.count(), retries);
        let notice = dashboard.read_thresholds(&failure).notice;
        assert_eq!(notice.unwrap().level, Level::Error);
    }
}
