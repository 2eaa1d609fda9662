//! `harm why`: what turns a true-or-false measure true.

use std::{io::Write, path::PathBuf};

use harm_findings::Findings;

use crate::{failure::Failure, files::Rules, output::Output, progress, solving::ExactOrSampled};

/// Find which rules turn a true-or-false measure true, and the likeliest way there
#[derive(clap::Args)]
#[command(after_help = "Examples:
  harm why fight.harm dead
  harm why fight.harm dead --minimize dead     Under best play
  harm why battle.harm lost --trials 100000 --svg causes.svg")]
pub struct Arguments {
    /// The scenario
    scenario: PathBuf,
    /// The name of one of its measures, which is true or false
    measure: String,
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

    let why = progress::solving(arguments.solving.solving(), |solving| {
        harm_odds::why(&scenario, &arguments.measure, solving)
    })?;
    arguments
        .output
        .show(out, &why, &Findings::of_why(&scenario, &why))
}
