//! `harm dice`: the odds of some dice, with no file and no ruleset.

use std::io::{self, Write};

use harm_engine::{Playthrough, Scenario, printable};

use harm_findings::Findings;

use super::run::play_once;
use crate::{
    failure::{Failure, show_problems},
    files::Rules,
    output::Output,
    progress,
    show::{self, DIM},
    solving::Exact,
};

/// Work out the exact odds of some dice, or roll them
#[derive(clap::Args)]
#[command(mut_arg("case", |flag| flag.hide(true)))]
#[command(after_help = "Examples:
  harm dice 4d6kh3 3d6+2
  harm dice 'highest(2d20) + 5 >= 15' --fractions
  harm dice '10d10!kh5' --svg pool.svg     Quotes keep `!`, `<` and `>` from the shell
  harm dice 4dF --roll")]
pub struct Arguments {
    /// Dice, or any expression of them
    #[arg(required = true, value_name = "EXPRESSION")]
    expressions: Vec<String>,
    /// Roll them once, in place of working out their odds
    #[arg(long, conflicts_with_all = ["fractions", "csv", "svg", "html", "goal", "is_on"])]
    roll: bool,
    /// The seed of that roll. Without it, one is drawn and printed
    #[arg(long, value_name = "N", requires = "roll")]
    seed: Option<u64>,
    /// Also give each mean as a true fraction
    #[arg(long)]
    fractions: bool,
    #[command(flatten)]
    exact: Exact,
    #[command(flatten)]
    pub output: Output,
    #[command(flatten)]
    rules: Rules,
}

pub fn run(arguments: &Arguments, out: &mut impl Write) -> Result<(), Failure> {
    arguments.output.check()?;
    let scenario = Scenario::of_dice(&arguments.expressions, &arguments.rules.options()?)?;
    show_problems(scenario.warnings());
    if arguments.roll {
        return play_once(out, &scenario, arguments.seed, arguments.output.json, print);
    }

    let solving = arguments.exact.solving().fractions(arguments.fractions);
    let report = progress::solving(solving, |solving| harm_odds::solve(&scenario, solving))?;
    arguments.output.show(
        out,
        &report.side_by_side(),
        &Findings::of_dice(&scenario, &report),
    )
}

fn print(out: &mut impl Write, played: &Playthrough) -> io::Result<()> {
    writeln!(out, "{DIM}Seed {}{DIM:#}", played.seed)?;
    show::steps(out, &played.steps)?;
    writeln!(out)?;
    for (name, value) in played.measures.iter() {
        writeln!(out, "{}", printable(&format!("{name}: {value}")))?;
    }
    Ok(())
}
