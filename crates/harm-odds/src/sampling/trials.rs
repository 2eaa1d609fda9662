//! Deals the numbered trials out to the threads.

use std::{
    ops::Range,
    sync::atomic::{AtomicU64, Ordering::Relaxed},
};

use crate::{
    options::Sampling,
    progress::{Watcher, Whole},
};

/// How many trials a worker takes at a time.
const BATCH: u64 = 1_024;
/// A number that no trial has.
const NO_TRIAL: u64 = u64::MAX;

pub(super) struct Trials<'a> {
    count: u64,

    progress: Option<&'a (dyn Fn(u64) + Sync)>,
    watcher: Option<Watcher>,
    dealt: AtomicU64,
    done: AtomicU64,
    first_out_of_steps: AtomicU64,
}

impl<'a> Trials<'a> {
    pub fn new(options: &Sampling<'a>) -> Self {
        Self {
            count: options.trials,

            progress: options.progress,
            watcher: options
                .listener
                .clone()
                .map(|listener| Watcher::new(listener, Whole::Trials(options.trials))),
            dealt: AtomicU64::new(0),
            done: AtomicU64::new(0),
            first_out_of_steps: AtomicU64::new(NO_TRIAL),
        }
    }

    /// So many trials, as a share of them all.
    pub fn share(&self, trials: u64) -> f64 {
        trials as f64 / self.count as f64
    }

    /// Some trials that nobody has taken yet, if there are any.
    pub fn take_batch(&self) -> Option<Range<u64>> {
        let start = self.dealt.fetch_add(BATCH, Relaxed);
        let end = start.saturating_add(BATCH).min(self.count);
        (start < end && !self.is_cancelled()).then_some(start..end)
    }

    pub fn is_cancelled(&self) -> bool {
        self.watcher.as_ref().is_some_and(Watcher::has_cancelled)
    }

    pub fn finish_batch(&self, batch: Range<u64>) {
        let size = batch.end - batch.start;
        let done = self.done.fetch_add(size, Relaxed) + size;
        if let Some(progress) = self.progress {
            progress(done);
        }
        if let Some(watcher) = &self.watcher {
            watcher.tell(done);
        }
    }

    /// Calls off every later trial, since each might take as long. Earlier ones are still played,
    /// so that the first to run out is the same on any number of threads.
    pub fn note_out_of_steps(&self, trial: u64) {
        self.first_out_of_steps.fetch_min(trial, Relaxed);
    }

    pub fn is_called_off(&self, trial: u64) -> bool {
        trial > self.first_out_of_steps.load(Relaxed)
    }

    pub fn first_out_of_steps(&self) -> Option<u64> {
        match self.first_out_of_steps.load(Relaxed) {
            NO_TRIAL => None,
            trial => Some(trial),
        }
    }
}
