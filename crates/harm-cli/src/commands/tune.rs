//! `harm tune`: the settings and stats that meet a scenario's targets.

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

/// Find the values of some settings or stats at which all of a scenario's `target` lines hold
#[derive(clap::Args)]
#[command(after_help = "Examples:
  harm tune fight.harm STAT=6..45 SETTING=1..3
  harm tune battle.harm goblin=2..8 goblins.STAT=10..16 --trials 20000

If no values fit, the nearest few are shown, and the exit status is 1.")]
pub struct Arguments {
    /// The scenario, which needs a line such as `target dead 8% to 12%`
    scenario: PathBuf,
    /// A setting, a stat or a count, and its values: `1..4`, ends included, or `a,b,c`
    #[arg(required = true, value_name = "NAME=VALUES", value_parser = parse_axis)]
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
    let grid = Grid::to_tune(arguments.axes.clone())?;
    let baseline = baseline(&arguments.rules, &arguments.scenario)?;

    let tuning = progress::solving(arguments.solving.solving(), |solving| {
        harm_balance::tune(&baseline, &grid, solving)
    })?;
    arguments.output.show(
        out,
        &tuning,
        &Findings::of_tuning(baseline.scenario(), &tuning),
    )?;
    if tuning.fits.is_empty() {
        return Err(Failure::Shown(Failure::FAILED_CHECK));
    }
    Ok(())
}
