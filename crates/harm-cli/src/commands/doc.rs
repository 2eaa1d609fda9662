//! `harm doc`: a ruleset in words.

use std::{io::Write, path::PathBuf};

use harm_findings::Handout;

use crate::{
    failure::Failure,
    files::{Rules, Settings},
    output::{check_is_no_input, send},
};

/// Print a ruleset as a rulebook page, or as a handout for players
#[derive(clap::Args)]
#[command(after_help = "Examples:
  harm doc mine.ron > mine.md
  harm doc NAME --set SETTING=3                  A bundled system, as your table plays it
  harm doc mine.ron --players --html mine.html   A page or two to print and hand out")]
pub struct Arguments {
    /// A file, or a bundled system's name
    ruleset: PathBuf,
    /// Give a handout for players: a blank sheet, what can happen to it, and the tables
    #[arg(long)]
    players: bool,
    /// Print the handout as a page of HTML in place of Markdown, or write that to FILE
    #[arg(long, value_name = "FILE")]
    html: Option<Option<PathBuf>>,
    #[command(flatten)]
    settings: Settings,
}

pub fn run(arguments: &Arguments, out: &mut impl Write) -> Result<(), Failure> {
    if arguments.html.is_some() && !arguments.players {
        let message = "only the handout for players can be HTML. Add `--players`";
        return Err(Failure::Unplaced(message.into()));
    }
    if let Some(Some(path)) = &arguments.html {
        check_is_no_input(path, "`--html`")?;
    }

    let rules = Rules {
        settings: arguments.settings.clone(),
        ..Rules::default()
    };
    let ruleset = rules.ruleset(&arguments.ruleset)?;
    match &arguments.html {
        Some(file) => send(out, file.as_deref(), &Handout::of(&ruleset).html()),
        None if arguments.players => send(out, None, &Handout::of(&ruleset).markdown()),
        None => send(out, None, &ruleset.rulebook()),
    }
}
