//! What this worker and the others on its machine know of a judge.
//!
//! A worker that only meets 429s or timeouts cannot tell an outage from a judge that is busy with
//! another worker, so each posts a line of numbers for the others to read. Signs of life count
//! from any process. Signs of an outage count only within a run, so a new run always tries afresh.

use crate::host::{Host, Transport};
use crate::judge::hosted::reply::number;

const NEVER: f64 = -1e15;
const GLANCE_MS: f64 = 50.0;
/// Requests that go out within this long may reach a server in any order.
const TOGETHER_MS: f64 = 50.0;
/// The longest that a judge is taken to be down, or busy with abandoned requests, untried.
const PRESUMED_MS: f64 = 60_000.0;
/// Failures must last this long before requests lose their retries, since those that fail at once
/// would use up a whole run during a blip. A judge that has just been answering gets longer.
const GRACE_MS: f64 = 4000.0;
const GRACE_AFTER_REPLY_MS: f64 = 15_000.0;
/// And this much longer before the rest of the line is given up untried.
const SINGLE_TRIES_MS: f64 = 3000.0;
const LOST_BEFORE_ALL: u32 = 8;
/// After this long, earlier timeouts say nothing about the next.
const FORGOTTEN_MS: f64 = 300_000.0;
/// Rounds of timeouts after which those in line are given up, and after which newcomers are too.
const ROUNDS_FOR_LINE: f64 = 2.0;
pub const ROUNDS_FOR_ALL: f64 = 3.0;

#[derive(Clone, Copy, Default)]
pub struct Flight {
    pub ticket: u64,
    pub sent_ms: f64,
    pub deadline_ms: f64,
}

/// What one worker asks of the judge.
#[derive(Clone, Copy)]
struct Load {
    /// The earliest start and the last deadline of its requests under way.
    since_ms: f64,
    until_ms: f64,
    under_way: f64,
    /// Requests that timed out, which a server may still be working through.
    abandoned: f64,
    abandoned_ms: f64,
}

pub struct Evidence {
    pub flights: Vec<Flight>,
    pub answered_ms: f64,
    /// When the newest of the answered requests was sent.
    pub served_ms: f64,
    /// The usual time from one reply to the next under load. 0 until there is a reply.
    service_ms: f64,
    /// When the first request was given up with nothing answered, and how many have been in a row.
    down_ms: f64,
    lost: u32,
    /// Rounds of timeouts with nothing answered, and when the last ended.
    rounds: f64,
    round_ms: f64,
    /// The timeout of the request that was given up in that round, or 0.
    hung_for_ms: f64,
    abandoned: f64,
    abandoned_ms: f64,
    others: Vec<Load>,
    read_ms: f64,
}

impl Default for Evidence {
    fn default() -> Self {
        Self {
            flights: Vec::new(),
            answered_ms: NEVER,
            served_ms: NEVER,
            service_ms: 0.0,
            down_ms: NEVER,
            lost: 0,
            rounds: 0.0,
            round_ms: NEVER,
            hung_for_ms: 0.0,
            abandoned: 0.0,
            abandoned_ms: NEVER,
            others: Vec::new(),
            read_ms: NEVER,
        }
    }
}

impl Evidence {
    fn load(&self) -> Load {
        let flights = self.flights.iter();
        Load {
            since_ms: self.flights.first().map_or(NEVER, |first| first.sent_ms),
            until_ms: flights.fold(NEVER, |last, flight| last.max(flight.deadline_ms)),
            under_way: self.flights.len() as f64,
            abandoned: self.abandoned,
            abandoned_ms: self.abandoned_ms,
        }
    }

    fn loads(&self) -> impl Iterator<Item = Load> {
        self.others.iter().copied().chain([self.load()])
    }

