//! A clock, a server and a board that several hosts share. Time jumps to the next timer.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::future::poll_fn;
use std::pin::pin;
use std::rc::Rc;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::task::{Context, Poll, Wake, Waker};

use crate::host::{Fetched, HttpRequest};

type Server = Box<dyn FnMut(f64, &str) -> (f64, Fetched)>;

pub struct World {
    now_us: Cell<u64>,
    timers: RefCell<BTreeMap<u64, Vec<Waker>>>,
    server: RefCell<Server>,
    /// Each host's post.
    pub board: RefCell<Vec<String>>,
}

#[derive(Default)]
struct Woken(AtomicBool);

impl Wake for Woken {
    fn wake(self: Arc<Self>) {
        self.0.store(true, Ordering::Relaxed);
    }
}

impl World {
    pub fn new(server: Server) -> Rc<Self> {
        Rc::new(Self {
            now_us: Cell::new(0),
            timers: RefCell::default(),
            server: RefCell::new(server),
            board: RefCell::default(),
        })
    }

    pub fn now_ms(&self) -> f64 {
        self.now_us.get() as f64 / 1000.0
    }

    /// Like a real timer, it takes at least a millisecond.
    pub async fn sleep(&self, ms: f64) {
        let due = self.now_us.get() + (ms.max(1.0) * 1000.0) as u64;
        poll_fn(|context| {
            if self.now_us.get() >= due {
                return Poll::Ready(());
            }
            let mut timers = self.timers.borrow_mut();
            timers.entry(due).or_default().push(context.waker().clone());
            Poll::Pending
        })
        .await;
    }

    pub async fn fetch(&self, request: &HttpRequest) -> Fetched {
        let (delay_ms, fetched) = (self.server.borrow_mut())(self.now_ms(), &request.body);
        self.sleep(delay_ms.min(request.timeout_ms)).await;
        match delay_ms <= request.timeout_ms {
            true => fetched,
            false => Fetched::TimedOut,
        }
    }

    pub fn finish<T>(&self, future: impl Future<Output = T>) -> T {
        let (mut future, woken) = (pin!(future), Arc::new(Woken::default()));
        let waker = Waker::from(woken.clone());
        loop {
            if let Poll::Ready(result) = future.as_mut().poll(&mut Context::from_waker(&waker)) {
                return result;
            }
            while !woken.0.swap(false, Ordering::Relaxed) {
                let (due, wakers) = self.timers.borrow_mut().pop_first().expect("a deadlock");
                assert!(due < 1_000_000_000, "a run that never ends");
                self.now_us.set(due);
                wakers.into_iter().for_each(Waker::wake);
            }
        }
    }
}
