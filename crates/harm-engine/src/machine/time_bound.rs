//! The most time that can pass, on each clock.

use std::collections::BTreeMap;

use harm_dsl::ir::ClockId;

/// More time than any timer holds.
const ENDLESS: i64 = i64::MAX;

/// None passes on a clock that is left out.
#[derive(Clone, Debug, Default)]
pub struct TimeBound(BTreeMap<ClockId, i64>);

impl TimeBound {
    /// `None` if there is no bound.
    #[inline]
    pub fn on(&self, clock: ClockId) -> Option<i64> {
        let most = self.0.get(&clock).copied().unwrap_or(0);
        (most < ENDLESS).then_some(most)
    }

    pub fn is_none(&self) -> bool {
        self.0.is_empty()
    }

    pub(super) fn add_on(&mut self, clock: ClockId, most: Option<i64>) {
        let own = self.0.entry(clock).or_default();
        *own = own.saturating_add(most.unwrap_or(ENDLESS).max(0));
    }

    /// Adds another so many times, or any number of times.
    pub fn add(&mut self, other: &Self, times: Option<i64>) {
        for (clock, most) in &other.0 {
            self.add_on(*clock, Some(most.saturating_mul(times.unwrap_or(ENDLESS))));
        }
    }

    pub(super) fn make_at_least(&mut self, other: &Self) {
        for (clock, most) in &other.0 {
            let own = self.0.entry(*clock).or_default();
            *own = (*own).max(*most);
        }
    }
}
