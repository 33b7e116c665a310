//! The chain's timing and routing, on simulated time. tests/judge/ covers it over real HTTP.

use serde_json::{Value, json};

use crate::host::Fetched;
use crate::pipeline::evaluate::Evaluation;
use crate::testing::{ScriptedHost, response, says};
use adjudge_verdict::Outcome;
use adjudge_verdict::{Code, Result};

const OPENAI: (&str, &str) = ("OPENAI_API_KEY", "openai-key-0001");
const ANTHROPIC: (&str, &str) = ("ANTHROPIC_API_KEY", "anthropic-key-0002");
const GOOD: &str = r#"{"reasoning":"calm","score":0.9}"#;

fn tone(host: &ScriptedHost, config: Value) -> Result<Evaluation> {
    let check = json!({ "kind": "tone", "output": "All is well.", "tone": "calm" });
    host.evaluate(check, json!({ "config": config }))
}

fn down() -> Fetched {
    response(503, &[], &json!({}))
}

/// Each request's URL and its authorization header.
fn sent(host: &ScriptedHost) -> Vec<(String, String)> {
    let requests = host.requests.borrow();
    let key = |headers: &[(String, String)]| {
        let header = headers.iter().find(|(name, _)| name == "authorization");
        header
            .map(|(_, value)| value.replace("Bearer ", ""))
            .unwrap_or_default()
    };
    requests
        .iter()
        .map(|request| (request.url.clone(), key(&request.headers)))
        .collect()
}

#[test]
fn waits_as_long_as_the_server_asks() {
    for (header, ms) in [
        (("retry-after", "7"), 7000),
        (("retry-after", "0.5"), 500),
        (("retry-after-ms", "250"), 250),
        (("retry-after", "Thu, 01 Jan 1970 00:00:09 GMT"), 9000),
        (("retry-after", "soon"), 500),
        (("retry-after", "-3"), 500),
    ] {
        let host = ScriptedHost::new(
            &[OPENAI],
            [response(429, &[header], &json!({})), says(GOOD)],
        );
        let verdict = tone(&host, json!({})).unwrap().verdict;
        assert_eq!(
            (verdict.outcome, verdict.backoff_ms, verdict.latency_ms),
            (Outcome::Pass, ms, ms)
        );
    }
}

#[test]
fn gives_up_in_bounded_time() {
    for (header, requests, ms) in [
        (("retry-after", "40"), 3, 80_000),
        (("retry-after", "1"), 11, 10_000),
        (("x-should-retry", "false"), 1, 0),
        (("x-other", ""), 5, 5500),
    ] {
        let host = ScriptedHost::new(&[OPENAI], vec![response(429, &[header], &json!({})); 20]);
        let verdict = tone(&host, json!({})).unwrap().verdict;
        assert_eq!(
            (verdict.outcome, sent(&host).len(), verdict.latency_ms),
            (Outcome::Inconclusive, requests, ms)
        );
    }
}

#[test]
fn is_inconclusive_only_if_every_judge_had_an_outage() {
    let denied = || response(401, &[], &json!({}));
    for (replies, expected) in [
        (
            vec![Fetched::TimedOut, down(), down(), down()],
            Ok(Outcome::Inconclusive),
        ),
        (vec![denied(), Fetched::TimedOut], Err(Code::BadKey)),
        (vec![Fetched::TimedOut, denied()], Err(Code::BadKey)),
        (
            vec![says("hm"), says("hm"), Fetched::TimedOut],
            Err(Code::UnusableReply),
        ),
        (
            vec![says("hm"), Fetched::TimedOut, Fetched::TimedOut],
            Err(Code::UnusableReply),
        ),
        (vec![says("hm"), says("hm"), says(GOOD)], Ok(Outcome::Pass)),
    ] {
        let host = ScriptedHost::new(&[OPENAI, ANTHROPIC], replies);
        let result = tone(&host, json!({}));
        assert_eq!(
            result
                .map(|done| done.verdict.outcome)
                .map_err(|error| error.code),
            expected
        );
        assert!(host.replies.borrow().is_empty());
    }
}

