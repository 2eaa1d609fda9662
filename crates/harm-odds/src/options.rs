//! The options of solving and sampling.

use std::ops::ControlFlow;

use harm_engine::machine::Shortcuts;

use crate::{
    budget::Budget,
    progress::{Listener, Progress, Watcher, Whole},
};

/// The work limit is given in these, which are billions of the budget's units.
const WORK_UNIT: f64 = 1e9;

const DEFAULT_MEGABYTES: u64 = 2_000;
const DEFAULT_TRIALS: u64 = 100_000;
const DEFAULT_HORIZON: usize = 100;

/// How the GM chooses under best play.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Gm {
    /// Always the first option offered.
    #[default]
    First,
    /// With the player.
    Kind,
    /// Against the player.
    Harsh,
}

/// What the player wants under best play.
#[derive(Clone, Debug)]
pub(crate) struct Goal {
    /// The measure's name, as it was asked for.
    pub measure: String,
    pub extreme: Extreme,
}

/// Which way the player wants a measure's mean to go.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Extreme {
    Least,
    Greatest,
}

/// Whether an answer is exact, or comes from so many trials.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Approach {
    Exact,
    Sampled(u64),
    SampledIfTooLarge(u64),
}

/// Where a trial's rolls get their dice.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Streams {
    /// From one generator, in the order rolled, as in play.
    One,
    /// From a generator for each roll of each line. So two scenarios that differ a little meet the
    /// same luck, though one may roll more dice.
    ForEachRoll,
}

/// Options for [`solve`](crate::solve).
#[derive(Clone, Debug)]
pub struct Solving {
    pub(crate) megabytes: u64,
    /// `None` if it is in proportion to the memory.
    work: Option<f64>,
    pub(crate) listener: Option<Listener>,
    pub(crate) approach: Approach,
    seed: u64,
    pub(crate) horizon: usize,
    pub(crate) fractions: bool,
    pub(crate) goal: Option<Goal>,
    pub(crate) gm: Gm,
    pub(crate) shortcuts: Shortcuts,
}

impl Default for Solving {
    fn default() -> Self {
        Self {
            megabytes: DEFAULT_MEGABYTES,
            work: None,
            approach: Approach::Exact,
            seed: 0,
            listener: None,
            horizon: DEFAULT_HORIZON,
            fractions: false,
            goal: None,
            gm: Gm::First,
            shortcuts: Shortcuts::ALL,
        }
    }
}

impl Solving {
    /// Each unanswered choice takes its first option, within 2,000 MB, a work limit of 16, and a
    /// horizon of 100 rounds.
    pub fn new() -> Self {
        Self::default()
    }

    /// Gives up past this much memory. Unless it is set too, the work limit is 1 for each 125 MB.
    pub fn memory_limit(mut self, megabytes: u64) -> Self {
        self.megabytes = megabytes;
        self
    }

    /// Gives up past this much work, in billions of small steps. Each billion is a second or two of
    /// one core. Work is counted and not timed, so a busy machine changes no outcome.
    pub fn work_limit(mut self, billions: f64) -> Self {
        self.work = Some(billions);
        self
    }

    /// Calls `listen` at the start and then many times a second, from any thread but from one at a
    /// time. If it breaks, solving stops with [`Unsolved::Cancelled`](crate::Unsolved::Cancelled).
    pub fn watch(
        mut self,
        listen: impl Fn(Progress) -> ControlFlow<()> + Send + Sync + 'static,
    ) -> Self {
        self.listener = Some(Listener::new(listen));
        self
    }

    /// Plays so many trials, in place of solving exactly. That cannot find best play.
    pub fn sample(mut self, trials: u64) -> Self {
        self.approach = Approach::Sampled(trials);
        self
    }

    /// Plays so many trials if the exact answer proves too large, unless best play is asked for.
    pub fn or_sample(mut self, trials: u64) -> Self {
        self.approach = Approach::SampledIfTooLarge(trials);
        self
    }

    /// The seed of any trials. It is 0 unless given.
    pub fn seed(mut self, seed: u64) -> Self {
        self.seed = seed;
        self
    }

