//! The `.snapshot` file beside a scenario, and what to say when it no longer holds.

use std::{
    path::{Path, PathBuf},
    time::Duration,
};

use harm_balance::{Mismatch, Snapshot, SnapshotError};
use harm_engine::{Scenario, printable};
use similar::TextDiff;

use harm_findings::internals::table_of_changes;

use crate::{
    failure::Failure,
    files::{self, Existing},
    watch,
};

/// How much of a new snapshot is shown.
const PREVIEW_LINES: usize = 20;
/// After this long, a rougher diff of two plays will do.
const DIFF_TIMEOUT: Duration = Duration::from_secs(2);

pub(super) struct SnapshotFile {
    path: PathBuf,
    contents: Contents,
}

enum Contents {
    /// There is no such file, or the scenario has no `snapshot` line.
    Nothing,
    Stored(Snapshot),
    /// The scenario is tested as if it had no snapshot. This is told only if play gets as far as a
    /// snapshot.
    Unreadable(Failure),
}

impl SnapshotFile {
    pub fn beside(scenario_path: &Path, scenario: &Scenario) -> Self {
        let path = scenario_path.with_extension(scenario.snapshot_extension());
        if scenario.has_snapshot() {
            watch::note_file(&path);
        }
        let contents = if scenario.has_snapshot() && path.exists() {
            read(&path).map_or_else(Contents::Unreadable, Contents::Stored)
        } else {
            Contents::Nothing
        };
        Self { path, contents }
    }

    pub fn stored(&self) -> Option<&Snapshot> {
        match &self.contents {
            Contents::Stored(snapshot) => Some(snapshot),
            Contents::Nothing | Contents::Unreadable(_) => None,
        }
    }

    /// A file that cannot be read is left alone, since it may be someone's own.
    pub fn replace(self, now: &Snapshot) -> Result<(), Failure> {
        if let Contents::Unreadable(failure) = self.contents {
            return Err(failure);
        }
        files::write(&self.path, &now.to_string(), Existing::Replace)
    }

    /// An error at the scenario's `snapshot` line, with what has changed under it.
    pub fn explain(self, scenario: &Scenario, now: &Snapshot, mismatch: &Mismatch) -> Failure {
        let name = self.path.display();
        let failure = |message: String, details: String| {
            let help = "if what follows is right, store it with `--accept`";
            Failure::Detailed(scenario.failed_snapshot(&message, help), details)
        };

        match (self.contents, mismatch) {
            (Contents::Unreadable(failure), _) => failure,
            (Contents::Nothing, _) => {
                failure(format!("there is no snapshot `{name}` yet"), preview(now))
            }
            (Contents::Stored(_), Mismatch::Odds { changes, .. }) => failure(
                format!("the odds differ from those in `{name}`"),
                table_of_changes(changes, ["stored", "now"]),
            ),
            (Contents::Stored(stored), _) => failure(
                format!("the play differs from that in `{name}`"),
                changed_lines(&stored, now),
            ),
        }
    }
}

fn read(path: &Path) -> Result<Snapshot, Failure> {
    Snapshot::read(&files::source(path)?).map_err(|error| {
        let mut message = format!("cannot use the snapshot `{}:1:1`: {error}", path.display());
        if error == SnapshotError::NoHeading {
            message += ". Delete it, and store a new one with `--accept`";
        }
        Failure::Unplaced(message)
    })
}

fn preview(snapshot: &Snapshot) -> String {
    let lines = snapshot.body().lines().take(PREVIEW_LINES);
    lines.map(|line| format!("  {line}\n")).collect()
}

fn changed_lines(stored: &Snapshot, now: &Snapshot) -> String {
    let diff = TextDiff::configure()
        .timeout(DIFF_TIMEOUT)
        .diff_lines(stored.body(), now.body());
    let unified = diff.unified_diff().header("stored", "now").to_string();
    unified
        .lines()
        .map(|line| format!("  {}\n", printable(line)))
        .collect()
}
