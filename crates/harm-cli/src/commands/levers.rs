//! `harm levers`: which settings and stats move a measure most.

use std::{io::Write, path::PathBuf};

use harm_findings::Findings;

use crate::{
    comparing::baseline, failure::Failure, files::Rules, output::Output, progress,
    solving::ExactOrSampled,
};

/// Move each setting and stat one step down and up, to see which matter most to a measure
#[derive(clap::Args)]
#[command(after_help = "Examples:
  harm levers fight.harm dead
  harm levers battle.harm rounds --trials 20000 --svg levers.svg
  harm levers battle.harm rounds goblin goblins.STAT     Move only these")]
pub struct Arguments {
    /// The scenario
    scenario: PathBuf,
    /// The name of one of its measures
    measure: String,
    /// The settings, stats and counts to move [default: all]
    #[arg(value_name = "NAME")]
    names: Vec<String>,
    #[command(flatten)]
    solving: ExactOrSampled,
    #[command(flatten)]
    pub output: Output,
    #[command(flatten)]
    rules: Rules,
}

pub fn run(arguments: &Arguments, out: &mut impl Write) -> Result<(), Failure> {
    arguments.output.check()?;
    let baseline = baseline(&arguments.rules, &arguments.scenario)?;

    let names: Vec<&str> = arguments.names.iter().map(String::as_str).collect();
    let levers = progress::solving(arguments.solving.solving(), |solving| {
        harm_balance::levers(&baseline, &arguments.measure, &names, solving)
    })?;
    arguments.output.show(
        out,
        &levers,
        &Findings::of_levers(baseline.scenario(), &levers),
    )
}