    pub(crate) fn sampling(&self, trials: u64, streams: Streams) -> Sampling<'static> {
        Sampling {
            trials,
            seed: self.seed,
            horizon: self.horizon,
            progress: None,
            listener: self.listener.clone(),
            streams,
            shortcuts: self.shortcuts,
        }
    }

    /// The work limit, in billions.
    pub(crate) fn billions(&self) -> f64 {
        let in_proportion = self.megabytes as f64 * Budget::WORK_FOR_A_MEGABYTE as f64 / WORK_UNIT;
        self.work.unwrap_or(in_proportion)
    }

    /// All that one call may spend.
    pub(crate) fn budget(&self) -> Budget {
        let work = (self.billions() * WORK_UNIT) as u64;
        let listener = self.listener.clone();
        let watcher = listener.map(|listener| Watcher::new(listener, Whole::Work(work)));
        Budget::new(self.megabytes, work, watcher)
    }

    /// How many rounds of a loop are reported one by one.
    pub fn horizon(mut self, rounds: usize) -> Self {
        self.horizon = rounds;
        self
    }

    /// Also gives each mean as a true fraction.
    #[cfg(feature = "fractions")]
    pub fn fractions(mut self, on: bool) -> Self {
        self.fractions = on;
        self
    }

    /// Makes the player's unanswered choices so that this measure's mean is least.
    pub fn minimize(mut self, measure: impl Into<String>) -> Self {
        self.goal = Some(Goal {
            measure: measure.into(),
            extreme: Extreme::Least,
        });
        self
    }

    /// Makes the player's unanswered choices so that this measure's mean is greatest.
    pub fn maximize(mut self, measure: impl Into<String>) -> Self {
        self.goal = Some(Goal {
            measure: measure.into(),
            extreme: Extreme::Greatest,
        });
        self
    }

    /// How the GM chooses, when there is a measure to minimize or maximize.
    pub fn gm(mut self, gm: Gm) -> Self {
        self.gm = gm;
        self
    }
}

/// Options for [`sample`](crate::sample).
#[derive(Clone)]
pub struct Sampling<'a> {
    pub(crate) trials: u64,
    pub(crate) seed: u64,
    pub(crate) horizon: usize,
    pub(crate) progress: Option<&'a (dyn Fn(u64) + Sync)>,
    pub(crate) listener: Option<Listener>,
    pub(crate) streams: Streams,
    pub(crate) shortcuts: Shortcuts,
}

impl Default for Sampling<'_> {
    fn default() -> Self {
        Self {
            trials: DEFAULT_TRIALS,
            seed: 0,
            horizon: DEFAULT_HORIZON,
            progress: None,
            listener: None,
            streams: Streams::One,
            shortcuts: Shortcuts::ALL,
        }
    }
}

impl<'a> Sampling<'a> {
    /// 100,000 trials from seed 0, with a horizon of 100 rounds.
    pub fn new() -> Self {
        Self::default()
    }

    /// How many times to play the scenario.
    pub fn trials(mut self, trials: u64) -> Self {
        self.trials = trials;
        self
    }

    /// A seed gives the same report on any number of threads.
    pub fn seed(mut self, seed: u64) -> Self {
        self.seed = seed;
        self
    }

    /// How many rounds of a loop are reported one by one.
    pub fn horizon(mut self, rounds: usize) -> Self {
        self.horizon = rounds;
        self
    }

    /// Calls `report` now and then with the number of trials done so far.
    pub fn progress(mut self, report: &'a (dyn Fn(u64) + Sync)) -> Self {
        self.progress = Some(report);
        self
    }

    /// Calls `listen` after each thousand or so trials, from any thread but from one at a time. If it
    /// breaks, sampling stops with [`Unsolved::Cancelled`](crate::Unsolved::Cancelled).
    pub fn watch(
        mut self,
        listen: impl Fn(Progress) -> ControlFlow<()> + Send + Sync + 'static,
    ) -> Self {
        self.listener = Some(Listener::new(listen));
        self
    }
}
