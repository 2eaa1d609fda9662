//! `harm test`

mod coverage;
mod snapshot;

use std::{
    io::Write,
    path::{Path, PathBuf},
};

use anstyle::AnsiColor;
use harm_engine::{Playthrough, Scenario, Step, printable};

use crate::{
    balance::Memory,
    failure::Failure,
    files::{Rules, has_extension},
};
use coverage::Coverage;

/// Every test is played with this seed, so that it passes or fails the same way each time.
const SEED: u64 = 0;

/// Run every scenario found, and check its expect, refused, target and snapshot lines
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  harm test .\n  harm test tests --rules house.ron\n  harm test balance.harm --accept     Store new snapshots\n  harm test . --coverage"
)]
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

pub fn run(arguments: &Arguments, out: &mut impl Write) -> Result<(), Failure> {
    let (scenarios, mut status, mut failed) = (find(&arguments.paths)?, 0, 0);
    let mut coverage = Coverage::default();
    for path in &scenarios {
        let tested = arguments.rules.scenario(path).and_then(|scenario| {
            if arguments.coverage {
                coverage.add(path, &scenario, &arguments.memory.solving());
            }
            test(path, &scenario, arguments)
        });
        let note = if matches!(tested, Ok(true)) {
            "  (snapshot stored)"
        } else {
            ""
        };
        let (word, colour) = if tested.is_ok() {
            ("ok  ", AnsiColor::Green.on_default())
        } else {
            ("FAIL", AnsiColor::Red.on_default())
        };
        // A closed pipe must not turn a failure into a success, so the tests go on without it.
        _ = writeln!(
            out,
            "{colour}{word}{colour:#}  {}{note}",
            printable(&path.to_string_lossy())
        )
        .and_then(|()| out.flush());
        if let Err(failure) = tested {
            (status, failed) = (failure.show().max(status), failed + 1);
        }
    }
    let printed = coverage.show(out).and_then(|()| {
        writeln!(
            out,
            "\n{} passed, {failed} failed",
            scenarios.len() - failed
        )
    });
    Failure::of_status(status).and(printed.map_err(Failure::from))
}

fn find(paths: &[PathBuf]) -> Result<Vec<PathBuf>, Failure> {
    let mut found = vec![];
    for path in paths {
        let before = found.len();
        let is_seen = |entry: &walkdir::DirEntry| {
            entry.depth() == 0 || !entry.file_name().as_encoded_bytes().starts_with(b".")
        };
        for entry in walkdir::WalkDir::new(path)
            .sort_by_file_name()
            .into_iter()
            .filter_entry(is_seen)
            .filter(|_| path.is_dir())
        {
            let entry = entry.map_err(|error| {
                Failure::Plain(format!("cannot search `{}`: {error}", path.display()))
            })?;
            found.extend(
                Some(entry.into_path())
                    .filter(|path| has_extension(path, "harm") && path.is_file()),
            );
        }
        match found.len() - before {
            0 if path.is_dir() => {
                return Err(Failure::Plain(format!(
                    "there are no scenarios (`.harm` files) in `{}`",
                    Path::display(path)
                )));
            }
            0 => found.push(path.clone()),
            _ => {}
        }
    }
    Ok(found)
}

/// True if a snapshot was stored.
fn test(path: &Path, scenario: &Scenario, arguments: &Arguments) -> Result<bool, Failure> {
    let needs_odds =
        scenario.has_targets() || scenario.has_snapshot() && scenario.measures().next().is_some();
    let (mut now, mut missed) = (String::new(), Ok(()));
    if needs_odds {
        // Solving checks each `expect` on every way that play can go, and copes with a loop that may never end.
        let report = harm_odds::solve(scenario, &arguments.memory.solving()).map_err(
            |unsolved| match play(scenario) {
                Err(traced @ Failure::Traced(..)) => traced,
                _ => unsolved.into(),
            },
        )?;
        (now, missed) = (report.snapshot(), report.check_targets(scenario));
    } else {
        play(scenario)?;
    }
    if !scenario.has_snapshot() {
        return Ok(missed.map(|()| false)?);
    }
    if !needs_odds {
        let played = Playthrough::new(scenario, SEED);
        now = played
            .error
            .map_or(Ok(snapshot::of_play(&played.steps)), Err)?;
    }
    match (
        missed,
        snapshot::check(path, scenario, &now, arguments.accept),
    ) {
        (Ok(()), checked) => checked,
        (Err(missed), Ok(_)) => Err(missed.into()),
        (Err(missed), Err(differs)) => Err(Failure::Both(Box::new([missed.into(), differs]))),
    }
}

fn play(scenario: &Scenario) -> Result<(), Failure> {
    let Some(error) = Playthrough::untraced(scenario, SEED).error else {
        return Ok(());
    };
    if !error.is_failed_check() {
        return Err(error.into());
    }
    let steps = Playthrough::new(scenario, SEED).steps;
    let last = steps.iter().rposition(|step: &Step| {
        step.starts_line() && !matches!(step.fact, harm_engine::Fact::Let { .. })
    });
    Err(Failure::Traced(error, steps[last.unwrap_or(0)..].to_vec()))
}
