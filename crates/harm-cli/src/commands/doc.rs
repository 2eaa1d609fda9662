//! `harm doc`: a ruleset in words.

use std::{io::Write, path::PathBuf};

use crate::{
    failure::Failure,
    files::{Rules, Settings},
};

/// Print a ruleset as a rulebook page, in Markdown
#[derive(clap::Args)]
#[command(after_help = "Examples:
  harm doc mine.ron > mine.md
  harm doc NAME --set SETTING=3     A bundled system, as your table plays it")]
pub struct Arguments {
    /// A file, or a bundled system's name
    ruleset: PathBuf,
    #[command(flatten)]
    settings: Settings,
}

pub fn run(arguments: &Arguments, out: &mut impl Write) -> Result<(), Failure> {
    let rules = Rules {
        settings: arguments.settings.clone(),
        ..Rules::default()
    };
    let page = rules.ruleset(&arguments.ruleset)?.rulebook();
    Ok(out.write_all(page.as_bytes())?)
}
