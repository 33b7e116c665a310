//! Holds a whole run, across its workers, to `maxCostUsd`.
//!
//! Workers share an append-only ledger. A request first books the most that it could cost, and
//! starts only while the spending and all earlier bookings are under the limit. So however many
//! run at once, the limit is passed by one request at most.

use std::cell::{Cell, RefCell};

use super::reply::number;
use crate::host::Host;
use crate::judge::Judge;
use adjudge_verdict::{Code, Error, Result};

const POLL_MS: f64 = 50.0;
/// Added to the request's timeout. After that, a booking's worker is taken to have died.
const GRACE_MS: f64 = 5000.0;

struct Booking {
    id: String,
    usd: f64,
    expires_ms: f64,
}

/// This worker's view of the ledger. Its lines are `book ID USD EXPIRY` and `paid ID USD`.
#[derive(Default)]
pub struct Ledger {
    spent_usd: Cell<f64>,
    open: RefCell<Vec<Booking>>,
}

impl Ledger {
    /// Appends `line`, which may be empty, and catches up with the other workers.
    fn sync(&self, host: &dyn Host, line: &str) -> Result<()> {
        let news = host.share_ledger(line).map_err(|cause| {
            Error::new(
                Code::OverBudget,
                format!("`maxCostUsd` cannot be kept without its ledger file: {cause}"),
            )
        })?;
        let mut open = self.open.borrow_mut();
        for line in news.lines() {
            let amount = |text| number(text).unwrap_or(0.0);
            match line.split(' ').collect::<Vec<_>>()[..] {
                ["book", id, usd, expiry] => open.push(Booking {
                    id: id.to_owned(),
                    usd: amount(usd),
                    expires_ms: amount(expiry),
                }),
                ["paid", id, usd] => {
                    open.retain(|booking| booking.id != id);
                    self.spent_usd.set(self.spent_usd.get() + amount(usd));
                }
                _ => {}
            }
        }
        open.retain(|booking| booking.expires_ms > host.now_ms());
        Ok(())
    }

    /// What is spent, and what was booked before `id`.
    fn committed_before(&self, id: &str) -> f64 {
        let open = self.open.borrow();
        let earlier = open.iter().take_while(|booking| booking.id != id);
        self.spent_usd.get() + earlier.map(|booking| booking.usd).sum::<f64>()
    }
}

/// Leave to send one request.
pub struct Permit(String);

impl Permit {
    /// Waits while requests under way might use up the limit, and fails once it is used up.
    pub async fn obtain(
        judge: &Judge<'_>,
        limit_usd: f64,
        at_most_usd: f64,
        timeout_ms: f64,
    ) -> Result<Self> {
        let host = judge.host;
        let (ledger, id) = (&judge.memory.ledger, host.unique_id());
        loop {
            judge.check_cancelled()?;
            ledger.sync(host, "")?;
            let spent = ledger.spent_usd.get();
            if spent >= limit_usd {
                let message = format!(
                    "This run has spent ${spent:.4} on judges, and `maxCostUsd` is ${limit_usd}. \
                     Raise it, or run fewer tests."
                );
                return Err(Error::new(Code::OverBudget, message));
            }
            if ledger.committed_before(&id) < limit_usd {
                let expiry = host.now_ms() + timeout_ms + GRACE_MS;
                ledger.sync(host, &format!("book {id} {at_most_usd} {expiry}\n"))?;
                // Another worker may have booked between the look and the booking.
                if ledger.committed_before(&id) < limit_usd {
                    return Ok(Self(id));
                }
                Self(id.clone()).pay(judge, 0.0)?;
            }
            host.sleep(POLL_MS).await;
        }
    }

    pub fn pay(self, judge: &Judge<'_>, usd: f64) -> Result<()> {
        judge
            .memory
            .ledger
            .sync(judge.host, &format!("paid {} {usd}\n", self.0))
    }
}
