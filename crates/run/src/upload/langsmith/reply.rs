//! What to do when a request fails.

use adjudge_retry::{Policy, Retries, asked_wait_ms};
use serde::Serialize;
use tsify::Tsify;

#[derive(Debug, PartialEq, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Remedy {
    /// Present if the request should be sent again, after this long.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub wait_ms: Option<u32>,
    /// Whether giving up ends all of the run's uploads, and not only this one.
    pub fatal: bool,
    pub advice: &'static str,
}

/// `status` is absent if no reply came. `retries` counts those made so far.
pub fn remedy(status: Option<u16>, retry_after: Option<&str>, retries: u32) -> Remedy {
    let (policy, fatal, advice) = match status {
        Some(429) => (Some(Policy::LANGSMITH_RATE_LIMIT), true, ""),
        None | Some(408 | 425 | 500..) => (Some(Policy::BRIEF), true, ""),
        Some(401 | 403) => (None, true, "Check the API key and LANGSMITH_WORKSPACE_ID."),
        Some(300..=399 | 404 | 405) => (None, false, "Check LANGSMITH_ENDPOINT."),
        Some(_) => (None, false, ""),
    };
    let asked = asked_wait_ms(|name| retry_after.filter(|_| name == "retry-after"), None);
    let wait_ms = policy.and_then(|policy| Retries::after(retries).next(policy, asked));
    Remedy {
        wait_ms: wait_ms.map(|ms| ms as u32),
        fatal,
        advice,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_status_is_given_up_within_a_minute() {
        for status in (100..600).map(Some).chain([None]) {
            let wait = |retries| remedy(status, Some("86400"), retries).wait_ms;
            assert!((0..100).map_while(wait).sum::<u32>() < 60_000);
        }
    }
}
