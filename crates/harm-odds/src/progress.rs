//! Lets a caller watch long work, and stop it.

use std::{
    fmt,
    ops::ControlFlow,
    sync::{
        Arc, Mutex,
        atomic::{AtomicBool, AtomicUsize, Ordering},
    },
};

/// How far solving or sampling has come.
#[derive(Clone, Copy, Debug, Default, PartialEq, serde::Serialize)]
#[non_exhaustive]
pub struct Progress {
    /// How many states solving has found.
    pub states: usize,
    /// How many trials sampling has played.
    pub trials: u64,
    /// From 0 to 1, the share of the trials that are done, or of the work limit that is used.
    /// Nothing can tell beforehand how much of that limit an answer will need.
    pub spent: f64,
    /// How many scenarios a sweep or the like compares, or else 0. The rest is then about one of them.
    #[serde(skip_serializing_if = "is_zero")]
    pub points: usize,
    /// How many of those are done.
    #[serde(skip_serializing_if = "is_zero")]
    pub points_done: usize,
}

fn is_zero(count: &usize) -> bool {
    *count == 0
}

/// The caller's function, which hears of progress and says whether to go on.
#[derive(Clone)]
pub(crate) struct Listener(Arc<dyn Fn(Progress) -> ControlFlow<()> + Send + Sync>);

impl Listener {
    pub fn new(listen: impl Fn(Progress) -> ControlFlow<()> + Send + Sync + 'static) -> Self {
        Self(Arc::new(listen))
    }

    pub fn tell(&self, progress: Progress) -> ControlFlow<()> {
        (self.0)(progress)
    }
}

impl fmt::Debug for Listener {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Listener")
    }
}

// Options could be used across `catch_unwind` before they held a function, and must stay so.
impl std::panic::UnwindSafe for Listener {}
impl std::panic::RefUnwindSafe for Listener {}

/// How much there may be to do.
#[derive(Clone, Copy)]
pub(crate) enum Whole {
    Work(u64),
    Trials(u64),
}

/// A listener, for the length of one call. All its threads share this.
pub(crate) struct Watcher {
    listener: Listener,
    whole: Whole,
    /// The most that any thread has told of. Whoever is calling the listener holds the lock.
    done: Mutex<u64>,
    states: AtomicUsize,
    has_cancelled: AtomicBool,
}

impl Watcher {
    pub fn new(listener: Listener, whole: Whole) -> Self {
        Self {
            listener,
            whole,
            done: Mutex::new(0),
            states: AtomicUsize::new(0),
            has_cancelled: AtomicBool::new(false),
        }
    }

    pub fn note_states(&self, count: usize) {
        self.states.store(count, Ordering::Relaxed);
    }

    /// Calls the listener, unless another thread is doing so, or it has already said to stop.
    pub fn tell(&self, done: u64) {
        let Ok(mut most_told) = self.done.try_lock() else {
            return;
        };
        if self.has_cancelled() {
            return;
        }
        *most_told = done.max(*most_told);
        let (trials, whole) = match self.whole {
            Whole::Work(limit) => (0, limit),
            Whole::Trials(count) => (*most_told, count),
        };
        let progress = Progress {
            states: self.states.load(Ordering::Relaxed),
            trials,
            spent: *most_told as f64 / whole as f64,
            ..Progress::default()
        };
        if self.listener.tell(progress).is_break() {
            self.has_cancelled.store(true, Ordering::Relaxed);
        }
    }

    pub fn has_cancelled(&self) -> bool {
        self.has_cancelled.load(Ordering::Relaxed)
    }
}
