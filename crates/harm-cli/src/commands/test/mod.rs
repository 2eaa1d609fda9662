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

use crate::{
    failure::{Failure, show_problems},
    files::{Rules, scenario_source},
    progress,
    solving::Limits,
    watch::Watch,
};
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
    limits: Limits,
    #[command(flatten)]
    rules: Rules,
    #[command(flatten)]
    pub watch: Watch,
}

/// How a test passed.
enum Pass {
    Clean,
    /// `--accept` stored its snapshot.
    Stored,
}

pub fn run(arguments: &Arguments, out: &mut impl Write) -> Result<(), Failure> {
    let paths = search::scenarios(&arguments.paths)?;
    let options = arguments.rules.options()?;
    let mut coverage = TestCoverage::new();
    let mut tally = Tally::default();

    for path in &paths {
        let file = path.to_string_lossy();
        let cases = match scenario_source(path) {
            Ok(source) => Scenario::load_cases(source, &options),
            Err(failure) => {
                tally.record(out, &file, Err(failure));
                continue;
            }
        };
        for case in cases {
            let title = match &case.name {
                Some(name) => format!("{file}: {name}"),
                None => file.to_string(),
            };
            if arguments.coverage
                && let Ok(scenario) = &case.scenario
            {
                progress::solving(arguments.limits.solving(), |solving| {
                    coverage.add(&title, scenario, solving)
                });
            }
            let scenario = case.scenario.map_err(Failure::from);
            tally.record(
                out,
                &title,
                scenario.and_then(|scenario| test(path, &scenario, arguments)),
            );
        }
    }

    let printed = print_summary(out, &coverage, &tally);
    Failure::of_status(tally.worst_status)?;
    Ok(printed?)
}

#[derive(Default)]
struct Tally {
    passed: usize,
    failed: usize,
    worst_status: u8,
}

impl Tally {
    fn record(&mut self, out: &mut impl Write, title: &str, tested: Result<Pass, Failure>) {
        // A closed pipe must not turn a failure into a success, so the tests go on without it.
        _ = print_result(out, title, &tested);
        match tested {
            Ok(_) => self.passed += 1,
            Err(failure) => {
                self.worst_status = self.worst_status.max(failure.show());
                self.failed += 1;
            }
        }
    }
}

fn test(path: &Path, scenario: &Scenario, arguments: &Arguments) -> Result<Pass, Failure> {
    show_problems(scenario.warnings());
    let file = SnapshotFile::beside(path, scenario);
    let mut testing = Testing::new();
    if let Some(stored) = file.stored() {
        testing = testing.stored(stored);
    }
    let verdict = progress::solving(arguments.limits.solving(), |solving| {
        harm_balance::test(scenario, &testing.solving(solving.clone()))
    });

    show_problems(&verdict.warnings);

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
    title: &str,
    tested: &Result<Pass, Failure>,
) -> io::Result<()> {
    let title = printable(title);
    match tested {
        Ok(Pass::Clean) => writeln!(out, "{GREEN}ok  {GREEN:#}  {title}")?,
        Ok(Pass::Stored) => writeln!(out, "{GREEN}ok  {GREEN:#}  {title}  (snapshot stored)")?,
        Err(_) => writeln!(out, "{RED}FAIL{RED:#}  {title}")?,
    }
    // Its errors must come after this line.
    out.flush()
}

fn print_summary(
    out: &mut impl Write,
    coverage: &TestCoverage,
    Tally { passed, failed, .. }: &Tally,
) -> io::Result<()> {
    coverage::print(out, coverage)?;
    writeln!(out, "\n{passed} passed, {failed} failed")
}
