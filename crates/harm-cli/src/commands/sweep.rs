//! `harm sweep`: a scenario's odds over a range of settings or stats.

use std::{io::Write, path::PathBuf};

use harm_balance::{Axis, Baseline, Grid, SweepError};

use crate::{
    failure::{Failure, show_problems},
    files::{Rules, scenario_source},
    findings::{Output, SweepFindings, chart_title},
    progress,
    solving::Exact,
};

/// Work out a scenario's measures over a range of one or two settings or stats
#[derive(clap::Args)]
#[command(after_help = "Examples:
  harm sweep fight.harm SETTING=1..4
  harm sweep fight.harm SETTING=1..4 STAT=low,high --svg sweep.svg
  harm sweep duel.harm ana.STAT=0..3 --csv")]
pub struct Arguments {
    /// The scenario
    scenario: PathBuf,
    /// A setting or a stat, and its values: `1..4`, ends included, or `a,b,c`
    #[arg(required = true, num_args = 1..=2, value_name = "NAME=VALUES", value_parser = parse_axis)]
    axes: Vec<Axis>,
    #[command(flatten)]
    exact: Exact,
    #[command(flatten)]
    output: Output,
    #[command(flatten)]
    rules: Rules,
}

fn parse_axis(text: &str) -> Result<Axis, String> {
    let Some((name, values)) = text.split_once('=') else {
        return Err("write a name, `=` and its values, as in `NAME=1..4` or `NAME=a,b,c`".into());
    };
    Axis::parse(name.trim(), values).map_err(|error| error.to_string())
}

pub fn run(arguments: &Arguments, out: &mut impl Write) -> Result<(), Failure> {
    arguments.output.check()?;
    let grid =
        Grid::new(arguments.axes.clone()).map_err(|error| Failure::Unplaced(error.to_string()))?;

    let source = scenario_source(&arguments.scenario)?;
    let baseline = Baseline::load(source, &arguments.rules.options()?)?;
    show_problems(baseline.scenario().warnings());

    let sweep = progress::solving(arguments.exact.solving(), |solving| {
        harm_balance::sweep(&baseline, &grid, solving)
    })
    .map_err(explain)?;
    let title = chart_title(baseline.scenario(), &arguments.scenario);
    let findings = SweepFindings { sweep, grid };
    arguments.output.show(out, &title, &findings)
}

fn explain(error: SweepError) -> Failure {
    match error.note {
        Some(note) => Failure::Detailed(error.reason.into(), note),
        None => error.reason.into(),
    }
}
