//! Lets a caller watch long work, and stop it.

use std::{
    fmt,
    ops::ControlFlow,
    sync::{
        Arc, Mutex,
        atomic::{AtomicBool, AtomicUsize, Ordering},
    },
};

/// How far solving has come. Nothing can tell beforehand how much there will be to do.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize)]
#[non_exhaustive]
pub struct Progress {
    /// How many states have been found.
    pub states: usize,
    /// The share of the work limit that is used, from 0 to 1.
    pub work: f64,
}

/// The caller's function, which hears of progress and says whether to go on.
#[derive(Clone)]
pub(crate) struct Listener(pub Arc<dyn Fn(Progress) -> ControlFlow<()> + Send + Sync>);

impl fmt::Debug for Listener {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Listener")
    }
}

// Options could be used across `catch_unwind` before they held a function, and must stay so.
impl std::panic::UnwindSafe for Listener {}
impl std::panic::RefUnwindSafe for Listener {}

/// A listener, for the length of one solving. All its threads share this.
pub(crate) struct Watcher {
    listener: Listener,
    most_work: u64,
    /// The most work that any thread has told of. Whoever is calling the listener holds the lock.
    work_done: Mutex<u64>,
    states: AtomicUsize,
    has_cancelled: AtomicBool,
}

impl Watcher {
    pub fn new(listener: Listener, most_work: u64) -> Self {
        Self {
            listener,
            most_work,
            work_done: Mutex::new(0),
            states: AtomicUsize::new(0),
            has_cancelled: AtomicBool::new(false),
        }
    }

    pub fn note_states(&self, count: usize) {
        self.states.store(count, Ordering::Relaxed);
    }

    /// Calls the listener, unless another thread is doing so, or it has already said to stop.
    pub fn tell(&self, work_done: u64) {
        let Ok(mut most_told) = self.work_done.try_lock() else {
            return;
        };
        if self.has_cancelled() {
            return;
        }
        *most_told = work_done.max(*most_told);
        let progress = Progress {
            states: self.states.load(Ordering::Relaxed),
            work: *most_told as f64 / self.most_work as f64,
        };
        if (self.listener.0)(progress).is_break() {
            self.has_cancelled.store(true, Ordering::Relaxed);
        }
    }

    pub fn has_cancelled(&self) -> bool {
        self.has_cancelled.load(Ordering::Relaxed)
    }
}
