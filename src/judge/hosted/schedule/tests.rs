//! Whole runs of several workers against one server, on simulated time.

use std::cell::Cell;
use std::collections::VecDeque;
use std::rc::Rc;

use futures_util::FutureExt;
use futures_util::future::join_all;
use serde_json::{Value, json};

use crate::config::JudgeConfig;
use crate::host::Fetched;
use crate::judge::hosted::exchange::Exchange;
use crate::judge::hosted::fault::{Fault, Kind, Strain};
use crate::judge::hosted::prompt::Prompt;
use crate::judge::hosted::selection;
use crate::testing::{ScriptedHost, World, response, says};
use adjudge_verdict::Code;

/// Takes the time and the request's body, and gives a delay and the response.
type Server = Box<dyn FnMut(f64, &str) -> (f64, Fetched)>;

struct Run {
    faults: Vec<Fault>,
    requests: usize,
    seconds: f64,
}

async fn ask(host: &ScriptedHost, config: &JudgeConfig, text: String) -> Option<Fault> {
    let judge = host.judge(config);
    let prompt = Prompt {
        system: String::new(),
        user: text,
        schema: Value::Null,
        texts: Vec::new(),
        parts: 0,
    };
    let exchange = Exchange {
        judge: &judge,
        endpoint: &selection::select(config, host).unwrap().endpoints[0],
        prompt: &prompt,
        needs_room: false,
    };
    exchange.reply().await.err()
}

/// Each worker makes `rounds` rounds of `at_once` requests. Each says its number, as "#0#".
fn run(server: Server, config: Value, [workers, rounds, at_once]: [usize; 3]) -> Run {
    let config = JudgeConfig::from_layers(&[json!({ "openaiApiKey": "key" }), config]).unwrap();
    let world = World::new(server);
    let hosts: Vec<_> = (0..workers).map(|_| ScriptedHost::of(&world)).collect();
    let work = async |(worker, host)| {
        let mut faults = Vec::new();
        for round in 0..rounds {
            let text = |index| format!("#{}#", (worker * rounds + round) * at_once + index);
            let asked = (0..at_once).map(|index| ask(host, &config, text(index)).boxed_local());
            faults.extend(join_all(asked).await.into_iter().flatten());
        }
        faults
    };
    let faults = world.finish(join_all(hosts.iter().enumerate().map(work)));
    Run {
        faults: faults.concat(),
        requests: hosts.iter().map(|host| host.requests.borrow().len()).sum(),
        seconds: world.now_ms() / 1000.0,
    }
}

fn refusal(status: u16, retry_after: Option<&str>) -> (f64, Fetched) {
    let header = retry_after.map(|seconds| ("retry-after", seconds));
    (2.0, response(status, header.as_slice(), &json!({})))
}

/// Each says whether a request at this time is within 50 a second.
fn limiters() -> [Box<dyn FnMut(f64) -> bool>; 3] {
    let (mut second, mut count) = (0.0, 0);
    let fixed = move |now: f64| {
        if (now / 1000.0).floor() > second {
            (second, count) = ((now / 1000.0).floor(), 0);
        }
        count += 1;
        count <= 50
    };
    let mut times = VecDeque::new();
    let sliding = move |now: f64| {
        times.retain(|&at| at > now - 1000.0);
        (times.len() < 50).then(|| times.push_back(now)).is_some()
    };
    let (mut tokens, mut last) = (5.0_f64, 0.0);
    let bucket = move |now: f64| {
        (tokens, last) = ((tokens + (now - last) * 0.05).min(5.0), now);
        (tokens >= 1.0).then(|| tokens -= 1.0).is_some()
    };
    [Box::new(fixed), Box::new(sliding), Box::new(bucket)]
}

/// It works through its queue, and doesn't notice a client that has given up.
fn queue(service_ms: f64) -> Server {
    let mut free_ms = 0.0_f64;
    Box::new(move |now, _| {
        free_ms = free_ms.max(now) + service_ms;
        (free_ms - now, says(""))
    })
}

