//! `harm test`: finds scenarios, has `harm-balance` test each, and keeps their snapshot files.

mod coverage;
mod search;
mod snapshot;

use std::{
    io::{self, Write},
    path::{Path, PathBuf},
};

use anstyle::{AnsiColor, Style};
use harm_balance::{TestCoverage, TestFailure, Testing};
use harm_engine::{Scenario, printable};

use crate::{failure::Failure, files::Rules, solving::Memory};
use snapshot::SnapshotFile;

const GREEN: Style = AnsiColor::Green.on_default();
const RED: Style = AnsiColor::Red.on_default();

/// Run every scenario found, and check its expect, refused, target and snapshot lines
#[derive(clap::Args)]
#[command(after_help = "Examples:
  harm test .
  harm test tests --rules house.ron
  harm test balance.harm --accept     Store new snapshots
  harm test . --coverage")]
pub struct Arguments {
    /// Scenarios, and folders to search for them
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Store each snapshot that is missing or differs
    #[arg(long)]
    accept: bool,
    /// List the rules, table rows and options that no scenario can reach, whatever the dice
    #[arg(long)]
    coverage: bool,
    #[command(flatten)]
    memory: Memory,
    #[command(flatten)]
    rules: Rules,
}

/// How a test passed.
enum Pass {
    Clean,
    /// `--accept` stored its snapshot.
    Stored,
}

pub fn run(arguments: &Arguments, out: &mut impl Write) -> Result<(), Failure> {
    let paths = search::scenarios(&arguments.paths)?;
    let mut coverage = TestCoverage::new();
    let mut worst_status = Failure::SUCCESS;
    let mut failed = 0;

    for path in &paths {
        let tested = load_and_test(path, arguments, &mut coverage);
        // A closed pipe must not turn a failure into a success, so the tests go on without it.
        _ = print_result(out, path, &tested);
        if let Err(failure) = tested {
            worst_status = worst_status.max(failure.show());
            failed += 1;
        }
    }

    let printed = print_summary(out, &coverage, paths.len() - failed, failed);
    Failure::of_status(worst_status)?;
    Ok(printed?)
}

fn load_and_test(
    path: &Path,
    arguments: &Arguments,
    coverage: &mut TestCoverage,
) -> Result<Pass, Failure> {
    let scenario = arguments.rules.scenario(path)?;
    if arguments.coverage {
        let solving = arguments.memory.solving();
        coverage.add(&path.to_string_lossy(), &scenario, &solving);
    }
    test(path, &scenario, arguments)
}

fn test(path: &Path, scenario: &Scenario, arguments: &Arguments) -> Result<Pass, Failure> {
    let file = SnapshotFile::beside(path, scenario);
    let mut testing = Testing::new().memory_limit(arguments.memory.megabytes);
    if let Some(stored) = file.stored() {
        testing = testing.stored(stored);
    }
    let verdict = harm_balance::test(scenario, &testing);

    let mut checks = Ok(());
    let mut mismatch = None;
    for failure in verdict.failures {
        match failure {
            TestFailure::Snapshot {
                mismatch: found, ..
            } => mismatch = Some(found),
            TestFailure::Play { error, steps, .. } => checks = Err(Failure::Traced(error, steps)),
            other => checks = Err(other.error().clone().into()),
        }
    }

    let (Some(mismatch), Some(snapshot)) = (mismatch, verdict.snapshot) else {
        return checks.map(|()| Pass::Clean);
    };
    let settled = if arguments.accept {
        file.replace(&snapshot)
    } else {
        Err(file.explain(scenario, &snapshot, &mismatch))
    };
    match (checks, settled) {
        (Ok(()), Ok(())) => Ok(Pass::Stored),
        (Err(failure), Ok(())) | (Ok(()), Err(failure)) => Err(failure),
        (Err(first), Err(second)) => Err(Failure::Both(Box::new([first, second]))),
    }
}

fn print_result(
    out: &mut impl Write,
    path: &Path,
    tested: &Result<Pass, Failure>,
) -> io::Result<()> {
    let path = path.to_string_lossy();
    let path = printable(&path);
    match tested {
        Ok(Pass::Clean) => writeln!(out, "{GREEN}ok  {GREEN:#}  {path}")?,
        Ok(Pass::Stored) => writeln!(out, "{GREEN}ok  {GREEN:#}  {path}  (snapshot stored)")?,
        Err(_) => writeln!(out, "{RED}FAIL{RED:#}  {path}")?,
    }
    // Its errors must come after this line.
    out.flush()
}

fn print_summary(
    out: &mut impl Write,
    coverage: &TestCoverage,
    passed: usize,
    failed: usize,
) -> io::Result<()> {
    coverage::print(out, coverage)?;
    writeln!(out, "\n{passed} passed, {failed} failed")
}
