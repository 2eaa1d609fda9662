//! Chances, as floating-point numbers or as true fractions.

/// A number that the solver can work in.
///
/// There is no subtraction. Sums, products and quotients of chances keep all their digits, and the
/// difference of two that are nearly equal would not.
pub(crate) trait Weight: Clone + PartialEq + Send + Sync {
    /// Whether its arithmetic never rounds.
    const IS_EXACT: bool;

    fn whole(number: i64) -> Self;
    fn add(&mut self, other: &Self);
    fn times(&self, other: &Self) -> Self;
    fn over(&self, other: &Self) -> Self;
    fn is_zero(&self) -> bool;
    fn float(&self) -> f64;

    /// A true fraction takes it as 0, so this is only for figures that are never fractions.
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
        const AT_LEAST: u64 = 60;
        const FOR_A_WORD: u64 = 150;
        // Putting a fraction in its lowest terms takes time in the square of its length.
        const FOR_A_PAIR_OF_WORDS: u64 = 4;

        let words = self.denominator().as_words().len() as u64;
        AT_LEAST + FOR_A_WORD * words + FOR_A_PAIR_OF_WORDS * words * words
    }
}
