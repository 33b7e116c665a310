//! Finds how many requests a judge takes at once, and how many in a second.
//!
//! The window doubles with each round of prompt replies, and shrinks when replies queue up, time
//! out or are turned away. A window cannot hold a rate, so after a 429 requests are also spaced to
//! a little over the rate that was accepted. That spacing fades while no more are turned away.

use std::collections::VecDeque;

const FIRST_WINDOW: usize = 4;
const WARY_REPLIES: u32 = 100;
/// The accepted rate is taken over this long.
const SPAN_MS: f64 = 2000.0;
/// Staying just over a limit costs a few 429s, while staying under it would cost time.
const OVERSHOOT: f64 = 1.15;
/// A shorter `Retry-After` is usually rounded up, so only its own request waits for it.
const LONG_WAIT_MS: f64 = 2000.0;
/// Timers fire late. This much of the delay is made up for.
const TIMER_SLACK_MS: f64 = 10.0;

pub struct Capacity {
    window: usize,
    fastest_ms: f64,
    /// When each recent request was sent, unless it met a rate limit.
    accepted: VecDeque<f64>,
    busy_since_ms: f64,
    limited_ms: Option<f64>,
    closed_until_ms: f64,
    /// The place of the last request in the evenly spaced series.
    paced_ms: f64,
    /// Replies whose places have not been filled. Those may be filled ahead of the pace.
    vacated: usize,
    /// For this many more replies since a timeout, the server is taken to answer one at a time.
    wary: u32,
    /// Whether two replies have come closer together than one takes.
    is_parallel: bool,
}

impl Default for Capacity {
    fn default() -> Self {
        Self {
            window: FIRST_WINDOW,
            fastest_ms: f64::INFINITY,
            accepted: VecDeque::new(),
            busy_since_ms: 0.0,
            limited_ms: None,
            closed_until_ms: 0.0,
            paced_ms: 0.0,
            vacated: 0,
            wary: 0,
            is_parallel: false,
        }
    }
}

impl Capacity {
    pub fn window(&self) -> usize {
        self.window
    }

    fn gap_ms(&mut self, now_ms: f64) -> f64 {
        while self
            .accepted
            .front()
            .is_some_and(|&at| at < now_ms - SPAN_MS)
        {
            self.accepted.pop_front();
        }
        let Some(limited_ms) = self.limited_ms else {
            return 0.0;
        };
        let span_ms = (now_ms - self.busy_since_ms).clamp(SPAN_MS / 2.0, SPAN_MS);
        let calm = (now_ms - limited_ms) / SPAN_MS;
        let gain = OVERSHOOT * (1.0 + 0.7 * calm + 0.3 * calm * calm);
        span_ms / (self.accepted.len() + 2) as f64 / gain
    }

    /// How long the next request must wait. A lone one is spaced by its own retries.
    pub fn wait_ms(&mut self, now_ms: f64, is_crowd: bool) -> f64 {
        let gap_ms = self.gap_ms(now_ms);
        let early_ms = self.paced_ms + gap_ms - now_ms;
        let is_due = !is_crowd || early_ms < 1.0 || (self.vacated > 0 && early_ms < 2.0 * gap_ms);
        if !is_due {
            self.vacated = 0;
        }
        (self.closed_until_ms - now_ms).max(if is_due { 0.0 } else { early_ms })
    }

    pub fn admitted(&mut self, now_ms: f64) {
        let gap_ms = self.gap_ms(now_ms);
        let (earliest, latest) = (now_ms - TIMER_SLACK_MS, now_ms + 2.0 * gap_ms);
        self.paced_ms = (self.paced_ms + gap_ms).max(earliest).min(latest);
        self.vacated = self.vacated.saturating_sub(1);
    }

    pub fn sent(&mut self, now_ms: f64) {
        if self.accepted.is_empty() {
            self.busy_since_ms = now_ms;
        }
        self.accepted.push_back(now_ms);
    }

    /// `is_full` says whether the window was all in use. If not, the reply proves nothing about it.
    pub fn answered(
        &mut self,
        latency_ms: f64,
        since_last_ms: f64,
        timeout_ms: f64,
        is_full: bool,
    ) {
        self.vacated += 1;
        self.fastest_ms = self.fastest_ms.min(latency_ms);
        // By the time a reply shows a server's queue, a growing window has doubled that queue.
        let (queued_ms, spare_ms) = (latency_ms - self.fastest_ms, timeout_ms - self.fastest_ms);
        self.wary = self.wary.saturating_sub(1);
        self.is_parallel |= since_last_ms < self.fastest_ms / 2.0;
        if queued_ms > spare_ms / 2.0 {
            self.narrow();
        } else if is_full && queued_ms <= spare_ms / 4.0 {
            self.window += 1;
        }
    }

    /// `has_stragglers` says whether a request is under way that is as old as an answered one.
    pub fn may_be_a_queue(&self, has_stragglers: bool) -> bool {
        self.wary > 0 || (has_stragglers && !self.is_parallel)
    }

    pub fn rate_limited(&mut self, sent_ms: f64, asked_ms: Option<f64>, now_ms: f64) {
        if let Some(at) = self.accepted.iter().rposition(|&at| at == sent_ms) {
            self.accepted.remove(at);
        }
        self.limited_ms = Some(now_ms);
        if let Some(asked_ms) = asked_ms.filter(|&ms| ms > LONG_WAIT_MS) {
            self.closed_until_ms = self.closed_until_ms.max(now_ms + asked_ms);
        }
        self.narrow();
    }

    pub fn narrow(&mut self) {
        self.window = (self.window - 1).max(1);
    }

    /// A server that answered a later request first has no single queue to be wary of.
    pub fn timed_out(&mut self, was_overtaken: bool) {
        self.wary = if was_overtaken { 0 } else { WARY_REPLIES };
        self.window = (self.window / 2).max(1);
    }

    pub fn one_at_a_time(&mut self) {
        self.window = 1;
    }
}
