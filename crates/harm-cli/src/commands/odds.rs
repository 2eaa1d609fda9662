//! `harm odds`: the exact odds of a scenario's measures.

use std::{io::Write, path::PathBuf};

use crate::{
    failure::Failure,
    files::Rules,
    findings::{Output, chart_title},
    progress,
    solving::Exact,
};

/// Work out the exact odds of a scenario's measures
#[derive(clap::Args)]
#[command(after_help = "Examples:
  harm odds fight.harm
  harm odds fight.harm --fractions --set SETTING=3
  harm odds fight.harm --minimize dead --gm harsh     Find the best play
  harm odds fight.harm --svg fight.svg")]
pub struct Arguments {
    /// The scenario
    scenario: PathBuf,
    /// Also give each mean as a true fraction
    #[arg(long)]
    fractions: bool,
    #[command(flatten)]
    exact: Exact,
    #[command(flatten)]
    output: Output,
    #[command(flatten)]
    rules: Rules,
}

pub fn run(arguments: &Arguments, out: &mut impl Write) -> Result<(), Failure> {
    arguments.output.check()?;
    let scenario = arguments.rules.scenario(&arguments.scenario)?;

    let solving = arguments.exact.solving().fractions(arguments.fractions);
    let report = progress::solving(solving, |solving| harm_odds::solve(&scenario, solving))?;
    let title = chart_title(&scenario, &arguments.scenario);
    arguments.output.show(out, &title, &report)
}
