//! Checking a scenario's `expect`, `refused`, `target` and `snapshot` lines.

use harm_engine::{Error, Fact, Playthrough, Problem, Scenario, Step};
use harm_odds::{Report, Solving, Unsolved};
use serde::Serialize;

use crate::{
    SEED, doubts,
    snapshot::{self, Mismatch, Snapshot},
};

/// Options for [`test`].
#[derive(Clone, Debug, Default)]
pub struct Testing<'a> {
    solving: Solving,
    stored: Option<&'a Snapshot>,
}

impl<'a> Testing<'a> {
    /// No stored snapshot, and the solver's usual memory limit.
    pub fn new() -> Self {
        Self::default()
    }

    /// Gives up on exact odds past this much memory, or past work in proportion to it.
    pub fn memory_limit(mut self, megabytes: u64) -> Self {
        self.solving = self.solving.memory_limit(megabytes);
        self
    }

    /// Works out odds with these options, which give the limits and any watcher. A stored snapshot
    /// expects the rest of them to be left as they are.
    pub fn solving(mut self, solving: Solving) -> Self {
        self.solving = solving;
        self
    }

    /// Holds the scenario's `snapshot` line to this snapshot.
    pub fn stored(mut self, snapshot: &'a Snapshot) -> Self {
        self.stored = Some(snapshot);
        self
    }
}

/// What [`test`] found.
#[derive(Clone, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct Verdict {
    /// Each thing that did not hold. Missed targets come before a snapshot.
    pub failures: Vec<TestFailure>,
    /// The snapshot as it now is, if the scenario has a `snapshot` line and could be played.
    /// To accept a change, store this.
    pub snapshot: Option<Snapshot>,
    /// Signs that it may have passed for the wrong reason, such as an answer that was never needed.
    pub warnings: Vec<Problem>,
}

impl Verdict {
    /// Whether everything held.
    pub fn passed(&self) -> bool {
        self.failures.is_empty()
    }
}

/// One reason that a test did not pass. In JSON it has its `kind`, and its error's `problems`.
#[derive(Clone, Debug, Serialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
#[non_exhaustive]
pub enum TestFailure {
    /// An `expect` or a `refused` did not hold, or a line could not be played.
    #[non_exhaustive]
    Play {
        /// What went wrong, and where.
        #[serde(flatten)]
        error: Error,
        /// If a check failed with the test's own dice, the last thing that happened before it.
        steps: Vec<Step>,
    },
    /// The odds that a `target` or a snapshot needs could not be worked out within the limit.
    #[non_exhaustive]
    TooLarge {
        /// What makes it so large.
        #[serde(flatten)]
        error: Error,
    },
    /// One `target` or more was missed.
    #[non_exhaustive]
    Target {
        /// A problem for each.
        #[serde(flatten)]
        error: Error,
    },
    /// The snapshot is not the stored one.
    #[non_exhaustive]
    Snapshot {
        /// A problem at the `snapshot` line.
        #[serde(flatten)]
        error: Error,
        /// How it differs.
        #[serde(flatten)]
        mismatch: Mismatch,
    },
}

impl TestFailure {
    /// What went wrong, and where.
    pub fn error(&self) -> &Error {
        match self {
            Self::Play { error, .. }
            | Self::TooLarge { error }
            | Self::Target { error }
            | Self::Snapshot { error, .. } => error,
        }
    }

    fn untraced(error: Error) -> Self {
        Self::Play {
            error,
            steps: vec![],
        }
    }

    fn of_snapshot(scenario: &Scenario, mismatch: Mismatch) -> Self {
        let message = match mismatch {
            Mismatch::Missing => "there is no snapshot yet",
            Mismatch::Odds { .. } => "the odds differ from those in the snapshot",
            Mismatch::Play => "the play differs from that in the snapshot",
        };
        let help = "if the new snapshot is right, store it";
        Self::Snapshot {
            error: scenario.failed_snapshot(message, help),
            mismatch,
        }
    }
}

/// Checks a scenario as `harm test` does, with the same dice every time.
///
/// One that has a `target`, or a `snapshot` of measures, is solved. That checks each `expect` on
/// every way that play can go, and copes with a loop that may never end. Any other is played once.
pub fn test(scenario: &Scenario, testing: &Testing<'_>) -> Verdict {
    let needs_odds =
        scenario.has_targets() || (scenario.has_snapshot() && snapshot::is_of_odds(scenario));
    let tested = if needs_odds {
        test_by_solving(scenario, &testing.solving)
    } else {
        test_by_playing(scenario)
    };
    let mut verdict = tested.unwrap_or_else(|failure| Verdict {
        failures: vec![failure],
        ..Verdict::default()
    });

    if let Some(snapshot) = &verdict.snapshot
        && let Some(mismatch) = snapshot.mismatch(testing.stored)
    {
        let failure = TestFailure::of_snapshot(scenario, mismatch);
        verdict.failures.push(failure);
    }
    verdict
}

fn test_by_solving(scenario: &Scenario, solving: &Solving) -> Result<Verdict, TestFailure> {
    let report = solve(scenario, solving)?;

    let mut verdict = Verdict {
        warnings: doubts::of_every_way(scenario),
        ..Verdict::default()
    };
    if let Err(error) = report.check_targets(scenario) {
        verdict.failures.push(TestFailure::Target { error });
    }
    if scenario.has_snapshot() {
        verdict.snapshot = Some(Snapshot::of_odds(&report));
    }
    Ok(verdict)
}

fn test_by_playing(scenario: &Scenario) -> Result<Verdict, TestFailure> {
    match Playthrough::untraced(scenario, SEED).error {
        Some(error) if error.is_failed_check() => return Err(traced(scenario, error)),
        Some(error) => return Err(TestFailure::untraced(error)),
        None => {}
    }

    let mut verdict = Verdict {
        warnings: doubts::of_one_play(scenario),
        ..Verdict::default()
    };
    if scenario.has_snapshot() {
        let snapshot = Snapshot::of_play(scenario).map_err(TestFailure::untraced)?;
        verdict.snapshot = Some(snapshot);
    }
    Ok(verdict)
}

fn solve(scenario: &Scenario, solving: &Solving) -> Result<Report, TestFailure> {
    let unsolved = match harm_odds::solve(scenario, solving) {
        Ok(report) => return Ok(report),
        Err(unsolved) => unsolved,
    };

    // A check that fails in one play is told best by that play's steps.
    if let Some(error) = Playthrough::untraced(scenario, SEED).error
        && error.is_failed_check()
    {
        return Err(traced(scenario, error));
    }
    match unsolved {
        Unsolved::TooLarge(error) => Err(TestFailure::TooLarge { error }),
        other => Err(TestFailure::untraced(other.into())),
    }
}

/// A failed check, with the steps from the last character, event or wait before it.
fn traced(scenario: &Scenario, error: Error) -> TestFailure {
    let mut steps = Playthrough::new(scenario, SEED).steps;
    let is_happening = |step: &Step| step.starts_line() && !matches!(step.fact, Fact::Let { .. });
    let last = steps.iter().rposition(is_happening).unwrap_or(0);
    TestFailure::Play {
        error,
        steps: steps.split_off(last),
    }
}