    pub fn publish(&self, host: &dyn Host, board: Option<&str>) {
        let Some(board) = board else { return };
        let load = self.load();
        let numbers = [
            self.answered_ms,
            self.served_ms,
            self.service_ms.ceil(),
            self.down_ms,
            self.rounds,
            self.round_ms,
            self.hung_for_ms,
            load.since_ms,
            load.until_ms,
            load.under_way,
            load.abandoned,
            load.abandoned_ms,
        ];
        let words = numbers.map(|number| (number as i64).to_string());
        host.post(board, &words.join(" "));
    }

    /// Reads the others' posts, unless it has only just done so.
    pub fn glance(&mut self, host: &dyn Host, board: Option<&str>) {
        if host.now_ms() - self.read_ms >= GLANCE_MS {
            self.read(host, board);
        }
    }

    pub fn read(&mut self, host: &dyn Host, board: Option<&str>) {
        let now_ms = host.now_ms();
        self.read_ms = now_ms;
        self.others.clear();
        let posts = board.map(|board| host.posts(board)).unwrap_or_default();
        for post in posts.lines() {
            let numbers: Vec<f64> = post.split(' ').map_while(number).collect();
            let [same_run, answered_ms, served_ms, service_ms, ref rest @ ..] = numbers[..] else {
                continue;
            };
            let [down_ms, rounds, round_ms, hung_for_ms, ref load @ ..] = *rest else {
                continue;
            };
            let [since_ms, until_ms, under_way, abandoned, abandoned_ms] = *load else {
                continue;
            };
            // A clock that is ahead of ours would make an old reply look new for ever.
            if answered_ms > now_ms + 1000.0 {
                continue;
            }
            self.answered_ms = self.answered_ms.max(answered_ms);
            self.served_ms = self.served_ms.max(served_ms);
            if self.service_ms == 0.0 || (service_ms > 0.0 && service_ms < self.service_ms) {
                self.service_ms = service_ms;
            }
            if same_run == 1.0 && host.transport() == Transport::Network {
                self.down_ms = self.down_ms.max(down_ms);
                if round_ms > self.round_ms {
                    (self.rounds, self.round_ms, self.hung_for_ms) =
                        (rounds, round_ms, hung_for_ms);
                }
            }
            self.others.push(Load {
                since_ms,
                until_ms,
                under_way,
                abandoned,
                abandoned_ms,
            });
        }
    }

    pub fn landed(&mut self, ticket: u64) {
        self.flights.retain(|flight| flight.ticket != ticket);
    }

    pub fn answered(&mut self, sent_ms: f64, now_ms: f64) {
        let took_ms = now_ms - sent_ms.max(self.answered_ms.min(now_ms));
        self.service_ms = match self.service_ms {
            0.0 => took_ms,
            usual => 0.8 * usual + 0.2 * took_ms,
        };
        self.answered_ms = self.answered_ms.max(now_ms);
        self.served_ms = self.served_ms.max(sent_ms);
    }

    /// How long requests have been given up past the grace, with nothing answered since.
    fn down_for_ms(&self, now_ms: f64) -> Option<f64> {
        let was_answering = self.down_ms - self.answered_ms < PRESUMED_MS;
        let grace_ms = if was_answering {
            GRACE_AFTER_REPLY_MS
        } else {
            GRACE_MS
        };
        let is_current = self.down_ms > self.answered_ms && now_ms - self.down_ms < PRESUMED_MS;
        is_current.then_some(now_ms - self.down_ms - grace_ms)
    }

    pub fn is_down(&self, now_ms: f64) -> bool {
        self.down_for_ms(now_ms).is_some_and(|ms| ms >= 0.0)
    }

    /// Returns whether the rest of the line should be given up too.
    pub fn gave_up(&mut self, now_ms: f64) -> bool {
        if self.down_for_ms(now_ms).is_none() {
            (self.down_ms, self.lost) = (now_ms, 0);
        }
        self.lost += 1;
        self.lost >= LOST_BEFORE_ALL && self.down_for_ms(now_ms) >= Some(SINGLE_TRIES_MS)
    }

