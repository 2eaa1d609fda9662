//! `harm run`: one play of a scenario, explained.

use std::{
    io::{self, Write},
    path::PathBuf,
};

use harm_engine::{Playthrough, Scenario, printable};

use super::fresh_seed;
use crate::{
    failure::Failure,
    files::Rules,
    show::{self, DIM, Detail},
};

/// Play a scenario once, and explain each step
#[derive(clap::Args)]
#[command(after_help = "Examples:
  harm run fight.harm
  harm run fight.harm --seed 7 --json
  harm run fight.harm --rules house.ron --set SETTING=3")]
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
    play_once(out, &scenario, arguments.seed, arguments.json, print)
}

/// Plays a scenario, and shows the play as JSON or else with `in_words`.
pub(super) fn play_once<W: Write>(
    out: &mut W,
    scenario: &Scenario,
    seed: Option<u64>,
    as_json: bool,
    in_words: fn(&mut W, &Playthrough) -> io::Result<()>,
) -> Result<(), Failure> {
    let played = Playthrough::new(scenario, seed.unwrap_or_else(fresh_seed));

    let printed = if as_json {
        show::json(out, &played)
    } else {
        in_words(out, &played)
    };
    // A closed pipe must not hide an error in play.
    match played.error {
        Some(error) => Err(error.into()),
        None => Ok(printed?),
    }
}

fn print(out: &mut impl Write, played: &Playthrough) -> io::Result<()> {
    let game = printable(&played.ruleset);
    writeln!(out, "{DIM}{game}, seed {}{DIM:#}\n", played.seed)?;
    show::steps(out, &played.steps)?;

    if played.error.is_none() {
        print_sheets(out, played)?;
    }

    for (index, (name, value)) in played.measures.iter().enumerate() {
        if index == 0 {
            writeln!(out)?;
        }
        writeln!(out, "{}", printable(&format!("measure {name}: {value}")))?;
    }
    Ok(())
}

fn print_sheets(out: &mut impl Write, played: &Playthrough) -> io::Result<()> {
    if played.characters.len() <= show::MOST_FULL_SHEETS {
        for sheet in &played.characters {
            writeln!(out)?;
            show::sheet(out, sheet)?;
        }
    } else {
        writeln!(out)?;
        show::rows(out, &played.characters, Detail::HarmAndStats)?;
    }
    if let Some(shared) = &played.shared {
        writeln!(out)?;
        show::shared(out, shared)?;
    }
    Ok(())
}