#[test]
fn a_rate_limit_is_filled_and_loses_nothing() {
    for (workers, latency, wait) in [(1, 200.0, Some("1")), (1, 2.0, None), (4, 50.0, Some("1"))] {
        for (kind, mut allows) in limiters().into_iter().enumerate() {
            let server = move |now, _: &str| match allows(now) {
                true => (latency, says("")),
                false => refusal(429, wait),
            };
            let run = run(Box::new(server), json!({}), [workers, 1, 1000 / workers]);
            let figures = (kind, workers, run.seconds, run.requests);
            assert_eq!(run.faults, []);
            assert!(run.seconds <= 25.0 && run.requests < 1500, "{figures:?}");
        }
    }
}

#[test]
fn a_limit_by_the_minute_is_waited_out() {
    for gives_wait in [true, false] {
        let (mut minute, mut count) = (0.0, 0);
        let server = move |now: f64, _: &str| {
            if now >= minute + 60_000.0 {
                (minute, count) = (now, 0);
            }
            count += 1;
            let wait = ((minute + 60_000.0 - now) / 1000.0).ceil().to_string();
            match count <= 30 {
                true => (500.0, says("")),
                false => refusal(429, gives_wait.then_some(&wait)),
            }
        };
        let run = run(Box::new(server), json!({}), [4, 1, 25]);
        assert_eq!(run.faults, []);
        assert!(run.seconds < 200.0, "{}", run.seconds);
    }
}

#[test]
fn a_queue_loses_nothing_whatever_the_timeout() {
    for workers in [1, 4] {
        for timeout in [120_000, 10_000, 2500, 1200] {
            let run = run(
                queue(1000.0),
                json!({ "timeout": timeout }),
                [workers, 1, 100 / workers],
            );
            let figures = (workers, timeout, run.seconds);
            assert_eq!(run.faults, [], "{figures:?}");
            assert!(run.seconds <= 125.0, "{figures:?}");
        }
    }
}

#[test]
fn a_server_that_turns_all_but_one_away_loses_nothing() {
    for (status, service_ms) in [
        (429, 100.0),
        (503, 100.0),
        (500, 100.0),
        (502, 500.0),
        (429, 12_000.0),
        (503, 9000.0),
        (500, 9000.0),
    ] {
        for workers in [1, 4] {
            let mut free_ms = 0.0;
            let server = move |now, _: &str| match now >= free_ms {
                true => {
                    free_ms = now + service_ms;
                    (service_ms, says(""))
                }
                false => refusal(status, None),
            };
            let count = if service_ms > 1000.0 { 12 } else { 200 };
            let config = json!({ "timeout": 60_000 });
            let run = run(Box::new(server), config, [workers, 1, count / workers]);
            let figures = (status, service_ms, workers, run.seconds);
            assert_eq!(run.faults, [], "{figures:?}");
            assert!(
                run.seconds <= 1.25 * count as f64 * service_ms / 1000.0,
                "{figures:?}"
            );
        }
    }
}

#[test]
fn failures_at_random_lose_nothing() {
    for status in [429, 500, 503] {
        let mut random = fastrand::Rng::with_seed(5);
        let server = move |_, _: &str| match random.f64() < 0.2 {
            true => refusal(status, None),
            false => (200.0, says("")),
        };
        let run = run(Box::new(server), json!({}), [1, 1, 300]);
        assert_eq!(run.faults, []);
        assert!(run.seconds < 40.0, "{status} {}", run.seconds);
    }
}

#[test]
fn an_outage_ends_the_run_quickly() {
    for shape in [[1, 1, 200], [4, 1, 50], [4, 50, 1], [1, 200, 1]] {
        for (reply, seconds, requests) in [
            (refusal(503, None), 10.0, 260),
            (refusal(500, None), 10.0, 260),
            (refusal(429, None), 15.0, 450),
            (refusal(429, Some("1")), 25.0, 450),
            ((1e9, says("")), 31.0, 20),
        ] {
            let run = run(Box::new(move |_, _| reply.clone()), json!({}), shape);
            let figures = (shape, &run.faults[0].cause, run.seconds, run.requests);
            assert!(run.faults.len() == 200 && run.faults.iter().all(Fault::is_outage));
            assert!(
                run.seconds <= seconds && run.requests <= requests,
                "{figures:?}"
            );
        }
    }
}

#[test]
fn a_judge_that_comes_back_is_used_at_once() {
    let count = Rc::new(Cell::new(0));
    let server = move |_, _: &str| match count.replace(count.get() + 1) {
        0..5 | 7 => refusal(503, None),
        _ => (10.0, says("")),
    };
    assert_eq!(run(Box::new(server), json!({}), [1, 10, 1]).faults.len(), 1);
}

