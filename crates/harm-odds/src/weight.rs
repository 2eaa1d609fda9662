//! Chances, as floating-point numbers or as true fractions.

pub(crate) trait Weight: Clone + Send + Sync {
    const IS_EXACT: bool;

    fn whole(number: i64) -> Self;
    fn add(&mut self, other: &Self);
    fn times(&self, other: &Self) -> Self;
    fn over(&self, other: &Self) -> Self;
    fn is_zero(&self) -> bool;
    fn float(&self) -> f64;
    /// A true fraction takes it as 0, so this is only for figures that are never given as fractions.
    fn from_float(chance: f64) -> Self;
    /// The work of one sum or product with it, where a float's is 1.
    fn cost(&self) -> u64;

    fn zero() -> Self {
        Self::whole(0)
    }

    fn one_in(count: i64) -> Self {
        Self::whole(1).over(&Self::whole(count))
    }
}

impl Weight for f64 {
    const IS_EXACT: bool = false;

    fn whole(number: i64) -> Self {
        number as f64
    }

    fn add(&mut self, other: &Self) {
        *self += other;
    }

    fn times(&self, other: &Self) -> Self {
        self * other
    }

    fn over(&self, other: &Self) -> Self {
        self / other
    }

    fn is_zero(&self) -> bool {
        *self == 0.0
    }

    fn float(&self) -> f64 {
        *self
    }

    fn from_float(chance: f64) -> Self {
        chance
    }

    fn cost(&self) -> u64 {
        1
    }
}

#[cfg(feature = "fractions")]
impl Weight for dashu_ratio::RBig {
    const IS_EXACT: bool = true;

    fn whole(number: i64) -> Self {
        number.into()
    }

    fn add(&mut self, other: &Self) {
        *self += other;
    }

    fn times(&self, other: &Self) -> Self {
        self * other
    }

    fn over(&self, other: &Self) -> Self {
        self / other
    }

    fn is_zero(&self) -> bool {
        Self::is_zero(self)
    }

    fn float(&self) -> f64 {
        self.to_f64().value()
    }

    fn from_float(_: f64) -> Self {
        Self::ZERO
    }

    fn cost(&self) -> u64 {
        // Putting a fraction in its lowest terms takes time in the square of its length.
        let words = self.denominator().as_words().len() as u64;
        60 + 150 * words + 4 * words * words
    }
}

/// Work and memory that may still be spent. A unit of work is about a nanosecond or two.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Budget {
    pub work: i64,
    pub bytes: usize,
}

/// The budget has run out.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Spent;

impl Budget {
    /// At the default 2,000 MB, this much work stops well within a minute.
    const WORK_FOR_A_MEGABYTE: u64 = 8_000_000;

    pub fn of(megabytes: u64) -> Self {
        let work =
            i64::try_from(megabytes.saturating_mul(Self::WORK_FOR_A_MEGABYTE)).unwrap_or(i64::MAX);
        Self {
            work,
            bytes: usize::try_from(megabytes.saturating_mul(1_000_000)).unwrap_or(usize::MAX),
        }
    }

    #[inline]
    pub fn spend(&mut self, work: u64) -> Result<(), Spent> {
        self.work = self.work.saturating_sub_unsigned(work);
        if self.work < 0 { Err(Spent) } else { Ok(()) }
    }

    pub fn affords(mut self, work: u64) -> Result<(), Spent> {
        self.spend(work)
    }

    /// What is left while this much memory is in use.
    pub fn less(self, bytes: usize) -> Result<Self, Spent> {
        Ok(Self {
            bytes: self.bytes.checked_sub(bytes).ok_or(Spent)?,
            ..self
        })
    }

    /// Does some work while this much memory is in use.
    pub fn beside<T>(
        &mut self,
        bytes: usize,
        work: impl FnOnce(&mut Self) -> Result<T, Spent>,
    ) -> Result<T, Spent> {
        let mut left = self.less(bytes)?;
        let done = work(&mut left);
        self.work = left.work;
        done
    }

    pub fn holds(&self, bytes: usize) -> Result<(), Spent> {
        if bytes > self.bytes {
            Err(Spent)
        } else {
            Ok(())
        }
    }
}

/// Grows a vector by an eighth at a time. Doubling could take it far past the limit in one step.
#[inline]
pub(crate) fn make_room<T>(vector: &mut Vec<T>, more: usize) {
    if vector.capacity() - vector.len() < more {
        vector.reserve_exact(more + vector.len() / 8 + 64);
    }
}
