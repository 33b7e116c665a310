//! Sorts what went wrong with a request into an outage, an unusable reply or an error.
//!
//! Only an outage lets a test pass unchecked, so a failure counts as one only when it is known
//! to be passing trouble. Whatever is not recognised is an error.

use serde_json::Value;

use super::endpoint::Endpoint;
use crate::host::HttpResponse;
use crate::judge::trail::FailureReason;
use adjudge_verdict::{Code, Error};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Outage(FailureReason),
    /// Worth asking once more.
    Unusable(Code),
    Permanent(Code),
    /// Ends the check whoever might be asked next. Its cause is a whole message.
    Fatal(Code),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fault {
    pub kind: Kind,
    /// Continues a sentence that starts with the model's name.
    pub cause: String,
}

impl From<Error> for Fault {
    fn from(Error { code, message, .. }: Error) -> Self {
        Self {
            kind: Kind::Fatal(code),
            cause: message,
        }
    }
}

impl Fault {
    pub fn is_outage(&self) -> bool {
        matches!(self.kind, Kind::Outage(_))
    }

    pub fn unusable(why: &str) -> Self {
        let cause = format!("gave an unusable reply: {why}");
        Self {
            kind: Kind::Unusable(Code::UnusableReply),
            cause,
        }
    }

    pub fn token_limit() -> Self {
        Self::unusable("it stopped at the token limit before the verdict was complete")
    }

    pub fn refusal(words: &str) -> Self {
        let cause = format!("refused to judge this text (refusal: {})", excerpt(words));
        Self {
            kind: Kind::Unusable(Code::Refused),
            cause,
        }
    }

    pub fn permanent(code: Code, cause: String) -> Self {
        Self {
            kind: Kind::Permanent(code),
            cause,
        }
    }

    pub fn outage(reason: FailureReason, cause: String) -> Self {
        Self {
            kind: Kind::Outage(reason),
            cause,
        }
    }

    /// `failure` holds the codes and messages of a failed `fetch`.
    pub fn of_network(failure: &str, endpoint: &Endpoint) -> Self {
        if Error::names_a_permission(failure) {
            return Self::permanent(Code::MissingPermission, format!("was not asked. {failure}"));
        }
        let lower = failure.to_ascii_lowercase();
        let says = |signs: &[&str]| signs.iter().any(|sign| lower.contains(sign));
        let setting = endpoint.url_source.unwrap_or("your proxy settings");
        let cause = format!(
            "could not be reached at {} ({})",
            endpoint.url.origin,
            excerpt(failure)
        );
        let fix = if endpoint.protocol.is_users_own() && !says(PASSING_NETWORK_TROUBLE) {
            return Self::permanent(
                Code::RequestRejected,
                format!("threw: {}", excerpt(failure)),
            );
        } else if says(&[
            "cert",
            "self_signed",
            "unable_to_verify",
            "err_ssl",
            "err_tls",
        ]) {
            format!(
                "Its certificate or TLS set-up is bad: check {setting}, or trust your CA with NODE_EXTRA_CA_CERTS"
            )
        } else if endpoint.url_source.is_some() && says(&["enotfound", "eai_again", "dns error"]) {
            format!("That host was not found: check {setting}")
        } else if says(&["failed to fetch", "load failed", "networkerror when"]) {
            "The browser hides the cause, which may be a bad key or CORS: see its network panel"
                .to_owned()
        } else if says(PASSING_NETWORK_TROUBLE)
            && !says(&["bad port", "invalid url", "err_invalid"])
        {
            return Self::outage(FailureReason::ProviderError, cause);
        } else {
            format!("Check {setting}, and the `fetch` option if you set it")
        };
        Self::permanent(Code::BadEndpoint, format!("{cause}. {fix}"))
    }

    /// The fault in `response`, if it reports one. Some gateways do so with status 200.
    pub fn of_response(
        response: &HttpResponse,
        body: &Value,
        endpoint: &Endpoint,
        prompt_chars: usize,
    ) -> Option<Self> {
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
                    "incorrect api key",
                ]) =>
            {
                401
            }
            500.. if says(&["model_not_found"]) => 404,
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
            429 => {
                return Some(Self::outage(
                    FailureReason::RateLimited,
                    format!("is rate limited ({heard})"),
                ));
            }
            _ if status == 413 || says(CONTEXT_OVERFLOW) => (
                Code::InputTooLarge,
                "cannot take so long a prompt",
                format!(
                    "The prompt is {prompt_chars} characters: shorten the texts, or use a larger context"
                ),
            ),
            408 | 409 | 500.. => {
                return Some(Self::outage(
                    FailureReason::ProviderError,
                    format!("is unavailable ({heard})"),
                ));
            }
            _ if says(&["content_filter", "content_policy"]) => return Some(Self::refusal(heard)),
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
        Some(Self::permanent(code, format!("{problem} ({heard}). {fix}")))
    }
}

/// Narrow enough not to match a bug in the user's own function, such as "connection is undefined".
const PASSING_NETWORK_TROUBLE: &[&str] = &[
    "econn",
    "enotfound",
    "eai_again",
    "etimedout",
    "epipe",
    "unreach",
    "und_err",
    "socket hang up",
    "fetch failed",
    "terminated",
    "connection error",
    "connection re",
    "connection closed",
    "network error",
    "error sending request",
    "error reading a body",
];

const SPENT_CREDIT: &[&str] = &[
    "insufficient_quota",
    "credit_balance_exhausted",
    "spend_limit",
    "usage_limit_exceeded",
    "credit balance is too low",
    "billing_error",
];

const CONTEXT_OVERFLOW: &[&str] = &[
    "context_length",
    "context length",
    "context_size",
    "context size",
    "context window",
    "prompt is too long",
];

/// The start of a server's words, on one line. It is cut after a word that holds
/// no digit, so that the cut leaves no part of a key or number for redaction to miss.
pub fn excerpt(text: &str) -> String {
    const MAX_BYTES: usize = 300;
    let mut kept: Vec<&str> = Vec::new();
    let mut length = 0;
    for word in text.split_whitespace() {
        length += word.len() + 1;
        if length > MAX_BYTES {
            while kept
                .last()
                .is_some_and(|word| word.contains(|c: char| c.is_ascii_digit()))
            {
                kept.pop();
            }
            kept.push("…");
            break;
        }
        kept.push(word);
    }
    kept.join(" ")
}
