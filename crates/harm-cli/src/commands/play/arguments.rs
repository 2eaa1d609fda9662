//! The command line of `harm play`.

use std::path::{Path, PathBuf};

use crate::{
    failure::Failure,
    files::{Rules, has_extension},
};

/// Play at the table, a line at a time
#[derive(clap::Args)]
// A game in play has no cases.
#[command(mut_arg("case", |flag| flag.hide(true)))]
#[command(after_help = "\
Type any line of a scenario, or `help`. Tab completes names.

Examples:
  harm play mine.ron
  harm play mine.ron --own-dice --save tonight.json
  harm play --save tonight.json         Go on from where you stopped
  harm play --seed 7 < fight.harm       Read the lines from a file or a pipe

Exit status: 0 at a terminal. With piped lines, 2 if one was wrong or refused, else 1 if a check \
failed.")]
pub struct Arguments {
    /// A file, or a bundled system's name. Without it, a `use` line or the save names one
    #[arg(conflicts_with = "rules")]
    pub(super) ruleset: Option<PathBuf>,
    /// The seed of the dice. Without it, one is drawn and printed. A save has its own dice
    #[arg(long, value_name = "N")]
    pub(super) seed: Option<u64>,
    /// Go on from this file if it exists, and keep it up to date with every line shown
    #[arg(long, value_name = "FILE")]
    pub(super) save: Option<PathBuf>,
    /// Ask for each of the ruleset's rolls, so that you can type what you really rolled
    #[arg(long)]
    pub(super) own_dice: bool,
    #[command(flatten)]
    pub(super) changes: Rules,
}

impl Arguments {
    /// The ruleset that is named, either bare or with `--rules`.
    pub(super) fn given_ruleset(&self) -> Result<Option<&Path>, Failure> {
        let given = self.ruleset.as_deref().or(self.changes.rules.as_deref());
        if let Some(path) = given
            && has_extension(path, "harm")
        {
            let path = path.display();
            return Err(Failure::advised(
                format!("`{path}` is a scenario, and this needs a ruleset"),
                &format!("to play its lines, use `harm run {path}` or `harm play < {path}`"),
            ));
        }
        Ok(given)
    }
}
