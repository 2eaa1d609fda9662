//! A host's function that hears how a long call is going, and may cancel it.

use std::{
    ops::ControlFlow,
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering::Relaxed},
    },
};

use harm_odds::Progress;
use serde_json::json;

type Listen = dyn Fn(&str) -> ControlFlow<()> + Send + Sync;

/// One call may solve many times. Once it is cancelled, each of those stops at once.
#[derive(Clone)]
pub(crate) struct Watch {
    listen: Arc<Listen>,
    is_cancelled: Arc<AtomicBool>,
}

impl Watch {
    pub fn new(listen: impl Fn(&str) -> ControlFlow<()> + Send + Sync + 'static) -> Self {
        Self {
            listen: Arc::new(listen),
            is_cancelled: Arc::default(),
        }
    }

    pub fn tell(&self, progress: Progress) -> ControlFlow<()> {
        if self.is_cancelled() || (self.listen)(&json!(progress).to_string()).is_break() {
            self.is_cancelled.store(true, Relaxed);
            return ControlFlow::Break(());
        }
        ControlFlow::Continue(())
    }

    pub fn is_cancelled(&self) -> bool {
        self.is_cancelled.load(Relaxed)
    }
}
