//! Solves many scenarios that are to be compared, on every core.
//!
//! Most are small, and are best solved side by side. But several large ones at once would each take
//! the whole memory limit. So each is first tried within a small share of the limits. Those that need
//! more are then solved one at a time, and each of them uses every core by itself.

use std::{
    ops::ControlFlow,
    sync::{
        Arc, Mutex,
        atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed},
    },
};

use harm_dsl::{Error, Scenario};

use crate::{
    answer::answer,
    options::{Approach, Solving, Streams},
    progress::{Listener, Progress},
    report::Report,
    threads,
    unsolved::Unsolved,
};

/// A first try has one in this many of the memory and the work.
const SHARES: u64 = 16;
/// A first try that leaves more chance than this unaccounted for may do better with the full limits.
const ROUGH: f64 = 1e-12;

/// What to do when one scenario fails. One that is too large, or is cancelled, always ends it all.
#[derive(Clone, Copy, PartialEq)]
pub enum OnFailure {
    /// The results end with that failure.
    Stop,
    /// The rest are still solved.
    GoOn,
}

type Outcome = Result<Report, Unsolved>;

/// The outcome of each of `count` scenarios, in order, as far as the one that ends it all.
///
/// In a sample, they all meet the same dice. If they are sampled only when too large, then after one
/// that is, the rest are given only a first try.
pub fn solve_many(
    count: usize,
    load: &(dyn Fn(usize) -> Result<Scenario, Error> + Sync),
    options: &Solving,
    on_failure: OnFailure,
) -> Vec<Outcome> {
    let tracker = Arc::new(Tracker::new(count, options.listener.clone()));
    let listening = tracker.clone();
    let batch = Batch {
        count,
        load,
        options: options
            .clone()
            .watch(move |progress| listening.tell(progress)),
        on_failure,
        tracker,
    };
    let first_tries = batch.side_by_side();
    batch.one_at_a_time(first_tries)
}

struct Batch<'a> {
    count: usize,
    load: &'a (dyn Fn(usize) -> Result<Scenario, Error> + Sync),
    options: Solving,
    on_failure: OnFailure,
    tracker: Arc<Tracker>,
}

impl Batch<'_> {
    fn solve(&self, position: usize, options: &Solving) -> Outcome {
        let scenario = (self.load)(position).map_err(Unsolved::Failed)?;
        answer(
            &scenario,
            options,
            Streams::ForEachRoll,
            &mut options.budget(),
        )
    }

    fn within_a_share(&self) -> Solving {
        let options = self.options.clone();
        let (megabytes, billions) = (
            options.megabytes.div_ceil(SHARES),
            options.billions() / SHARES as f64,
        );
        options.memory_limit(megabytes).work_limit(billions)
    }

    fn ends_it_all(&self, outcome: &Outcome) -> bool {
        match outcome {
            Ok(_) => false,
            Err(Unsolved::Failed(_)) => self.on_failure == OnFailure::Stop,
            Err(Unsolved::TooLarge(_) | Unsolved::Cancelled(_)) => true,
        }
    }

    /// The reports that a first try gives. Once one proves large, no more are begun, since most of the
    /// rest will too.
    fn side_by_side(&self) -> Vec<Option<Report>> {
        let mut reports = vec![None; self.count];
        if threads::count() == 1 {
            return reports;
        }
        let mut options = self.within_a_share();
        if let Approach::SampledIfTooLarge(_) = options.approach {
            options.approach = Approach::Exact;
        }

        let next = AtomicUsize::new(0);
        let is_called_off = AtomicBool::new(false);
        let mut workers: Vec<Vec<(usize, Report)>> = vec![vec![]; threads::count()];
        threads::each(&mut workers, |_, found| {
            while !is_called_off.load(Relaxed)
                && let position = next.fetch_add(1, Relaxed)
                && position < self.count
            {
                match self.solve(position, &options) {
                    Ok(report) if report.remainder.is_none_or(|chance| chance <= ROUGH) => {
                        found.push((position, report));
                        self.tracker.finish_one();
                    }
                    outcome => _ = is_called_off.fetch_or(self.ends_it_all(&outcome), Relaxed),
                }
            }
        });
        for (position, report) in workers.into_iter().flatten() {
            reports[position] = Some(report);
        }
        reports
    }

    fn one_at_a_time(&self, first_tries: Vec<Option<Report>>) -> Vec<Outcome> {
        let mut options = self.options.clone();
        let mut outcomes = vec![];
        for (position, first_try) in first_tries.into_iter().enumerate() {
            let outcome = first_try.map(Ok).unwrap_or_else(|| {
                let outcome = self.solve(position, &options);
                self.tracker.finish_one();
                outcome
            });
            if outcome
                .as_ref()
                .is_ok_and(|report| report.too_large.is_some())
            {
                options = self.within_a_share();
            }
            let is_last = self.ends_it_all(&outcome);
            outcomes.push(outcome);
            if is_last {
                break;
            }
        }
        outcomes
    }
}

/// Passes on the progress of each scenario, with how many are done.
struct Tracker {
    count: usize,
    done: AtomicUsize,
    /// Whoever is calling it holds the lock.
    listener: Mutex<Option<Listener>>,
    has_cancelled: AtomicBool,
}

impl Tracker {
    fn new(count: usize, listener: Option<Listener>) -> Self {
        Self {
            count,
            done: AtomicUsize::new(0),
            listener: Mutex::new(listener),
            has_cancelled: AtomicBool::new(false),
        }
    }

    fn finish_one(&self) {
        self.done.fetch_add(1, Relaxed);
    }

    fn tell(&self, progress: Progress) -> ControlFlow<()> {
        if let Ok(listener) = self.listener.try_lock()
            && let Some(listener) = &*listener
            && !self.has_cancelled.load(Relaxed)
        {
            let progress = Progress {
                points: self.count,
                points_done: self.done.load(Relaxed),
                ..progress
            };
            self.has_cancelled
                .store(listener.tell(progress).is_break(), Relaxed);
        }
        if self.has_cancelled.load(Relaxed) {
            return ControlFlow::Break(());
        }
        ControlFlow::Continue(())
    }
}
