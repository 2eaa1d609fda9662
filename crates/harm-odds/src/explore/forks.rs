//! A tally of the rolls that exploring has had to follow result by result, for when it must say what
//! made a problem too large.

use std::cmp::Reverse;

use rustc_hash::FxHashMap;

/// A roll with fewer results than this is not to blame.
const FEWEST_RESULTS: usize = 10;

#[derive(Default)]
pub(crate) struct Forks {
    by_op: FxHashMap<usize, Fork>,
    /// The op of a roll whose results could not even be counted.
    pub too_wide: Option<usize>,
}

#[derive(Clone, Copy, Default)]
pub(crate) struct Fork {
    /// How many ways have been followed from it in all.
    pub ways: u64,
    pub most_results: usize,
}

impl Forks {
    #[inline]
    pub(super) fn note(&mut self, at: usize, results: usize) {
        if results >= FEWEST_RESULTS {
            self.add(
                at,
                Fork {
                    ways: results as u64,
                    most_results: results,
                },
            );
        }
    }

    fn add(&mut self, at: usize, more: Fork) {
        let fork = self.by_op.entry(at).or_default();
        fork.ways += more.ways;
        fork.most_results = fork.most_results.max(more.most_results);
    }

    /// Moves all of another's tally into this one.
    pub(super) fn take_from(&mut self, other: &mut Self) {
        for (at, fork) in other.by_op.drain() {
            self.add(at, fork);
        }
    }

    /// Each with its op.
    pub fn busiest_first(&self) -> Vec<(usize, Fork)> {
        let mut forks: Vec<_> = self.by_op.iter().map(|(at, fork)| (*at, *fork)).collect();
        forks.sort_by_key(|(at, fork)| (Reverse(fork.ways), *at));
        forks
    }
}
