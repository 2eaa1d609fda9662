//! `harm sim`: odds from playing a scenario many times.

use std::{io::Write, path::PathBuf};

use clap::value_parser;
use harm_engine::Scenario;
use harm_findings::Findings;
use harm_odds::{Report, Sampling};

use rayon::{ThreadPool, ThreadPoolBuilder};

use super::fresh_seed;
use crate::{
    failure::Failure,
    files::Rules,
    output::Output,
    progress, signals,
    solving::{Horizon, MOST_TRIALS, USUAL_TRIALS},
};

/// Estimate the odds of a scenario's measures by playing it many times
#[derive(clap::Args)]
#[command(after_help = "Examples:
  harm sim fight.harm
  harm sim fight.harm --trials 10000000 --seed 7 --json")]
pub struct Arguments {
    /// The scenario
    scenario: PathBuf,
    /// How many times to play it
    #[arg(long, value_name = "N", default_value_t = USUAL_TRIALS)]
    #[arg(value_parser = value_parser!(u64).range(1..=MOST_TRIALS))]
    trials: u64,
    /// The seed of the dice. Without it, one is drawn and printed
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// How many threads to use, which changes no result [default: one for each core]
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
    #[command(flatten)]
    horizon: Horizon,
    #[command(flatten)]
    pub output: Output,
    #[command(flatten)]
    rules: Rules,
}

pub fn run(arguments: &Arguments, out: &mut impl Write) -> Result<(), Failure> {
    arguments.output.check()?;
    let scenario = arguments.rules.scenario(&arguments.scenario)?;

    let report = sample(&scenario, arguments)?;
    arguments
        .output
        .show(out, &report, &Findings::of_odds(&scenario, &report))
}

fn sample(scenario: &Scenario, arguments: &Arguments) -> Result<Report, Failure> {
    let threads = start_threads(arguments.threads)?;
    let sampling = Sampling::new()
        .trials(arguments.trials)
        .seed(arguments.seed.unwrap_or_else(fresh_seed))
        .horizon(arguments.horizon.rounds());
    Ok(progress::shown(|meter| {
        let sampling = sampling.watch(meter.listener());
        threads.install(|| harm_odds::sample(scenario, &sampling))
    })?)
}

/// With no count, there is one for each core.
fn start_threads(count: Option<u16>) -> Result<ThreadPool, Failure> {
    let mut builder = ThreadPoolBuilder::new();
    if let Some(count) = count {
        builder = builder.num_threads(count.into());
    }
    // Files are written after sampling, so these threads must leave Ctrl-C to the main one.
    signals::deferred(|| builder.build())
        .map_err(|error| Failure::Unplaced(format!("cannot start the threads: {error}")))
}
