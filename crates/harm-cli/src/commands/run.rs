//! `harm run`

use std::{
    io::{self, Write},
    path::PathBuf,
};

use harm_engine::{Playthrough, printable};

use crate::{
    failure::Failure,
    files::Rules,
    show::{self, DIM},
};

/// Play a scenario once, and explain each step
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  harm run fight.harm\n  harm run fight.harm --seed 7 --json\n  harm run fight.harm --rules house.ron --set SETTING=3"
)]
pub struct Arguments {
    /// The scenario
    scenario: PathBuf,
    /// The seed of the dice. Without it, one is drawn and printed
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Print the same facts as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    rules: Rules,
}

pub fn run(arguments: &Arguments, out: &mut impl Write) -> Result<(), Failure> {
    let scenario = arguments.rules.scenario(&arguments.scenario)?;
    let played = Playthrough::new(&scenario, arguments.seed.unwrap_or_else(super::fresh_seed));
    let printed = if arguments.json {
        show::json(out, &played)
    } else {
        print(out, &played)
    };
    played
        .error
        .map_or(printed.map_err(Failure::from), |error| Err(error.into()))
}

fn print(out: &mut impl Write, played: &Playthrough) -> io::Result<()> {
    writeln!(
        out,
        "{DIM}{}, seed {}{DIM:#}\n",
        printable(&played.ruleset),
        played.seed
    )?;
    show::steps(out, &played.steps)?;
    for sheet in played.characters.iter().filter(|_| played.error.is_none()) {
        writeln!(out)?;
        show::sheet(out, sheet)?;
    }
    for (at, (name, value)) in played.measures.iter().enumerate() {
        writeln!(
            out,
            "{}{}",
            if at == 0 { "\n" } else { "" },
            printable(&format!("measure {name}: {value}"))
        )?;
    }
    Ok(())
}
