//! Sends a run batch by batch. The caller sends each request, and hands back the reply.
//!
//! One refused batch costs no other. The upload stops early only when nothing more can succeed,
//! so that a dead server does not hold up a large run for one timeout a batch.

use std::ops::Range;

use adjudge_retry::Retries;

use super::reply::{Fault, Kind};
use super::{Dashboard, DashboardReply, DashboardRequest, Level, Notice, Payload};

const MAX_OUTAGES_IN_A_ROW: u32 = 3;

/// The tries at the current batch.
#[derive(Default)]
struct Tries {
    outages: Retries,
    rate_limits: Retries,
    delay_ms: f64,
}

pub struct Upload {
    dashboard: Dashboard,
    payload: Payload,
    batch: Range<usize>,
    batch_size: usize,
    tries: Tries,
    outages: u32,
    sent: usize,
    /// Why items were lost: what stopped the upload, else the first refusal.
    fault: Option<Fault>,
    stopped: bool,
    is_too_old: bool,
}

impl Upload {
    pub fn new(dashboard: &Dashboard, payload: Payload) -> Self {
        let batch_size = dashboard.batch_size();
        Self {
            batch: payload.batch(0, batch_size),
            fault: dashboard.refusal.clone(),
            // A record with no tests is still sent, since it may say why it has none.
            stopped: dashboard.refusal.is_some() || (payload.count() == 0 && !payload.is_record()),
            is_too_old: false,
            dashboard: dashboard.clone(),
            payload,
            batch_size,
            tries: Tries::default(),
            outages: 0,
            sent: 0,
        }
    }

    /// `None` once the upload is over.
    pub fn request(&self) -> Option<DashboardRequest> {
        if self.stopped {
            return None;
        }
        let mut request = self.dashboard.request(&self.payload.path(&self.batch));
        request.headers.extend([
            ("content-type".into(), "application/json".into()),
            ("idempotency-key".into(), self.payload.batch_id(&self.batch)),
        ]);
        request.body = Some(self.payload.body(&self.batch));
        request.delay_ms = self.tries.delay_ms;
        Some(request)
    }

    /// Whether the dashboard is of a release that takes no records. It must then be sent checks.
    pub fn is_too_old(&self) -> bool {
        self.is_too_old
    }

    pub fn has_sent(&self) -> bool {
        self.sent > 0
    }

    pub fn answer(&mut self, reply: &DashboardReply) {
        self.is_too_old = self.payload.is_record() && self.sent == 0 && reply.lacks_the_endpoint();
        let Err(fault) = reply.read(&self.dashboard.key) else {
            self.sent += self.batch.len();
            self.outages = 0;
            return self.move_to(self.batch.end);
        };
        let retries = match fault.kind {
            Kind::Outage => &mut self.tries.outages,
            _ => &mut self.tries.rate_limits,
        };
        let policy = self.dashboard.retry_policy(&fault.kind);
        let wait_ms = policy.and_then(|(policy, asked_ms)| retries.next(policy, asked_ms));
        match wait_ms {
            Some(wait_ms) => self.tries.delay_ms = wait_ms,
            // A proxy in front of the dashboard may take less than the dashboard does.
            None if fault.kind == Kind::TooLarge && self.batch.len() > 1 => {
                self.batch_size = self.batch.len() / 2;
                self.move_to(self.batch.start);
            }
            None => self.lose_batch(fault),
        }
    }

    fn lose_batch(&mut self, fault: Fault) {
        self.outages += u32::from(fault.kind == Kind::Outage);
        let may_go_on = matches!(fault.kind, Kind::Outage | Kind::Invalid | Kind::TooLarge);
        self.stopped = !may_go_on || self.outages == MAX_OUTAGES_IN_A_ROW;
        if fault.kind == Kind::TooLarge {
            self.batch_size = self.dashboard.batch_size();
        }
        if self.stopped || self.fault.is_none() {
            self.fault = Some(fault);
        }
        self.move_to(self.batch.end);
    }

    fn move_to(&mut self, start: usize) {
        self.batch = self.payload.batch(start, self.batch_size);
        self.stopped |= self.batch.is_empty();
        self.tries = Tries::default();
    }

    pub fn notices(&self) -> Vec<Notice> {
        let (url, options) = (&self.dashboard.url, &self.dashboard.options);
        let (count, all) = (self.payload.count(), self.payload.all());
        let result = match &self.fault {
            Some(Fault { kind, cause }) if count > 0 || self.payload.is_record() => {
                let level: Level = match kind {
                    Kind::Quota => options.on_quota_exhausted.unwrap_or_default().into(),
                    _ => options.on_error.unwrap_or_default().into(),
                };
                let lost = count - self.sent;
                let text = format!(
                    "Upload to {url} failed for {lost} of {all}: {cause}. \
                     The run record still has everything."
                );
                Notice::new(level, text)
            }
            _ => Notice::new(Level::Info, format!("{all} sent to {url}")),
        };
        let is_fallback = self.dashboard.is_ours() && !self.payload.is_record();
        let outdated = (is_fallback && self.fault.is_none()).then(|| {
            let text = format!("{url} takes checks only. Upgrade adjudge there to see whole runs.");
            Notice::new(Level::Warning, text)
        });
        let notices = self.payload.notices.iter().cloned();
        notices.chain(outdated).chain([result]).collect()
    }
}
