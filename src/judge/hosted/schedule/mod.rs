//! Lines up a worker's requests to one judge, so that our own load never looks like an outage.
//!
//! A request takes a [`Ticket`], waits for its turn, and reports how it went. `capacity` says how
//! many may go and how fast, `evidence` what the workers know of the judge, and `failure` whether
//! a request that failed is sent again.

use std::cell::RefCell;
use std::collections::VecDeque;
use std::future::poll_fn;
use std::pin::pin;
use std::rc::Rc;
use std::task::{Poll, Waker};

use futures_util::future::select;

use super::endpoint::Endpoint;
use super::fault::{Fault, Strain};
use crate::host::Transport;
use crate::judge::Judge;
use capacity::Capacity;
use evidence::{Evidence, Flight};
pub use failure::Advice;
use failure::Tries;

mod capacity;
mod evidence;
mod failure;
pub mod rate_limit;

#[cfg(test)]
mod tests;

/// Well under the 256 open files that macOS gives a process.
const DEFAULT_CONCURRENCY: usize = 100;
/// The first in line looks this often at what may have changed in other workers.
const POLL_MS: f64 = 100.0;

/// One judge's requests in this worker.
#[derive(Default)]
pub struct Lane {
    capacity: Capacity,
    evidence: Evidence,
    /// Who waits, by ticket number.
    line: VecDeque<(u64, Option<Waker>)>,
    /// The ticket that goes ahead of the line, if it is still in it.
    probe: Option<u64>,
    issued: u64,
    places_taken: usize,
    /// Requests that failed since the last reply, and wait to be sent again. They count against
    /// the window, so that a failing server is sent less.
    resting: usize,
    /// Whose failures `evidence` tells of. Another function of the user's may be another mock.
    transport: Transport,
    /// The fault that the tickets up to this number share, without a request of their own.
    shared_fault: Option<(u64, Fault)>,
}

impl Lane {
    /// The place in line of the one whose turn is next.
    fn first(&self) -> usize {
        let probe = self.probe.and_then(|number| self.position(number).ok());
        probe.unwrap_or(0)
    }

    fn wake_first(&mut self) {
        let first = self.first();
        if let Some(waker) = self.line.get_mut(first).and_then(|(_, waker)| waker.take()) {
            waker.wake();
        }
    }

    fn is_full(&self) -> bool {
        self.places_taken + self.resting >= self.capacity.window()
    }

    fn issue(&mut self) -> u64 {
        self.issued += 1;
        self.issued
    }

    fn position(&self, number: u64) -> Result<usize, usize> {
        self.line.binary_search_by_key(&number, |&(other, _)| other)
    }
}

enum Signal {
    Go,
    Stop(Fault),
    Sleep(f64),
    Wait,
}

/// One request's standing in its lane, through all of its tries.
pub struct Ticket<'a> {
    judge: &'a Judge<'a>,
    lane: Rc<RefCell<Lane>>,
    /// The name under which other workers hear of this judge, if they should.
    board: Option<String>,
    number: u64,
    issued_ms: f64,
    timeout_ms: f64,
    has_place: bool,
    is_waiting: bool,
    flight: Flight,
    tries: Tries,
}

impl<'a> Ticket<'a> {
    pub fn new(judge: &'a Judge<'a>, endpoint: &Endpoint, timeout_ms: f64) -> Self {
        let (identity, transport) = (endpoint.identity(), judge.host.transport());
        let (shared, is_public) = match transport {
            Transport::Staged => (Rc::default(), false),
            Transport::Network => (judge.memory.lane(&identity), true),
            Transport::Function(_) => (judge.memory.lane(&identity), endpoint.is_named()),
        };
        let mut lane = shared.borrow_mut();
        if lane.transport != transport && lane.line.is_empty() && lane.places_taken == 0 {
            *lane = Lane {
                transport,
                issued: lane.issued,
                ..Lane::default()
            };
        }
        let number = lane.issue();
        drop(lane);
        Self {
            judge,
            lane: shared,
            board: is_public.then_some(identity),
            number,
            issued_ms: judge.host.now_ms(),
            timeout_ms,
            has_place: false,
            is_waiting: false,
            flight: Flight::default(),
            tries: Tries::default(),
        }
    }

    /// Waits until the request may be sent. Fails if the judge is found to be down meanwhile.
    pub async fn turn(&mut self) -> Result<(), Fault> {
        let host = self.judge.host;
        self.leave();
        self.set_waiting(true);
        {
            let mut lane = self.lane.borrow_mut();
            let (Ok(at) | Err(at)) = lane.position(self.number);
            lane.line.insert(at, (self.number, None));
        }
        let mut stopped = host.stopped();
        loop {
            self.judge.check_cancelled()?;
            match self.signal() {
                Signal::Go => return Ok(()),
                Signal::Stop(fault) => return Err(fault),
                Signal::Sleep(ms) => _ = select(pin!(self.woken()), host.sleep(ms)).await,
                Signal::Wait => _ = select(pin!(self.woken()), &mut stopped).await,
            }
        }
    }

