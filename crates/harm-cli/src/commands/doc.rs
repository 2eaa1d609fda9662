//! `harm doc`

use std::{io::Write, path::PathBuf};

use crate::{
    failure::Failure,
    files::{Rules, Settings},
};

/// Print a ruleset as a rulebook page, in Markdown
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  harm doc mine.ron > mine.md\n  harm doc NAME --set SETTING=3     A bundled system, as your table plays it"
)]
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
    Ok(out.write_all(rules.ruleset(&arguments.ruleset)?.rulebook().as_bytes())?)
}
