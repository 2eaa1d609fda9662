//! The flags that say how to work out odds.

use clap::value_parser;
use harm_odds::{Gm, Solving};

use crate::commands::fresh_seed;

pub const USUAL_TRIALS: u64 = 100_000;
/// A larger count would not be exact as an `f64`.
pub const MOST_TRIALS: u64 = 1 << 53;
const USUAL_MEGABYTES: u64 = 2_000;
/// In billions of steps.
const USUAL_WORK: f64 = 16.0;

/// The flags of every command that solves.
#[derive(clap::Args)]
pub struct Limits {
    /// Give up on exact odds past this much memory
    #[arg(long = "memory", value_name = "MB", default_value_t = USUAL_MEGABYTES)]
    #[arg(value_parser = value_parser!(u64).range(1..))]
    megabytes: u64,
    /// Give up past this many billion steps, each billion a second or so [default: 16, and more in
    /// proportion if --memory is raised]
    #[arg(long, value_name = "BILLIONS", value_parser = billions)]
    work: Option<f64>,
}

fn billions(text: &str) -> Result<f64, &'static str> {
    let number = text
        .parse()
        .ok()
        .filter(|number: &f64| number.is_finite() && *number > 0.0);
    number.ok_or("expected a number above 0, such as 60 or 0.5")
}

impl Limits {
    pub fn solving(&self) -> Solving {
        let solving = Solving::new().memory_limit(self.megabytes);
        match self.work {
            Some(billions) => solving.work_limit(billions),
            None if self.megabytes < USUAL_MEGABYTES => solving.work_limit(USUAL_WORK),
            None => solving,
        }
    }
}

#[derive(clap::Args)]
pub struct Horizon {
    /// How many rounds of a loop with no count are reported one by one
    #[arg(long = "horizon", value_name = "ROUNDS", default_value_t = 100)]
    #[arg(value_parser = value_parser!(u32).range(..=1_000_000))]
    rounds: u32,
}

impl Horizon {
    pub fn rounds(&self) -> usize {
        self.rounds as usize
    }
}

/// The flags for exact odds.
#[derive(clap::Args)]
pub struct Exact {
    /// Make the player's unanswered choices so that this measure is least
    #[arg(long, value_name = "MEASURE", group = "goal")]
    minimize: Option<String>,
    /// Make the player's unanswered choices so that this measure is greatest
    #[arg(long, value_name = "MEASURE", group = "goal")]
    maximize: Option<String>,
    /// Have the GM choose with the player, or against. Needs --minimize or --maximize
    #[arg(long, requires = "goal", ignore_case = true)]
    gm: Option<GmFlag>,
    #[command(flatten)]
    horizon: Horizon,
    #[command(flatten)]
    limits: Limits,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum GmFlag {
    Kind,
    Harsh,
}

impl Exact {
    pub fn solving(&self) -> Solving {
        let gm = match self.gm {
            None => Gm::First,
            Some(GmFlag::Kind) => Gm::Kind,
            Some(GmFlag::Harsh) => Gm::Harsh,
        };
        let mut solving = self.limits.solving().horizon(self.horizon.rounds()).gm(gm);
        if let Some(measure) = &self.minimize {
            solving = solving.minimize(measure);
        }
        if let Some(measure) = &self.maximize {
            solving = solving.maximize(measure);
        }
        solving
    }
}

/// The flags for odds that may be sampled.
#[derive(clap::Args)]
#[command(group(clap::ArgGroup::new("sampled").multiple(true)))]
pub struct ExactOrSampled {
    #[command(flatten)]
    exact: Exact,
    /// Sample this many plays, in place of solving exactly. With --or-sample, only if it must
    #[arg(long, value_name = "N", group = "sampled")]
    #[arg(value_parser = value_parser!(u64).range(1..=MOST_TRIALS))]
    trials: Option<u64>,
    /// Sample whatever proves too large to solve exactly [default: 100000 trials]
    #[arg(long, group = "sampled")]
    or_sample: bool,
    /// The seed of the sample. Without it, one is drawn and printed
    #[arg(long, value_name = "N", requires = "sampled")]
    seed: Option<u64>,
}

impl ExactOrSampled {
    pub fn solving(&self) -> Solving {
        let solving = self
            .exact
            .solving()
            .seed(self.seed.unwrap_or_else(fresh_seed));
        match self.trials {
            trials if self.or_sample => solving.or_sample(trials.unwrap_or(USUAL_TRIALS)),
            Some(trials) => solving.sample(trials),
            None => solving,
        }
    }
}
