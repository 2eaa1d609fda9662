//! The limits on work and memory, which turn a problem that is too large into an error.
//!
//! Both are estimated by the code that uses them, and neither is read from the system. So a
//! scenario that is too large is too large on every run.

/// Work and memory that may still be spent.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Budget {
    /// A unit is about a nanosecond or two.
    pub work: i64,
    pub bytes: usize,
}

/// The budget has run out.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Spent;

impl Budget {
    /// At the default 2,000 MB, this much work stops well within a minute.
    const WORK_FOR_A_MEGABYTE: u64 = 8_000_000;
    const BYTES_IN_A_MEGABYTE: u64 = 1_000_000;

    /// This much memory, and work in proportion to it.
    pub fn of(megabytes: u64) -> Self {
        let work = megabytes.saturating_mul(Self::WORK_FOR_A_MEGABYTE);
        let bytes = megabytes.saturating_mul(Self::BYTES_IN_A_MEGABYTE);
        Self {
            work: i64::try_from(work).unwrap_or(i64::MAX),
            bytes: usize::try_from(bytes).unwrap_or(usize::MAX),
        }
    }

    #[inline]
    pub fn spend(&mut self, work: u64) -> Result<(), Spent> {
        self.work = self.work.saturating_sub_unsigned(work);
        if self.work < 0 { Err(Spent) } else { Ok(()) }
    }

    /// Checks that this much work is left, and spends none of it.
    pub fn affords(mut self, work: u64) -> Result<(), Spent> {
        self.spend(work)
    }

    /// Checks that this much memory is left, and takes none of it.
    pub fn holds(&self, bytes: usize) -> Result<(), Spent> {
        if bytes > self.bytes {
            Err(Spent)
        } else {
            Ok(())
        }
    }

    /// What is left while this much memory is in use.
    pub fn less(self, bytes: usize) -> Result<Self, Spent> {
        let bytes = self.bytes.checked_sub(bytes).ok_or(Spent)?;
        Ok(Self { bytes, ..self })
    }

    /// Does a task while this much memory is in use. The work that it does stays spent.
    pub fn beside<T>(
        &mut self,
        bytes: usize,
        task: impl FnOnce(&mut Self) -> Result<T, Spent>,
    ) -> Result<T, Spent> {
        let mut left = self.less(bytes)?;
        let outcome = task(&mut left);
        self.work = left.work;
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
