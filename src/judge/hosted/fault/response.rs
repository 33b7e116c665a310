//! Sorts a server's response by its status and by the words of its error.

use serde_json::Value;

use super::{Fault, Strain, excerpt};
use crate::host::HttpResponse;
use crate::judge::hosted::exchange::Exchange;
use crate::judge::hosted::reply::number;
use crate::judge::hosted::schedule::Advice;
use adjudge_retry::asked_wait_ms;
use adjudge_verdict::Code;

/// A rate limit that asks for a longer wait is a quota, which no test run will see renewed.
const LONGEST_WAIT_MS: f64 = 120_000.0;

const SPENT_CREDIT: &[&str] = &[
    "insufficient_quota",
    "credit_balance_exhausted",
    "spend_limit",
    "usage_limit_exceeded",
    "credit balance is too low",
    "billing_error",
    "budget_exceeded",
    "budget has been exceeded",
    "exceededbudget",
];

const CONTEXT_OVERFLOW: &[&str] = &[
    "context_length",
    "context length",
    "context_size",
    "context size",
    "context window",
    "prompt is too long",
];

const CANNOT_LOAD: &[&str] = &[
    "requires more system memory",
    "out of memory",
    "unable to load model",
    "failed to load model",
    "error loading model",
    "runner process has terminated",
];

pub fn advice(response: &HttpResponse, now_ms: f64) -> Advice {
    // Gemini gives its wait in the body, which a gateway or an SDK may have quoted.
    let in_body = || {
        let (_, rest) = response.body.split_once("retryDelay")?;
        let (seconds, _) = rest
            .trim_start_matches(['\\', '"', ':', ' '])
            .split_once('s')?;
        // It is rounded down.
        Some(number(seconds)?.max(0.5) * 1000.0)
    };
    Advice {
        wait_ms: asked_wait_ms(|name| response.header(name), Some(now_ms)).or_else(in_body),
        is_final: response.header("x-should-retry") == Some("false"),
    }
}

/// The fault in `response`, if it reports one. Some gateways do so with status 200.
pub fn of_response(
    response: &HttpResponse,
    body: &Value,
    Exchange {
        endpoint, prompt, ..
    }: &Exchange,
    advice: Advice,
) -> Option<Fault> {
    let places = [
        &body["error"],
        &body[0]["error"],
        &body["choices"][0]["error"],
    ];
    let error = places
        .into_iter()
        .find(|error| error.is_object() || error.is_string());
    let is_success = (200..300).contains(&response.status);
    if is_success && error.is_none() {
        return None;
    }
    let signs = error
        .map_or_else(|| response.body.clone(), Value::to_string)
        .to_ascii_lowercase();
    let says = |wanted: &[&str]| wanted.iter().any(|sign| signs.contains(sign));
    // Groq's error for a reply that broke the schema. The model's words in it are no signs.
    if says(&["json_validate_failed"]) {
        return Some(Fault::unusable("it broke the reply schema"));
    }
    let status = match error.and_then(|error| error["code"].as_u64()) {
        _ if !is_success => response.status,
        Some(code @ 400..600) => code as u16,
        _ if says(&["rate limit", "rate_limit"]) => 429,
        _ if says(&["overloaded", "unavailable", "server_error", "try again"]) => 503,
        _ => 400,
    };
    // Gateways pass on permanent faults under statuses that would otherwise mean an outage.
    let status = match status {
        429 if says(&["request too large"]) => 413,
        500..
            if says(&[
                "invalid_api_key",
                "authentication_error",
                "authenticationerror",
                "incorrect api key",
            ]) =>
        {
            401
        }
        403 | 500.. if says(&["model_not_found"]) => 404,
        501 | 505 => 400,
        status => status,
    };
    let words = error.and_then(|error| error["message"].as_str().or(error.as_str()));
    let words = match status {
        // A server may echo the key, and the key of the user's own client cannot be redacted.
        401 if endpoint.protocol.is_users_own() => String::new(),
        _ => excerpt(words.unwrap_or(&response.body)),
    };
    let heard = format!("HTTP {}: {words}", response.status);
    let heard = heard.trim_end_matches([':', ' ']);
    let protocol = endpoint.protocol;
    let (code, problem, fix) = match status {
        _ if status == 402 || says(SPENT_CREDIT) => (
            Code::SpentCredit,
            "has no credit left",
            "Add credit or raise the account's spend limit".to_owned(),
        ),
        401 | 403 => (
            Code::BadKey,
            "rejected the API key",
            match &endpoint.key {
                Some(key) => format!("Check {}", key.source),
                None if protocol.is_users_own() => "Check its credentials".to_owned(),
                None => format!("No key was sent: set `{}`", protocol.key_option),
            },
        ),
        429 if names_a_spent_quota(&signs) || advice.wait_ms > Some(LONGEST_WAIT_MS) => (
            Code::SpentCredit,
            "has no quota left",
            match advice.wait_ms.filter(|&ms| ms > LONGEST_WAIT_MS) {
                Some(ms) => format!(
                    "It asks for a wait of {:.0} s: raise the quota, or run later",
                    ms / 1000.0
                ),
                None => format!(
                    "Raise the quota, or choose another `{}`",
                    protocol.model_option
                ),
            },
        ),
        429 => {
            return Some(Fault::outage(
                Strain::RateLimit,
                format!("is rate limited ({heard})"),
            ));
        }
        _ if status == 413 || says(CONTEXT_OVERFLOW) => (
            Code::InputTooLarge,
            "cannot take so long a prompt",
            format!(
                "The prompt is {} characters: shorten the texts, or use a larger context",
                prompt.whole().chars().count()
            ),
        ),
        _ if says(CANNOT_LOAD) => (
            Code::ModelUnavailable,
            "cannot be loaded by the server",
            format!(
                "Free some memory there, or choose another `{}`",
                protocol.model_option
            ),
        ),
        408 | 409 | 500.. => {
            let strain = match status {
                _ if says(&["loading model"]) => Strain::Loading,
                408 | 503 | 504 | 529 => Strain::Overload,
                _ => Strain::Failure,
            };
            return Some(Fault::outage(strain, format!("is unavailable ({heard})")));
        }
        _ if says(&["content_filter", "content_policy"]) => return Some(Fault::refusal(heard)),
        _ if says(&["model_not_found"]) || status == 404 => (
            Code::UnknownModel,
            "is an unknown model, or the URL is wrong",
            format!(
                "Check `{}` and the path in {}",
                protocol.model_option,
                endpoint.url_source.unwrap_or("the base URL")
            ),
        ),
        0 | 300..=399 => (
            Code::BadEndpoint,
            "answered with a redirect, which is not followed",
            format!("Set `{}` to the final address", protocol.url_option),
        ),
        _ => (
            Code::RequestRejected,
            "rejected the request",
            "`npx adjudge doctor` shows the set-up".to_owned(),
        ),
    };
    Some(Fault::permanent(
        code,
        format!("{problem} ({heard}). {fix}"),
    ))
}

/// Gemini words a quota of zero, and one that is spent for the day, as it does a rate limit.
fn names_a_spent_quota(signs: &str) -> bool {
    let is_zero = |rest: &str| {
        let rest = rest.strip_prefix('.').unwrap_or(rest);
        !rest.starts_with(|c: char| c.is_ascii_digit())
    };
    signs.contains("perdayperproject") || signs.split("limit: 0").skip(1).any(is_zero)
}
