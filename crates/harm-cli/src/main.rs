//! The `harm` command. It reads files and prints; every rule is in the libraries or a ruleset.

mod balance;
mod commands;
mod failure;
mod files;
mod origin;
mod show;
mod signals;

use std::{io::Write, process::ExitCode};

use clap::{Parser, Subcommand};

use commands::{check, diff, doc, list, new, odds, play, run, sim, sweep, test};
use failure::Failure;

/// Play, test and balance tabletop harm systems that are written as data.
#[derive(Parser)]
#[command(name = "harm", version, after_help = EXAMPLES)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

const EXAMPLES: &str = "\
Examples:
  harm list                         See the bundled systems
  harm new mine                     Start a system of your own
  harm play mine.ron                Play it at the table
  harm run fight.harm --seed 7      Play a scenario, step by step
  harm test .                       Check every scenario in this folder
  harm odds fight.harm              Work out its measures exactly

Exit status: 0 success; 1 a failed expect, target, refused or snapshot; 2 input that is wrong or past a limit.";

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
}

fn main() -> ExitCode {
    let command = Cli::parse().command;
    if matches!(
        command,
        Command::Test(_) | Command::Odds(_) | Command::Diff(_) | Command::Sweep(_)
    ) {
        // These solve and then write files, so the solver's threads must leave Ctrl-C to this one.
        _ = signals::deferred(|| rayon::ThreadPoolBuilder::new().build_global());
    }
    let mut out = std::io::BufWriter::new(anstream::stdout());
    let done = match command {
        Command::List(arguments) => list::run(&arguments, &mut out),
        Command::Check(arguments) => check::run(&arguments, &mut out),
        Command::Run(arguments) => run::run(&arguments, &mut out),
        Command::New(arguments) => new::run(&arguments, &mut out),
        Command::Play(arguments) => play::run(&arguments, &mut out),
        Command::Doc(arguments) => doc::run(&arguments, &mut out),
        Command::Test(arguments) => test::run(&arguments, &mut out),
        Command::Odds(arguments) => odds::run(&arguments, &mut out),
        Command::Sim(arguments) => sim::run(&arguments, &mut out),
        Command::Diff(arguments) => diff::run(&arguments, &mut out),
        Command::Sweep(arguments) => sweep::run(&arguments, &mut out),
    };
    let flushed = out.flush().map_err(Failure::from);
    done.and(flushed)
        .map_or_else(Failure::report, |()| ExitCode::SUCCESS)
}