#[test]
fn one_bad_request_takes_no_other_with_it() {
    for (reply, at_once, kind) in [
        ((1e9, says("")), 300, Some(Kind::Permanent(Code::TooSlow))),
        ((1e9, says("")), 8, Some(Kind::Permanent(Code::TooSlow))),
        (refusal(500, None), 300, None),
    ] {
        let server = move |_, body: &str| match body.contains("#0#") {
            true => reply.clone(),
            false => (300.0, says("")),
        };
        let config = json!({ "timeout": 1000, "concurrency": 4 });
        let rounds = run(Box::new(server), config, [2, 1, at_once]);
        let [fault] = &rounds.faults[..] else {
            panic!("{:?}", rounds.faults)
        };
        assert!(
            kind.map_or(fault.is_outage(), |kind| fault.kind == kind),
            "{fault:?}"
        );
    }
}

#[test]
fn a_blip_costs_only_the_requests_that_it_outlasts() {
    for (from_ms, to_ms) in [(500.0, 3500.0), (0.0, 3000.0), (500.0, 12_000.0)] {
        for shape in [[1, 100, 1], [1, 1, 1000], [4, 75, 1]] {
            let server = move |now, _: &str| match (from_ms..to_ms).contains(&now) {
                true => refusal(503, None),
                false => (100.0, says("")),
            };
            let lost = run(Box::new(server), json!({}), shape).faults.len();
            let most = 4.0 * (to_ms - from_ms) / 1500.0 + 4.0;
            assert!(lost as f64 <= most, "{:?}", (from_ms, to_ms, shape, lost));
        }
    }
}

#[test]
fn several_bad_requests_take_no_others_with_them() {
    let hang = (1e9, says(""));
    type IsBad = fn(usize) -> bool;
    let kinds: [(_, IsBad); 4] = [
        (hang.clone(), |number| number % 10 == 0),
        (hang, |number| number < 20),
        (refusal(500, None), |number| number % 10 == 0),
        (refusal(500, None), |number| number < 20),
    ];
    for (kind, (reply, is_bad)) in kinds.into_iter().enumerate() {
        for concurrency in [2, 4, 100] {
            let reply = reply.clone();
            let server =
                move |_, body: &str| match is_bad(body.split('#').nth(1).unwrap().parse().unwrap())
                {
                    true => reply.clone(),
                    false => (100.0, says("")),
                };
            let config = json!({ "timeout": 1000, "concurrency": concurrency });
            let lost = run(Box::new(server), config, [1, 1, 200]).faults.len();
            assert_eq!((kind, concurrency, lost), (kind, concurrency, 20));
        }
    }
}

#[test]
fn a_tight_timeout_does_not_keep_a_queue_busy_with_repeats() {
    for (service_ms, timeout, count) in [(1000.0, 1500, 20), (3000.0, 4000, 8), (1000.0, 3500, 20)]
    {
        let run = run(
            queue(service_ms),
            json!({ "timeout": timeout }),
            [1, 1, count],
        );
        // Only requests of the first round, sent before anything is known, are done twice.
        let is_quick = run.seconds <= (count as f64 + 3.5) * service_ms / 1000.0;
        assert!(
            run.faults.is_empty() && run.requests <= count + 3 && is_quick,
            "{}",
            run.seconds
        );
    }
}

#[test]
fn a_tight_timeout_does_not_slow_a_judge_that_has_no_queue() {
    let mut random = fastrand::Rng::with_seed(7);
    let server = move |_, _: &str| (4000.0 + 2000.0 * random.f64(), says(""));
    let run = run(Box::new(server), json!({ "timeout": 10_000 }), [1, 1, 200]);
    assert!(
        run.faults.is_empty() && run.seconds <= 50.0,
        "{}",
        run.seconds
    );
}

#[test]
fn a_limit_that_lasts_and_speaks_of_the_account_is_an_error() {
    let lasting = |words: &str| {
        Fault::outage(Strain::RateLimit, words.to_owned())
            .lasting()
            .is_outage()
    };
    for words in [
        "Check your billing details",
        "Limit: free-models-per-day",
        "Add credits",
        "Insufficient balance",
    ] {
        assert!(!lasting(words), "{words}");
    }
    assert!(lasting("Too many requests") && lasting("3 requests per min. Add a payment method"));
}
