//! `harm sim`

use std::{
    io::Write,
    path::PathBuf,
    time::{Duration, Instant},
};

use harm_odds::Sampling;
use indicatif::{ProgressBar, ProgressFinish};

use crate::{
    balance::{Horizon, Output, title},
    failure::Failure,
    files::Rules,
};

/// A shorter run shows no progress bar.
const LONG: Duration = Duration::from_millis(500);

/// Estimate the odds of a scenario's measures by playing it many times
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  harm sim fight.harm\n  harm sim fight.harm --trials 10000000 --seed 7 --json"
)]
pub struct Arguments {
    /// The scenario
    scenario: PathBuf,
    /// How many times to play it
    #[arg(long, value_name = "N", default_value_t = 100_000, value_parser = clap::value_parser!(u64).range(1..=1 << 53))]
    trials: u64,
    /// The seed of the dice. Without it, one is drawn and printed
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// How many threads to use, which changes no result [default: one for each core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
    #[command(flatten)]
    horizon: Horizon,
    #[command(flatten)]
    output: Output,
    #[command(flatten)]
    rules: Rules,
}

pub fn run(arguments: &Arguments, out: &mut impl Write) -> Result<(), Failure> {
    arguments.output.show(out, || {
        let scenario = arguments.rules.scenario(&arguments.scenario)?;
        let threads =
            rayon::ThreadPoolBuilder::new().num_threads(arguments.threads.unwrap_or(0).into());
        let threads = crate::signals::deferred(|| threads.build());
        let threads = threads
            .map_err(|error| Failure::Plain(format!("cannot start the threads: {error}")))?;
        let (bar, start) = (
            ProgressBar::new(arguments.trials).with_finish(ProgressFinish::AndClear),
            Instant::now(),
        );
        let progress = |done| {
            if start.elapsed() > LONG {
                bar.set_position(done);
            }
        };
        let sampling = Sampling::new()
            .trials(arguments.trials)
            .seed(arguments.seed.unwrap_or_else(super::fresh_seed))
            .horizon(arguments.horizon.rounds())
            .progress(&progress);
        Ok((
            title(&scenario, &arguments.scenario),
            threads.install(|| harm_odds::sample(&scenario, &sampling))?,
        ))
    })
}