    /// Ready once [`Lane::wake_first`] has taken its waker.
    fn woken(&self) -> impl Future<Output = ()> {
        let mut has_waited = false;
        poll_fn(move |context| {
            let mut lane = self.lane.borrow_mut();
            match lane.position(self.number) {
                Ok(at)
                    if !std::mem::replace(&mut has_waited, true) || lane.line[at].1.is_some() =>
                {
                    lane.line[at].1 = Some(context.waker().clone());
                    Poll::Pending
                }
                _ => Poll::Ready(()),
            }
        })
    }

    fn signal(&mut self) -> Signal {
        let (host, lane) = (self.judge.host, &mut *self.lane.borrow_mut());
        let first = lane.first();
        if lane.position(self.number) != Ok(first) {
            return Signal::Wait;
        }
        let now = host.now_ms();
        let may_be_a_queue = lane.capacity.may_be_a_queue(lane.evidence.has_stragglers());
        match may_be_a_queue {
            true => lane.evidence.read(host, self.board.as_deref()),
            false => lane.evidence.glance(host, self.board.as_deref()),
        }
        let limit = self.judge.config.concurrency.unwrap_or(DEFAULT_CONCURRENCY);
        let shared_fault = match &lane.shared_fault {
            Some((last, fault)) if self.number <= *last => Some(fault.clone()),
            _ => (lane.evidence)
                .would_hang(self.issued_ms, self.timeout_ms, now)
                .map(|ms| {
                    let cause = format!(
                        "is not answering: the requests before this one timed out after {} s",
                        ms / 1000.0
                    );
                    Fault::outage(Strain::Timeout, cause)
                }),
        };
        let wait_ms = match shared_fault {
            Some(fault) if lane.transport == host.transport() => {
                return Signal::Stop(self.tries.blame(fault));
            }
            // Each of the user's other functions gets a try, and gets it soon.
            Some(_) if lane.places_taken < limit => 0.0,
            _ if lane.places_taken >= limit || lane.is_full() => return Signal::Wait,
            _ if lane.evidence.is_down(now) => lane.evidence.wait_ms(now),
            _ if may_be_a_queue && lane.evidence.would_outwait(self.timeout_ms, now) => POLL_MS,
            _ => (lane.capacity)
                .wait_ms(now, lane.line.len() > 1)
                .max(lane.evidence.wait_ms(now)),
        };
        if wait_ms > 0.0 {
            return Signal::Sleep(wait_ms.min(POLL_MS));
        }
        lane.line.remove(first);
        lane.places_taken += 1;
        lane.capacity.admitted(now);
        lane.wake_first();
        self.has_place = true;
        Signal::Go
    }

    /// The request goes out now, and its timeout starts.
    pub fn sending(&mut self, timeout_ms: f64) {
        self.set_waiting(false);
        let (host, lane) = (self.judge.host, &mut *self.lane.borrow_mut());
        let sent_ms = host.now_ms();
        self.timeout_ms = timeout_ms;
        self.flight = Flight {
            ticket: self.number,
            sent_ms,
            deadline_ms: sent_ms + timeout_ms,
        };
        lane.capacity.sent(sent_ms);
        lane.evidence.flights.push(self.flight);
        lane.evidence.publish(host, self.board.as_deref());
    }

    /// The judge's model replied, whether or not the reply can be used.
    pub fn answered(&mut self) {
        let (host, lane) = (self.judge.host, &mut *self.lane.borrow_mut());
        let (now, sent_ms) = (host.now_ms(), self.flight.sent_ms);
        let is_full = lane.is_full();
        let since_last_ms = now - lane.evidence.answered_ms;
        lane.capacity
            .answered(now - sent_ms, since_last_ms, self.timeout_ms, is_full);
        lane.evidence.answered(sent_ms, now);
        lane.shared_fault = None;
        lane.resting = 0;
    }

    /// Lets a runner stop the test's clock.
    fn set_waiting(&mut self, is_waiting: bool) {
        if std::mem::replace(&mut self.is_waiting, is_waiting) != is_waiting {
            self.judge.host.in_line(is_waiting);
        }
    }

    /// Gives up its place, among the requests under way or in the line.
    fn leave(&mut self) {
        let lane = &mut *self.lane.borrow_mut();
        if let Ok(at) = lane.position(self.number) {
            lane.line.remove(at);
        }
        if std::mem::take(&mut self.has_place) {
            lane.places_taken -= 1;
            lane.evidence.landed(self.flight.ticket);
            lane.evidence
                .publish(self.judge.host, self.board.as_deref());
        }
        lane.wake_first();
    }
}

impl Drop for Ticket<'_> {
    fn drop(&mut self) {
        self.set_waiting(false);
        self.leave();
    }
}
