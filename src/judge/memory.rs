//! What a worker remembers from one assertion to the next.

use std::cell::RefCell;
use std::rc::Rc;

use super::hosted::budget::Ledger;
use super::hosted::dialect::Dialect;
use super::hosted::schedule::Lane;
use super::hosted::schedule::rate_limit::Limiter;

#[derive(Default)]
pub struct Memory {
    pub(super) limiter: Limiter,
    pub(super) ledger: Ledger,
    kinds: RefCell<Vec<&'static str>>,
    dialects: RefCell<Vec<(String, Dialect)>>,
    lanes: RefCell<Vec<(String, Rc<RefCell<Lane>>)>>,
    warnings: RefCell<Vec<String>>,
}

impl Memory {
    /// True the first time that it is given `warning`.
    pub(super) fn is_news(&self, warning: &str) -> bool {
        let mut warnings = self.warnings.borrow_mut();
        let is_news = !warnings.iter().any(|seen| seen == warning);
        if is_news {
            warnings.push(warning.to_owned());
        }
        is_news
    }

    /// An observation's kind, read from a file. There are few, and each is kept once.
    pub(super) fn intern(&self, kind: &str) -> &'static str {
        let mut kinds = self.kinds.borrow_mut();
        kinds
            .iter()
            .copied()
            .find(|known| *known == kind)
            .unwrap_or_else(|| {
                let kept = &*kind.to_owned().leak();
                kinds.push(kept);
                kept
            })
    }

    pub(super) fn lane(&self, endpoint: &str) -> Rc<RefCell<Lane>> {
        let mut lanes = self.lanes.borrow_mut();
        if let Some((_, lane)) = lanes.iter().find(|(key, _)| key == endpoint) {
            return lane.clone();
        }
        let lane = Rc::<RefCell<Lane>>::default();
        lanes.push((endpoint.to_owned(), lane.clone()));
        lane
    }

    pub(super) fn dialect(&self, endpoint: &str) -> Option<Dialect> {
        let dialects = self.dialects.borrow();
        dialects
            .iter()
            .find(|(key, _)| key == endpoint)
            .map(|&(_, dialect)| dialect)
    }

    pub(super) fn keep_dialect(&self, endpoint: String, dialect: Dialect) {
        let mut dialects = self.dialects.borrow_mut();
        dialects.retain(|(key, _)| *key != endpoint);
        dialects.push((endpoint, dialect));
    }
}
