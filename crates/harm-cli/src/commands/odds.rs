//! `harm odds`: the exact odds of a scenario's measures.

use std::{io::Write, path::PathBuf};

use harm_findings::Findings;

use crate::{failure::Failure, files::Rules, output::Output, progress, solving::ExactOrSampled};

/// Work out the exact odds of a scenario's measures
#[derive(clap::Args)]
#[command(after_help = "Examples:
  harm odds fight.harm
  harm odds fight.harm --fractions --set SETTING=3
  harm odds fight.harm --minimize dead --gm harsh     Find the best play
  harm odds fight.harm --or-sample                    Sample it if it is too large
  harm odds fight.harm --html fight.html
  harm odds fight.harm --watch                        See what each save does to the odds")]
pub struct Arguments {
    /// The scenario
    scenario: PathBuf,
    /// Also give each mean as a true fraction
    #[arg(long, conflicts_with = "sampled")]
    fractions: bool,
    #[command(flatten)]
    solving: ExactOrSampled,
    #[command(flatten)]
    pub output: Output,
    #[command(flatten)]
    rules: Rules,
}

pub fn run(arguments: &Arguments, out: &mut impl Write) -> Result<(), Failure> {
    arguments.output.check()?;
    let scenario = arguments.rules.scenario(&arguments.scenario)?;

    let solving = arguments.solving.solving().fractions(arguments.fractions);
    let report = progress::solving(solving, |solving| harm_odds::solve(&scenario, solving))?;
    arguments
        .output
        .show(out, &report, &Findings::of_odds(&scenario, &report))
}
