//! What to do when a request fails.
//!
//! The waits are short and few, because a finished test run is waiting for them.

use serde::Serialize;
use tsify::Tsify;

const OUTAGE_WAITS_MS: [u32; 2] = [250, 1000];
/// A rate limit is a sign of life, and worth more patience.
const RATE_LIMIT_WAITS_MS: [u32; 5] = [500, 1000, 2000, 4000, 8000];
const LONGEST_WAIT_MS: u32 = 10_000;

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
pub fn remedy(status: Option<u16>, retry_after: Option<&str>, retries: usize) -> Remedy {
    let (waits, fatal, advice): (&[u32], _, _) = match status {
        Some(429) => (&RATE_LIMIT_WAITS_MS, true, ""),
        None | Some(408 | 425 | 500..) => (&OUTAGE_WAITS_MS, true, ""),
        Some(401 | 403) => (&[], true, "Check the API key and LANGSMITH_WORKSPACE_ID."),
        Some(300..=399 | 404 | 405) => (&[], false, "Check LANGSMITH_ENDPOINT."),
        Some(_) => (&[], false, ""),
    };
    let asked = retry_after.and_then(|seconds| seconds.trim().parse::<f64>().ok());
    let asked = asked.map(|seconds| (seconds * 1000.0) as u32);
    let wait_ms = waits.get(retries);
    Remedy {
        wait_ms: wait_ms.map(|&usual| asked.unwrap_or(usual).min(LONGEST_WAIT_MS)),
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
