//! `harm check`: the errors and warnings that can be found without playing.

use std::{
    io::{self, Write},
    path::{Path, PathBuf},
};

use harm_engine::{Problem, Scenario, printable};

use crate::{
    failure::{Failure, show_problems},
    files::{Rules, has_extension, scenario_source},
    watch::Watch,
};

/// Check rulesets and scenarios, and report every error that can be found without playing
#[derive(clap::Args)]
#[command(after_help = "Examples:
  harm check mine.ron
  harm check mine.ron fight.harm
  harm check mine.ron --watch     Check it again on every save")]
pub struct Arguments {
    /// Scenarios (.harm) and rulesets
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    #[command(flatten)]
    rules: Rules,
    #[command(flatten)]
    pub watch: Watch,
}

pub fn run(arguments: &Arguments, out: &mut impl Write) -> Result<(), Failure> {
    let mut worst_status = Failure::SUCCESS;
    for path in &arguments.files {
        match check(path, &arguments.rules) {
            Ok(warnings) => print_ok(out, path, &warnings)?,
            Err(failure) => worst_status = worst_status.max(failure.show()),
        }
    }
    Failure::of_status(worst_status)
}

/// The file's own warnings. A ruleset's are not repeated for each of its scenarios.
fn check(path: &Path, rules: &Rules) -> Result<Vec<Problem>, Failure> {
    let is_bundled_name = path.extension().is_none() && !path.is_file();
    if has_extension(path, "ron") || is_bundled_name {
        Ok(rules.ruleset(path)?.warnings().to_vec())
    } else {
        Ok(Scenario::check(scenario_source(path)?, &rules.options()?)?)
    }
}

fn print_ok(out: &mut impl Write, path: &Path, warnings: &[Problem]) -> io::Result<()> {
    show_problems(warnings);
    let note = match warnings.len() {
        0 => String::new(),
        1 => ", with 1 warning".into(),
        count => format!(", with {count} warnings"),
    };
    writeln!(out, "{}: ok{note}", printable(&path.to_string_lossy()))?;
    // The next file's errors must come after this line.
    out.flush()
}
