//! Spaces requests to the user's `rateLimit`.
//!
//! A request reserves its start time before it waits (the generic cell rate algorithm), so
//! concurrent requests cannot all see the same free token and start together.

use std::cell::RefCell;

use crate::config::RateLimit;

#[derive(Default)]
pub struct Limiter {
    /// For each limit in use, the time until which its capacity is spoken for.
    booked_until: RefCell<Vec<(RateLimit, f64)>>,
}

impl Limiter {
    /// Books a request, and returns how many milliseconds it must wait.
    pub fn reserve(&self, limit: RateLimit, now_ms: f64) -> f64 {
        let interval = 60_000.0 / limit.requests_per_minute;
        let burst = f64::from(limit.burst_capacity.unwrap_or(1));
        let mut bookings = self.booked_until.borrow_mut();
        let index = bookings.iter().position(|(known, _)| *known == limit);
        let previous = index.map_or(now_ms, |index| bookings.swap_remove(index).1);
        let booked_until = previous.max(now_ms) + interval;
        bookings.push((limit, booked_until));
        (booked_until - now_ms - burst * interval).max(0.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_window_holds_more_than_the_rate_and_the_burst() {
        let mut random = fastrand::Rng::with_seed(7);
        for _ in 0..50 {
            let (rate, burst) = (f64::from(random.u32(1..600)), random.u32(1..6));
            let limit = RateLimit {
                requests_per_minute: rate,
                burst_capacity: Some(burst),
            };
            let (limiter, mut now) = (Limiter::default(), 0.0);
            let mut starts = Vec::new();
            for _ in 0..60 {
                now += if random.bool() {
                    0.0
                } else {
                    random.f64() * 120_000.0 / rate
                };
                starts.push(now + limiter.reserve(limit, now));
            }
            for (first, from) in starts.iter().enumerate() {
                for (last, to) in starts.iter().enumerate().skip(first) {
                    let allowed = f64::from(burst) + (to - from) * rate / 60_000.0;
                    assert!((last - first + 1) as f64 <= allowed + 1e-6);
                }
            }
        }
    }

    #[test]
    fn a_burst_starts_at_once() {
        let limit = RateLimit {
            requests_per_minute: 60.0,
            burst_capacity: Some(2),
        };
        let limiter = Limiter::default();
        let waits = [0; 4].map(|_| limiter.reserve(limit, 5.0));
        assert_eq!(waits, [0.0, 0.0, 1000.0, 2000.0]);
    }
}
