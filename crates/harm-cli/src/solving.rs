//! The flags that say how to work out odds.

use clap::value_parser;
use harm_odds::{Gm, Solving};

/// The flag of every command that solves.
#[derive(clap::Args)]
pub struct Memory {
    /// Give up on exact odds past this much memory, or past work in proportion to it
    #[arg(long = "memory", value_name = "MB", default_value_t = 2_000)]
    #[arg(value_parser = value_parser!(u64).range(1..))]
    pub megabytes: u64,
}

impl Memory {
    pub fn solving(&self) -> Solving {
        Solving::new().memory_limit(self.megabytes)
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
    memory: Memory,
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
        let mut solving = self.memory.solving().horizon(self.horizon.rounds()).gm(gm);
        if let Some(measure) = &self.minimize {
            solving = solving.minimize(measure);
        }
        if let Some(measure) = &self.maximize {
            solving = solving.maximize(measure);
        }
        solving
    }
}
