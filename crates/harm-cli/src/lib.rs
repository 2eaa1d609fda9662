//! The `harm` command. It parses arguments, reads and writes files, and prints.
//! Everything else is in the libraries or a ruleset.
//!
//! This is a library only so that the Python wheel can hold the command too. It may change in any release.

#![doc(hidden)]

mod commands;
mod comparing;
mod failure;
mod files;
mod origin;
mod output;
mod progress;
mod show;
mod signals;
mod solving;
mod watch;

use std::{
    ffi::OsString,
    io::{BufWriter, Write},
};

use clap::{Parser, Subcommand};

use commands::{
    check, dice, diff, doc, levers, list, lsp, new, odds, play, run, sim, sweep, test, tune, why,
};
use failure::Failure;
pub use failure::drawn;
pub use files::read_beside;

/// Play, test and balance tabletop harm systems that are written as data.
#[derive(Parser)]
#[command(name = "harm", version, after_help = EXAMPLES)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

const EXAMPLES: &str = "\
Examples:
  harm dice 4d6kh3                  Work out the odds of some dice
  harm list                         See the bundled systems
  harm new mine                     Start a system of your own
  harm play mine.ron                Play it at the table
  harm run fight.harm --seed 7      Play a scenario, step by step
  harm test .                       Check every scenario in this folder
  harm odds fight.harm              Work out its measures exactly
  harm why fight.harm dead          See what turns a measure true
  harm levers fight.harm dead       See which settings and stats matter most
  harm tune fight.harm STAT=1..9    Find the values that meet its targets

Exit status: 0 success; 1 a failed expect, target, refused or snapshot, or a tune with no fit; \
2 input that is wrong or past a limit.";

#[derive(Subcommand)]
enum Command {
    List(list::Arguments),
    New(new::Arguments),
    Check(check::Arguments),
    Run(run::Arguments),
    Play(play::Arguments),
    Test(test::Arguments),
    Doc(doc::Arguments),
    Odds(odds::Arguments),
    Sim(sim::Arguments),
    Diff(diff::Arguments),
    Sweep(sweep::Arguments),
    Why(why::Arguments),
    Tune(tune::Arguments),
    Levers(levers::Arguments),
    Dice(dice::Arguments),
    Lsp(lsp::Arguments),
}

impl Command {
    fn uses_solver(&self) -> bool {
        matches!(
            self,
            Self::Test(_)
                | Self::Odds(_)
                | Self::Diff(_)
                | Self::Sweep(_)
                | Self::Why(_)
                | Self::Tune(_)
                | Self::Levers(_)
                | Self::Dice(_)
        )
    }

    fn is_watched(&self) -> bool {
        let watch = match self {
            Self::Check(arguments) => &arguments.watch,
            Self::Test(arguments) => &arguments.watch,
            Self::Odds(odds::Arguments { output, .. })
            | Self::Sim(sim::Arguments { output, .. })
            | Self::Diff(diff::Arguments { output, .. })
            | Self::Sweep(sweep::Arguments { output, .. })
            | Self::Why(why::Arguments { output, .. })
            | Self::Tune(tune::Arguments { output, .. })
            | Self::Levers(levers::Arguments { output, .. })
            | Self::Dice(dice::Arguments { output, .. }) => &output.watch,
            Self::List(_)
            | Self::New(_)
            | Self::Run(_)
            | Self::Play(_)
            | Self::Doc(_)
            | Self::Lsp(_) => return false,
        };
        watch.is_on
    }

    fn run(&self, out: &mut impl Write) -> Result<(), Failure> {
        match self {
            Self::List(arguments) => list::run(arguments, out),
            Self::New(arguments) => new::run(arguments, out),
            Self::Check(arguments) => check::run(arguments, out),
            Self::Run(arguments) => run::run(arguments, out),
            Self::Play(arguments) => play::run(arguments, out),
            Self::Test(arguments) => test::run(arguments, out),
            Self::Doc(arguments) => doc::run(arguments, out),
            Self::Odds(arguments) => odds::run(arguments, out),
            Self::Sim(arguments) => sim::run(arguments, out),
            Self::Diff(arguments) => diff::run(arguments, out),
            Self::Sweep(arguments) => sweep::run(arguments, out),
            Self::Why(arguments) => why::run(arguments, out),
            Self::Tune(arguments) => tune::run(arguments, out),
            Self::Levers(arguments) => levers::run(arguments, out),
            Self::Dice(arguments) => dice::run(arguments, out),
            Self::Lsp(_) => lsp::run(),
        }
    }
}

/// Runs a command line, whose first word is the program's name, and gives its exit status. It is for a
/// process that does nothing else: it takes over Ctrl-C, and exits by itself after `--help` or a wrong flag.
pub fn main(words: impl IntoIterator<Item = OsString>) -> u8 {
    let command = Cli::parse_from(words).command;
    if command.uses_solver() {
        // Files are written after solving, so the solver's threads must leave Ctrl-C to this one.
        _ = signals::deferred(|| rayon::ThreadPoolBuilder::new().build_global());
    }

    let mut out = BufWriter::new(anstream::stdout());
    let done = if command.is_watched() {
        watch::repeat(&mut out, |out| command.run(out))
    } else {
        command.run(&mut out)
    };
    let flushed = out.flush().map_err(Failure::from);
    match done.and(flushed) {
        Ok(()) => Failure::SUCCESS,
        Err(failure) => failure.show(),
    }
}
