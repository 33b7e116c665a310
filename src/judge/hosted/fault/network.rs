//! Sorts the failure of a `fetch`, or of the user's own judge.

use super::{Fault, Strain, excerpt};
use crate::judge::hosted::endpoint::Endpoint;
use adjudge_verdict::{Code, Error};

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

const NO_SOCKETS: &[&str] = &[
    "emfile",
    "enfile",
    "enobufs",
    "eaddrnotavail",
    "too many open files",
    "getaddrinfo ebusy",
];

/// The words of the vendors' SDKs, and of `AbortSignal.timeout`.
const CLIENT_TIMEOUT: &[&str] = &[
    "request timed out",
    "aborted due to timeout",
    "signal timed out",
];

/// Through a proxy, these are the proxy's faults. It reports a judge that is down with a 5xx.
const PROXY_TROUBLE: &[&str] = &[
    "cannot be used",
    "no tunnel",
    "proxy response (3",
    "proxy response (4",
    "(407)",
    "econnrefused",
    "enotfound",
    "eai_again",
    "unreach",
    "connect timeout",
];

/// `failure` holds the codes and messages of a failed `fetch`.
pub fn of_network(failure: &str, endpoint: &Endpoint) -> Fault {
    if Error::names_a_permission(failure) {
        return Fault::permanent(Code::MissingPermission, format!("was not asked. {failure}"));
    }
    let lower = failure.to_ascii_lowercase();
    let says = |signs: &[&str]| signs.iter().any(|sign| lower.contains(sign));
    let setting = endpoint.url_source.unwrap_or("your proxy settings");
    let cause = format!(
        "could not be reached at {} ({})",
        endpoint.url.origin,
        excerpt(failure)
    );
    let fix = if says(NO_SOCKETS) {
        return Fault::outage(Strain::NoSockets, cause);
    } else if says(&["the proxy in "]) && says(PROXY_TROUBLE) && !says(&["response (429"]) {
        "Check that variable, or name the judge's host in NO_PROXY".to_owned()
    } else if says(CLIENT_TIMEOUT) {
        return Fault::outage(Strain::Timeout, format!("timed out ({})", excerpt(failure)));
    } else if endpoint.protocol.is_users_own() && !says(PASSING_NETWORK_TROUBLE) {
        return Fault::permanent(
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
    } else if endpoint.url_source.is_some() && says(&["econnrefused", "connection refused"]) {
        return Fault::outage(Strain::NotListening, cause);
    } else if says(&["failed to fetch", "load failed", "networkerror when"]) {
        "The browser hides the cause, which may be a bad key or CORS: see its network panel"
            .to_owned()
    } else if says(PASSING_NETWORK_TROUBLE) && !says(&["bad port", "invalid url", "err_invalid"]) {
        return Fault::outage(Strain::Overload, cause);
    } else {
        format!("Check {setting}, and the `fetch` option if you set it")
    };
    Fault::permanent(Code::BadEndpoint, format!("{cause}. {fix}"))
}