#[test]
fn a_network_failure_is_an_outage_only_when_it_may_pass() {
    let custom = ("OPENAI_BASE_URL", "https://judge.example/v1");
    for (variable, failure, is_outage) in [
        (
            OPENAI,
            "fetch failed: getaddrinfo ENOTFOUND api.openai.com",
            true,
        ),
        (
            custom,
            "fetch failed: getaddrinfo ENOTFOUND judge.example",
            false,
        ),
        (
            custom,
            "fetch failed: getaddrinfo EAI_AGAIN judge.example",
            false,
        ),
        (OPENAI, "fetch failed: connect ECONNREFUSED", true),
        (custom, "fetch failed: connect ECONNREFUSED", false),
        (custom, "fetch failed: read ECONNRESET", true),
        (OPENAI, "fetch failed: connect EMFILE", false),
        (
            custom,
            "fetch failed: CERT_HAS_EXPIRED certificate has expired",
            false,
        ),
        (custom, "fetch failed: bad port", false),
        (OPENAI, "Failed to fetch", false),
        (
            OPENAI,
            "NetworkError when attempting to fetch resource.",
            false,
        ),
        (OPENAI, "response.headers is undefined", false),
    ] {
        let host = ScriptedHost::new(&[variable], vec![Fetched::Failed(failure.to_owned()); 3]);
        let expected = if is_outage {
            Ok(Outcome::Inconclusive)
        } else {
            Err(Code::BadEndpoint)
        };
        let result = tone(&host, json!({}));
        assert_eq!(
            result
                .map(|done| done.verdict.outcome)
                .map_err(|error| error.code),
            expected,
            "{failure}"
        );
    }
}

#[test]
fn a_key_from_the_environment_goes_only_where_the_environment_points() {
    let gateway = ("OPENAI_BASE_URL", "https://gateway.example/v1/");
    for (env, base_url, url, key) in [
        (
            &[OPENAI][..],
            None,
            "https://api.openai.com/v1/chat/completions",
            OPENAI.1,
        ),
        (
            &[OPENAI, gateway],
            None,
            "https://gateway.example/v1/chat/completions",
            OPENAI.1,
        ),
        (
            &[OPENAI, gateway],
            Some("https://gateway.example/v1"),
            "https://gateway.example/v1/chat/completions",
            OPENAI.1,
        ),
        (
            &[OPENAI, gateway],
            Some("https://gateway.example/other"),
            "https://gateway.example/other/chat/completions",
            "",
        ),
        (
            &[OPENAI],
            Some("https://api.openai.com.example/v1?v=1"),
            "https://api.openai.com.example/v1/chat/completions?v=1",
            "",
        ),
        (
            &[OPENAI],
            Some("http://api.openai.com/v1"),
            "http://api.openai.com/v1/chat/completions",
            "",
        ),
    ] {
        let host = ScriptedHost::new(env, [says(GOOD)]);
        tone(&host, json!({ "openaiBaseUrl": base_url })).unwrap();
        assert_eq!(sent(&host), [(url.to_owned(), key.to_owned())]);
    }
}

#[test]
fn text_for_a_custom_primary_reaches_only_a_configured_fallback() {
    let local = "http://localhost:11434/v1";
    let (local_variable, gateway) = (
        ("OPENAI_BASE_URL", local),
        ("ANTHROPIC_BASE_URL", "https://gateway.example"),
    );
    for (env, config, falls_back) in [
        (&[ANTHROPIC][..], json!({ "openaiBaseUrl": local }), false),
        (&[ANTHROPIC, local_variable], json!({}), false),
        (
            &[ANTHROPIC, gateway],
            json!({ "openaiBaseUrl": local }),
            false,
        ),
        (&[ANTHROPIC, gateway, local_variable], json!({}), true),
        (
            &[ANTHROPIC],
            json!({ "openaiBaseUrl": local, "fallbackModel": "claude-haiku-5-5" }),
            true,
        ),
        (&[ANTHROPIC, OPENAI], json!({}), true),
    ] {
        let host = ScriptedHost::new(env, [Fetched::TimedOut, says(GOOD)]);
        assert_eq!(
            tone(&host, config).unwrap().verdict.fallback_used,
            falls_back,
            "{env:?}"
        );
    }
}

#[test]
fn no_reply_panics_or_passes_without_a_verdict() {
    let pieces = [
        "{", "}", "\"", "score", ":", "[", "<think>", "</think>", "é", "🚀", ",", " ", "\\",
        "null", "{\"", "%",
    ];
    let mut random = fastrand::Rng::with_seed(3);
    for _ in 0..2000 {
        let reply: String = (0..random.usize(..24))
            .map(|_| pieces[random.usize(..pieces.len())])
            .collect();
        let host = ScriptedHost::new(&[OPENAI], [says(&reply), says(&reply)]);
        assert_eq!(
            tone(&host, json!({})).unwrap_err().code,
            Code::UnusableReply,
            "{reply}"
        );
    }
}
