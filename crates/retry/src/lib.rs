//! Whether and when to send a failed request again: one rule, and its figures for each use.
//!
//! The server's own wait comes first. Without one, each wait is a multiple of the one before.

use std::time::UNIX_EPOCH;

#[derive(Clone, Copy)]
pub struct Policy {
    pub retries: u32,
    first_wait_ms: f64,
    growth: f64,
    patience: Patience,
}

/// What becomes of a long wait. In milliseconds.
#[derive(Clone, Copy)]
enum Patience {
    /// It gives up once the waits would add up to more.
    InAll(f64),
    /// It gives up if one wait would be longer.
    Each(f64),
    /// It waits no longer than this, and tries anyway.
    CutTo(f64),
}

/// The longest wait of our own choosing.
const LONGEST_BACKOFF_MS: f64 = 8000.0;

impl Policy {
    /// A judge that asks for longer is treated as down, so that a test ends in bounded time.
    pub const JUDGE: Self = Self::new(2, 500.0, 2.0, Patience::InAll(60_000.0));
    pub const DASHBOARD_OUTAGE: Self = Self::new(1, 250.0, 2.0, Patience::Each(60_000.0));
    pub const DASHBOARD_RATE_LIMIT: Self = Self::new(3, 1000.0, 2.0, Patience::Each(60_000.0));
    /// For LangSmith and for models' files. Someone is waiting, so the waits are short and few.
    pub const BRIEF: Self = Self::new(2, 250.0, 4.0, Patience::CutTo(10_000.0));
    /// A rate limit is a sign of life, and worth more tries.
    pub const LANGSMITH_RATE_LIMIT: Self = Self::new(5, 500.0, 2.0, Patience::CutTo(10_000.0));
    /// Hugging Face counts requests in windows of five minutes.
    const HUB_RATE_LIMIT: Self = Self::new(45, 1000.0, 2.0, Patience::InAll(330_000.0));

    const fn new(retries: u32, first_wait_ms: f64, growth: f64, patience: Patience) -> Self {
        Self {
            retries,
            first_wait_ms,
            growth,
            patience,
        }
    }

    pub fn with_retries(self, retries: Option<u32>) -> Self {
        Self {
            retries: retries.unwrap_or(self.retries),
            ..self
        }
    }
}

/// The retries of one request so far.
#[derive(Default)]
pub struct Retries {
    count: u32,
    waited_ms: f64,
}

impl Retries {
    /// For a caller that keeps only the count.
    pub fn after(count: u32) -> Self {
        Self {
            count,
            waited_ms: 0.0,
        }
    }

    /// Milliseconds to wait before the next try, or None to give up.
    pub fn next(&mut self, policy: Policy, asked_ms: Option<f64>) -> Option<f64> {
        if self.count >= policy.retries {
            return None;
        }
        let grow = |wait: f64, _| (wait * policy.growth).min(LONGEST_BACKOFF_MS);
        let wait = asked_ms.unwrap_or_else(|| (0..self.count).fold(policy.first_wait_ms, grow));
        let wait = match policy.patience {
            Patience::InAll(limit) => (self.waited_ms + wait <= limit).then_some(wait)?,
            Patience::Each(limit) => (wait <= limit).then_some(wait)?,
            Patience::CutTo(limit) => wait.min(limit),
        };
        self.count += 1;
        self.waited_ms += wait;
        Some(wait)
    }
}

/// The wait that a response asks for. `header` takes a name in lower case. A date counts only if
/// the caller knows the time.
pub fn asked_wait_ms<'a>(
    header: impl Fn(&str) -> Option<&'a str>,
    now_ms: Option<f64>,
) -> Option<f64> {
    // The modules hold a JSON parser anyway, and the standard library's parser of floats is large.
    let number = |name| {
        let value: serde_json::Value = serde_json::from_str(header(name)?).ok()?;
        value.as_f64().filter(|&number| number >= 0.0)
    };
    let until_date = || {
        let date = httpdate::parse_http_date(header("retry-after")?).ok()?;
        Some((date.duration_since(UNIX_EPOCH).ok()?.as_secs_f64() * 1000.0 - now_ms?).max(0.0))
    };
    (number("retry-after-ms"))
        .or_else(|| number("retry-after").map(|seconds| seconds * 1000.0))
        .or_else(until_date)
}

