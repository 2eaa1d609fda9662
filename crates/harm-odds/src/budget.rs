//! The limits on work and memory, which turn a problem that is too large into an error.
//!
//! Both are estimated by the code that uses them, and neither is read from the system. So a
//! scenario that is too large is too large on every run.

use std::sync::Arc;

use crate::progress::Watcher;

const BYTES_IN_A_MEGABYTE: u64 = 1_000_000;
/// The watcher hears each time that this much more work is done, some fifty times a second.
const WORK_BETWEEN_REPORTS: u64 = 10_000_000;

/// The work that has been done and may be done, and the memory that may still be taken. A unit of
/// work is about a nanosecond.
#[derive(Clone)]
pub(crate) struct Budget {
    pub bytes: usize,
    work_done: u64,
    most_work: u64,
    /// Past this much work, either the limit is met or the watcher is due to hear.
    next_check: u64,
    watcher: Option<Arc<Watcher>>,
}

/// Why no more may be done.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Spent {
    Memory,
    Work,
    Cancelled,
}

impl Budget {
    pub const WORK_FOR_A_MEGABYTE: u64 = 8_000_000;

    pub fn new(megabytes: u64, most_work: u64, watcher: Option<Watcher>) -> Self {
        let bytes = megabytes.saturating_mul(BYTES_IN_A_MEGABYTE);
        Self {
            bytes: usize::try_from(bytes).unwrap_or(usize::MAX),
            work_done: 0,
            most_work,
            next_check: 0,
            watcher: watcher.map(Arc::new),
        }
    }

    /// This much memory, and work in proportion to it.
    pub fn of(megabytes: u64) -> Self {
        let work = megabytes.saturating_mul(Self::WORK_FOR_A_MEGABYTE);
        Self::new(megabytes, work, None)
    }

    pub fn work_left(&self) -> u64 {
        self.most_work.saturating_sub(self.work_done)
    }

    /// The work that has been done since this was copied from `original`.
    pub fn work_since(&self, original: &Self) -> u64 {
        self.work_done - original.work_done
    }

    #[inline]
    pub fn spend(&mut self, work: u64) -> Result<(), Spent> {
        self.work_done = self.work_done.saturating_add(work);
        if self.work_done > self.next_check {
            return self.check();
        }
        Ok(())
    }

    #[cold]
    fn check(&mut self) -> Result<(), Spent> {
        if self.work_done > self.most_work {
            return Err(Spent::Work);
        }
        if let Some(watcher) = &self.watcher {
            watcher.tell(self.work_done);
        }
        if self.is_cancelled() {
            return Err(Spent::Cancelled);
        }
        let next_report = self.work_done.saturating_add(WORK_BETWEEN_REPORTS);
        self.next_check = next_report.min(self.most_work);
        Ok(())
    }

    pub fn is_cancelled(&self) -> bool {
        self.watcher.as_deref().is_some_and(Watcher::has_cancelled)
    }

    /// Lets the watcher know how many states there are so far.
    pub fn note_states(&self, count: usize) {
        if let Some(watcher) = &self.watcher {
            watcher.note_states(count);
        }
    }

    /// Checks that this much work is left, and spends none of it.
    pub fn affords(&self, work: u64) -> Result<(), Spent> {
        if work > self.work_left() {
            return Err(Spent::Work);
        }
        Ok(())
    }

    /// Checks that this much memory is left, and takes none of it.
    #[inline]
    pub fn holds(&self, bytes: usize) -> Result<(), Spent> {
        if bytes > self.bytes {
            return Err(Spent::Memory);
        }
        Ok(())
    }

    /// Takes this much memory for good.
    #[inline]
    pub fn take(&mut self, bytes: usize) -> Result<(), Spent> {
        self.holds(bytes)?;
        self.bytes -= bytes;
        Ok(())
    }

    /// What is left while this much memory is in use.
    pub fn less(&self, bytes: usize) -> Result<Self, Spent> {
        let mut left = self.clone();
        left.take(bytes)?;
        Ok(left)
    }

    /// Does a task while this much memory is in use. The work that it does stays spent.
    pub fn beside<T>(
        &mut self,
        bytes: usize,
        task: impl FnOnce(&mut Self) -> Result<T, Spent>,
    ) -> Result<T, Spent> {
        let bytes_before = self.bytes;
        self.take(bytes)?;
        let outcome = task(self);
        self.bytes = bytes_before;
        outcome
    }

    /// Lends a task no more than `work` of what is left. Its work stays spent, and the memory that
    /// it takes is given back.
    pub fn lend<T>(&mut self, work: u64, task: impl FnOnce(&mut Self) -> T) -> T {
        let mut share = self.clone();
        share.most_work = self.work_done.saturating_add(work.min(self.work_left()));
        share.next_check = 0;
        let outcome = task(&mut share);
        self.work_done = share.work_done;
        outcome
    }
}

/// Grows a vector by an eighth at a time. Doubling could take it far past the limit in one step.
#[inline]
pub(crate) fn make_room<T>(vector: &mut Vec<T>, more: usize) {
    const LEAST_SPARE: usize = 64;
    if vector.capacity() - vector.len() < more {
        vector.reserve_exact(more + vector.len() / 8 + LEAST_SPARE);
    }
}
