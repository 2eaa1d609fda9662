//! What a scenario comes to, in a form that can be stored and compared later.
//!
//! The form is kept for good: stored snapshots must go on passing.

mod odds;
mod play;

use std::fmt;

use harm_engine::{Error, Playthrough, Scenario, Source};
use harm_odds::{Report, Solving, Unsolved};
use serde::{Serialize, Serializer};

use crate::{
    SEED,
    figures::{self, Change, Figure},
};

const HEADING: &str = "harm snapshot, format ";
const FORMAT: u32 = 1;

/// A scenario's odds, or if it measures nothing, the dice, answers and changes of one play.
///
/// `Display` gives the text of a `.snapshot` file, and in JSON it is that text.
#[derive(Clone, Debug, PartialEq)]
pub struct Snapshot {
    body: String,
    /// What the body says, if it is a snapshot of odds.
    figures: Option<Vec<Figure>>,
}

impl Snapshot {
    /// Solves or plays a scenario, which needs no `snapshot` line. To agree with
    /// [`test`](crate::test()), set nothing in `solving` but its memory limit.
    pub fn take(scenario: &Scenario, solving: &Solving) -> Result<Self, Unsolved> {
        if is_of_odds(scenario) {
            Ok(Self::of_odds(&harm_odds::solve(scenario, solving)?))
        } else {
            Self::of_play(scenario).map_err(Unsolved::Failed)
        }
    }

    /// Reads a stored snapshot, however an editor or git has ended its lines.
    pub fn read(source: &Source) -> Result<Self, SnapshotError> {
        let lines = source.text().lines().map(str::trim_end);
        let mut lines = lines.filter(|line| !line.is_empty());
        match lines.next().and_then(format_of) {
            Some(FORMAT) => {}
            Some(format) if format > FORMAT => return Err(SnapshotError::NewerFormat(format)),
            _ => return Err(SnapshotError::NoHeading),
        }

        let body: String = lines.flat_map(|line| [line, "\n"]).collect();
        let figures = odds::read(&body);
        Ok(Self { body, figures })
    }

    /// Its lines, less the heading.
    pub fn body(&self) -> &str {
        &self.body
    }

    pub(crate) fn of_odds(report: &Report) -> Self {
        Self {
            body: report.snapshot(),
            figures: Some(figures::stored(report)),
        }
    }

    pub(crate) fn of_play(scenario: &Scenario) -> Result<Self, Error> {
        let played = Playthrough::new(scenario, SEED);
        if let Some(error) = played.error {
            return Err(error);
        }
        Ok(Self {
            body: play::write(&played.steps),
            figures: None,
        })
    }

    /// How this snapshot departs from the stored one, if it does.
    pub(crate) fn mismatch(&self, stored: Option<&Self>) -> Option<Mismatch> {
        let Some(stored) = stored else {
            return Some(Mismatch::Missing);
        };
        let (Some(before), Some(after)) = (&stored.figures, &self.figures) else {
            return (stored.body != self.body).then_some(Mismatch::Play);
        };
        let changes = figures::compare(before, after);
        let has_moved = changes.iter().any(|change| change.moved);
        has_moved.then_some(Mismatch::Odds { changes })
    }
}

/// Whether this scenario's snapshot is of its odds, and not of one play.
pub(crate) fn is_of_odds(scenario: &Scenario) -> bool {
    scenario.measures().next().is_some()
}

fn format_of(heading: &str) -> Option<u32> {
    heading.strip_prefix(HEADING)?.parse().ok()
}

impl fmt::Display for Snapshot {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{HEADING}{FORMAT}\n{}", self.body)
    }
}

impl Serialize for Snapshot {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

/// How a scenario departs from its stored snapshot.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(tag = "mismatch", rename_all = "snake_case")]
#[non_exhaustive]
pub enum Mismatch {
    /// None is stored.
    Missing,
    /// A mean or a chance has moved.
    #[non_exhaustive]
    Odds {
        /// Every figure, stored and now, whether or not it moved.
        changes: Vec<Change>,
    },
    /// The two have different lines, and at least one is of a play.
    Play,
}

/// Why a text is not a snapshot that can be used.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum SnapshotError {
    /// The text does not start with a snapshot's heading.
    NoHeading,
    /// A later release wrote it, in this format.
    NewerFormat(u32),
}

impl fmt::Display for SnapshotError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NoHeading => write!(f, "it does not start `{HEADING}{FORMAT}`"),
            Self::NewerFormat(format) => write!(
                f,
                "it is in format {format}, and this harm reads format {FORMAT}. \
                 Use a newer release"
            ),
        }
    }
}

impl std::error::Error for SnapshotError {}