/// The wait after a 429 from Hugging Face, whose `RateLimit` header gives the seconds left in its
/// window as `t`. None to give up.
pub fn hub_wait_ms<'a>(
    retries: u32,
    waited_ms: f64,
    header: impl Fn(&str) -> Option<&'a str>,
    now_ms: f64,
) -> Option<f64> {
    let window = header("ratelimit").and_then(|value| {
        let mut fields = value.split([';', ',']);
        let seconds = fields.find_map(|field| field.trim().strip_prefix("t="))?;
        Some((f64::from(seconds.parse::<u32>().ok()?) + 1.0) * 1000.0)
    });
    let asked = asked_wait_ms(header, Some(now_ms)).or(window);
    let mut so_far = Retries {
        count: retries,
        waited_ms,
    };
    so_far.next(Policy::HUB_RATE_LIMIT, asked)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_hubs_window_is_waited_out_once() {
        let asked = |value| hub_wait_ms(0, 0.0, |name| (name == "ratelimit").then_some(value), 0.0);
        assert_eq!(asked("\"resolvers\";r=0;t=299"), Some(300_000.0));
        assert_eq!(asked("\"resolvers\";r=0;t=9999"), None);
        let (mut retries, mut waited_ms) = (0, 0.0);
        while let Some(wait) = hub_wait_ms(retries, waited_ms, |_| None, 0.0) {
            (retries, waited_ms) = (retries + 1, waited_ms + wait);
        }
        assert!((300_000.0..=330_000.0).contains(&waited_ms));
    }

    fn waits(policy: Policy, asked_ms: Option<f64>) -> Vec<f64> {
        let mut retries = Retries::default();
        std::iter::from_fn(|| retries.next(policy, asked_ms)).collect()
    }

    #[test]
    fn waits_grow_up_to_a_limit() {
        assert_eq!(waits(Policy::JUDGE, None), [500.0, 1000.0]);
        assert_eq!(waits(Policy::BRIEF, None), [250.0, 1000.0]);
        assert_eq!(
            waits(Policy::DASHBOARD_RATE_LIMIT, None),
            [1000.0, 2000.0, 4000.0]
        );
        let many = waits(Policy::DASHBOARD_OUTAGE.with_retries(Some(7)), None);
        assert_eq!(many, [250.0, 500.0, 1000.0, 2000.0, 4000.0, 8000.0, 8000.0]);
    }

    #[test]
    fn a_long_wait_ends_the_tries_or_is_cut() {
        assert_eq!(waits(Policy::JUDGE, Some(40_000.0)), [40_000.0]);
        assert_eq!(
            waits(Policy::DASHBOARD_RATE_LIMIT, Some(40_000.0)),
            [40_000.0; 3]
        );
        assert_eq!(
            waits(Policy::DASHBOARD_RATE_LIMIT, Some(61_000.0)),
            [0.0; 0]
        );
        assert_eq!(
            waits(Policy::LANGSMITH_RATE_LIMIT, Some(61_000.0)),
            [10_000.0; 5]
        );
    }

    #[test]
    fn reads_seconds_and_dates_but_no_negative_wait() {
        let asked =
            |value, now| asked_wait_ms(|name| (name == "retry-after").then_some(value), now);
        assert_eq!(asked(" 1.5 ", None), Some(1500.0));
        assert_eq!(asked("-1", None), None);
        assert_eq!(
            asked("Thu, 01 Jan 1970 00:00:09 GMT", Some(4000.0)),
            Some(5000.0)
        );
        assert_eq!(asked("Thu, 01 Jan 1970 00:00:09 GMT", None), None);
    }
}
