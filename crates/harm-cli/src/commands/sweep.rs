//! `harm sweep`: a scenario's odds over a range of settings or stats.

use std::{io::Write, path::PathBuf};

use harm_balance::{Axis, Grid};
use harm_findings::Findings;

use crate::{
    comparing::{baseline, parse_axis},
    failure::Failure,
    files::Rules,
    output::Output,
    progress,
    solving::ExactOrSampled,
};

/// Work out a scenario's measures over a range of one or two settings or stats
#[derive(clap::Args)]
#[command(after_help = "Examples:
  harm sweep fight.harm SETTING=1..4
  harm sweep fight.harm SETTING=1..4 STAT=low,high --svg sweep.svg
  harm sweep duel.harm ana.STAT=0..3 --csv
  harm sweep battle.harm goblin=2..8 --trials 20000     Vary the count on a `characters` line")]
pub struct Arguments {
    /// The scenario
    scenario: PathBuf,
    /// A setting, a stat or a count, and its values: `1..4`, ends included, or `a,b,c`
    #[arg(required = true, num_args = 1..=2, value_name = "NAME=VALUES", value_parser = parse_axis)]
    axes: Vec<Axis>,
    #[command(flatten)]
    solving: ExactOrSampled,
    #[command(flatten)]
    pub output: Output,
    #[command(flatten)]
    rules: Rules,
}

pub fn run(arguments: &Arguments, out: &mut impl Write) -> Result<(), Failure> {
    arguments.output.check()?;
    let grid = Grid::new(arguments.axes.clone())?;
    let baseline = baseline(&arguments.rules, &arguments.scenario)?;

    let sweep = progress::solving(arguments.solving.solving(), |solving| {
        harm_balance::sweep(&baseline, &grid, solving)
    })?;
    arguments.output.show(
        out,
        &sweep,
        &Findings::of_sweep(baseline.scenario(), &sweep),
    )
}
