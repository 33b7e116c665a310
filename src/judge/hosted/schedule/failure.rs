//! Decides whether a request that failed is sent again, and when.
//!
//! Tries count against a request only while the judge answers nobody. Once requests have used them
//! up for some seconds, the judge is down, and each request gets a single try until one is answered.

use adjudge_retry::{Policy, Retries};
use adjudge_verdict::Code;

use super::evidence::ROUNDS_FOR_ALL;
use super::{Lane, Ticket};
use crate::judge::hosted::fault::{Fault, Kind, Strain};

/// A request can itself be what breaks a server, or be too much for its timeout.
const MAX_FAILURES: u32 = 8;
const MAX_OVERTAKEN: u32 = 4;
/// Limits are mostly by the minute.
const MINUTE_MS: f64 = 60_000.0;

/// What a server said about trying again.
#[derive(Clone, Copy, Default)]
pub struct Advice {
    pub wait_ms: Option<f64>,
    pub is_final: bool,
}

#[derive(Default)]
pub struct Tries {
    /// The latest reply to anyone that was known at the last failure.
    heard_ms: Option<f64>,
    silence: Option<Silence>,
    /// Those that no other request of ours can have caused.
    failures: u32,
    was_crowded_out: bool,
    overtaken: u32,
}

/// A request's tries since it last heard of a reply.
#[derive(Default)]
struct Silence {
    since_ms: f64,
    /// Counted apart from the clock, which a host that replays answers does not move.
    slept_ms: f64,
    retries: Retries,
}

impl Tries {
    /// A request that hung while later ones were answered is no victim of an outage.
    pub fn blame(&self, fault: Fault) -> Fault {
        if self.overtaken == 0 || fault.kind != Kind::Outage(Strain::Timeout) {
            return fault;
        }
        let cause = "timed out on this request while it answered others. Raise `timeout`";
        Fault::permanent(Code::TooSlow, cause.to_owned())
    }
}

impl Ticket<'_> {
    /// Waits until the request may ask for another turn, or gives it up.
    pub async fn failed(
        &mut self,
        fault: Fault,
        strain: Strain,
        advice: Advice,
    ) -> Result<(), Fault> {
        let (host, board) = (self.judge.host, self.board.clone());
        let next = {
            let lane = self.lane.clone();
            let lane = &mut *lane.borrow_mut();
            lane.evidence.landed(self.flight.ticket);
            lane.evidence.read(host, board.as_deref());
            let answered_ms = lane.evidence.answered_ms;
            let known_ms = self.tries.heard_ms.replace(answered_ms);
            let is_alive = answered_ms > known_ms.unwrap_or(self.flight.sent_ms);
            if is_alive {
                self.tries.silence = None;
            }
            let next = match strain {
                Strain::Timeout => self.after_timeout(lane, fault, is_alive).map(|()| 0.0),
                _ => (self.after_refusal(lane, &fault, strain, advice, is_alive)).ok_or(fault),
            };
            lane.evidence.publish(host, board.as_deref());
            next
        };
        let wait_ms = next?;
        let rests = usize::from(strain != Strain::RateLimit);
        self.lane.borrow_mut().resting += rests;
        self.leave();
        self.set_waiting(true);
        self.judge.back_off(wait_ms).await;
        let mut lane = self.lane.borrow_mut();
        lane.resting = lane.resting.saturating_sub(rests);
        Ok(())
    }

    fn after_timeout(
        &mut self,
        lane: &mut Lane,
        fault: Fault,
        is_alive: bool,
    ) -> Result<(), Fault> {
        let (now_ms, sent_ms) = (self.judge.host.now_ms(), self.flight.sent_ms);
        let had_company = lane.evidence.had_company(sent_ms, now_ms);
        lane.evidence.abandon(now_ms);
        let was_overtaken = lane.evidence.served_ms > sent_ms;
        lane.capacity.timed_out(was_overtaken);
        // To the back of the line, so that a few slow prompts cannot speak for all of it.
        self.number = lane.issue();
        if is_alive {
            self.tries.overtaken += u32::from(was_overtaken);
            return match self.tries.overtaken < MAX_OVERTAKEN {
                true => Ok(()),
                false => Err(self.tries.blame(fault)),
            };
        }
        // Neighbours in line are often alike, so the next try comes from elsewhere in it.
        lane.probe = lane
            .line
            .get(lane.line.len() / 2)
            .map(|&(number, _)| number);
        lane.capacity.one_at_a_time();
        let rounds = lane.evidence.count_round(sent_ms, now_ms);
        if had_company && rounds < ROUNDS_FOR_ALL {
            return Ok(());
        }
        lane.evidence.hung(self.timeout_ms);
        Err(self.tries.blame(fault))
    }

    /// How long to wait, or None to give up.
    fn after_refusal(
        &mut self,
        lane: &mut Lane,
        fault: &Fault,
        strain: Strain,
        advice: Advice,
        is_alive: bool,
    ) -> Option<f64> {
        let (now_ms, sent_ms) = (self.judge.host.now_ms(), self.flight.sent_ms);
        // A judge that has taken on another request of ours may only be full, whatever it says.
        let is_full =
            strain != Strain::NotListening && lane.evidence.is_working_on_earlier(sent_ms, now_ms);
        match strain {
            Strain::RateLimit => lane.capacity.rate_limited(sent_ms, advice.wait_ms, now_ms),
            Strain::Failure if is_full || lane.evidence.answered_ms > sent_ms => {
                // One that fails again and again may be at fault itself, and must not slow the rest.
                if !std::mem::replace(&mut self.tries.was_crowded_out, true) {
                    lane.capacity.narrow();
                }
            }
            Strain::Failure => self.tries.failures += 1,
            _ => lane.capacity.narrow(),
        }
        if self.tries.failures >= MAX_FAILURES {
            return None;
        }
        let evidence = &mut lane.evidence;
        let silence = self.tries.silence.get_or_insert_with(|| Silence {
            since_ms: now_ms,
            ..Silence::default()
        });
        let was_answering = silence.since_ms - evidence.answered_ms < MINUTE_MS;
        let patience_ms = match (strain, advice.wait_ms) {
            (Strain::RateLimit, Some(asked_ms)) => (10.0 * asked_ms).min(MINUTE_MS),
            (Strain::RateLimit, None) if !was_answering => 5000.0,
            (Strain::RateLimit | Strain::Loading, _) => MINUTE_MS + 5000.0,
            _ => 0.0,
        };
        let is_patient = silence.slept_ms.max(now_ms - silence.since_ms) < patience_ms;
        let is_hopeless = evidence.is_down(now_ms) || (advice.is_final && !is_alive);
        let retry = match is_hopeless {
            true => None,
            false => (silence.retries.next(Policy::JUDGE, advice.wait_ms))
                .or(is_patient.then_some(advice.wait_ms.unwrap_or(2000.0))),
        };
        let wait_ms = retry.or(is_full.then_some(250.0));
        match wait_ms {
            Some(wait_ms) => silence.slept_ms += wait_ms,
            None => {
                lane.capacity.one_at_a_time();
                if evidence.gave_up(now_ms) {
                    lane.shared_fault = Some((lane.issued, fault.clone()));
                }
            }
        }
        wait_ms
    }
}