    /// Whether a request that was sent by `sent_ms` is still under way.
    pub fn is_working_on_earlier(&self, sent_ms: f64, now_ms: f64) -> bool {
        self.loads()
            .any(|load| load.until_ms > now_ms && load.since_ms <= sent_ms)
    }

    /// Whether the request that was sent at `sent_ms` may have stood behind others of ours.
    pub fn had_company(&self, sent_ms: f64, now_ms: f64) -> bool {
        self.loads()
            .any(|load| load.until_ms > now_ms || load.abandoned_ms > sent_ms)
    }

    pub fn has_stragglers(&self) -> bool {
        let is_old = |flight: &Flight| flight.sent_ms <= self.served_ms + TOGETHER_MS;
        self.flights.first().is_some_and(is_old)
    }

    /// Whether one more request would time out, were it to queue behind those of all workers.
    pub fn would_outwait(&self, timeout_ms: f64, now_ms: f64) -> bool {
        let current = self.loads().filter(|load| load.until_ms > now_ms);
        let ahead: f64 = current.map(|load| load.under_way).sum();
        ahead > 0.0 && (ahead + 1.0) * self.service_ms > 0.75 * timeout_ms
    }

    pub fn abandon(&mut self, now_ms: f64) {
        let is_cleared = self.served_ms >= self.abandoned_ms;
        self.abandoned = if is_cleared {
            1.0
        } else {
            self.abandoned + 1.0
        };
        self.abandoned_ms = now_ms;
    }

    fn rounds(&self, now_ms: f64) -> f64 {
        let is_current = self.round_ms > self.answered_ms && now_ms - self.round_ms < FORGOTTEN_MS;
        if is_current { self.rounds } else { 0.0 }
    }

    /// Counts a timeout with nothing answered. Requests that overlapped make one round.
    pub fn count_round(&mut self, sent_ms: f64, now_ms: f64) -> f64 {
        if sent_ms >= self.round_ms {
            (self.rounds, self.hung_for_ms) = (self.rounds(now_ms) + 1.0, 0.0);
            self.round_ms = now_ms;
        }
        self.rounds(now_ms)
    }

    pub fn hung(&mut self, timeout_ms: f64) {
        self.hung_for_ms = timeout_ms;
    }

    /// If a request that came at `issued_ms` would only time out as well, the timeout that showed it.
    pub fn would_hang(&self, issued_ms: f64, timeout_ms: f64, now_ms: f64) -> Option<f64> {
        // After replies, a few timeouts are more likely to be a few slow prompts.
        let was_answering = self.round_ms - self.answered_ms < FORGOTTEN_MS;
        let rounds = self.rounds(now_ms) - if was_answering { 2.0 } else { 0.0 };
        let rest_ms = (5.0 * self.hung_for_ms).min(PRESUMED_MS);
        let is_lost = (rounds >= ROUNDS_FOR_LINE && issued_ms < self.round_ms)
            || (rounds >= ROUNDS_FOR_ALL && now_ms < self.round_ms + rest_ms);
        (is_lost && timeout_ms.floor() <= self.hung_for_ms).then_some(self.hung_for_ms)
    }

    /// After timeouts, the server gets time to finish what was abandoned, and then one request
    /// from one worker, so that another timeout can only be the judge's own.
    pub fn wait_ms(&self, now_ms: f64) -> f64 {
        let (mut count, mut last_ms) = (0.0, NEVER);
        for load in self.loads() {
            if load.abandoned_ms > self.served_ms.max(now_ms - PRESUMED_MS) {
                (count, last_ms) = (count + load.abandoned, last_ms.max(load.abandoned_ms));
            }
        }
        let backlog_ms = (1.1 * count * self.service_ms).min(PRESUMED_MS);
        // It has been at work on them since its last reply.
        let mut until_ms =
            self.answered_ms.min(last_ms).max(last_ms - self.service_ms) + backlog_ms;
        if self.rounds(now_ms) > 0.0 {
            until_ms = (self.others.iter()).fold(until_ms, |last, load| last.max(load.until_ms));
        }
        until_ms - now_ms
    }
}
