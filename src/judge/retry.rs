//! Whether and when to send a request again after an outage.

use std::time::UNIX_EPOCH;

use crate::host::HttpResponse;

const MAX_RETRIES: u32 = 2;
const FIRST_WAIT_MS: f64 = 500.0;
/// A server that asks for longer is treated as down, so that a test ends in bounded time.
const MAX_TOTAL_WAIT_MS: f64 = 60_000.0;

#[derive(Default)]
pub struct Retries {
    count: u32,
    waited_ms: f64,
}

impl Retries {
    /// Milliseconds to wait before the next try, or None to give up.
    pub fn next(&mut self, response: Option<&HttpResponse>, now_ms: f64) -> Option<f64> {
        let forbidden =
            response.and_then(|response| response.header("x-should-retry")) == Some("false");
        let asked = response.and_then(|response| asked_wait_ms(response, now_ms));
        let wait = asked.unwrap_or(FIRST_WAIT_MS * f64::from(1 << self.count));
        if forbidden || self.count == MAX_RETRIES || self.waited_ms + wait > MAX_TOTAL_WAIT_MS {
            return None;
        }
        self.count += 1;
        self.waited_ms += wait;
        Some(wait)
    }
}

fn asked_wait_ms(response: &HttpResponse, now_ms: f64) -> Option<f64> {
    let number = |name| crate::judge::reply::number(response.header(name)?).filter(|&n| n >= 0.0);
    let until_date = || {
        let date = httpdate::parse_http_date(response.header("retry-after")?).ok()?;
        Some((date.duration_since(UNIX_EPOCH).ok()?.as_secs_f64() * 1000.0 - now_ms).max(0.0))
    };
    (number("retry-after-ms"))
        .or_else(|| number("retry-after").map(|seconds| seconds * 1000.0))
        .or_else(until_date)
}
