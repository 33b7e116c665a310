//! What one assessment has relied on, which decides whether it may be stored, and under what name.

use std::cell::{Cell, RefCell};
use std::future::poll_fn;
use std::task::Poll;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Gate {
    #[default]
    Open,
    Shut,
    Reached,
}

#[derive(Default)]
pub struct Reliance {
    gate: Cell<Gate>,
    /// The threshold or `.not`.
    pub cutoff: Cell<bool>,
    /// The user's `embeddingModel`.
    pub named_model: Cell<bool>,
    /// The offline models that answered, in order.
    pub models: RefCell<Vec<String>>,
    /// Whether a model gave no answer. A check may go on without it.
    pub has_failure: Cell<bool>,
}

impl Reliance {
    /// Runs `work` until it first needs a model, where it waits to be polled again or dropped.
    /// Gives its result if it never does.
    pub async fn until_model<T>(&self, work: &mut (impl Future<Output = T> + Unpin)) -> Option<T> {
        self.gate.set(Gate::Shut);
        let result = poll_fn(
            |context| match std::pin::Pin::new(&mut *work).poll(context) {
                Poll::Pending if self.gate.get() == Gate::Reached => Poll::Ready(None),
                polled => polled.map(Some),
            },
        );
        let result = result.await;
        self.gate.set(Gate::Open);
        result
    }

    /// Await it before each use of a model.
    pub async fn pass_gate(&self) {
        poll_fn(|context| {
            if self.gate.get() == Gate::Open {
                return Poll::Ready(());
            }
            self.gate.set(Gate::Reached);
            // A check's own stream polls only those of its futures that have been woken.
            context.waker().wake_by_ref();
            Poll::Pending
        })
        .await;
    }
}
