//! `harm check`

use std::{io::Write, path::PathBuf};

use harm_engine::printable;

use crate::{
    failure::{Failure, show_problems},
    files::{Rules, has_extension},
};

/// Check rulesets and scenarios, and report every error that can be found without playing
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  harm check mine.ron\n  harm check mine.ron fight.harm")]
pub struct Arguments {
    /// Scenarios (.harm) and rulesets
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    #[command(flatten)]
    rules: Rules,
}

pub fn run(arguments: &Arguments, out: &mut impl Write) -> Result<(), Failure> {
    let mut status = 0;
    for path in &arguments.files {
        let is_ruleset =
            has_extension(path, "ron") || path.extension().is_none() && !path.is_file();
        // A ruleset's warnings are for when it is itself checked, and not for each of its scenarios.
        let warnings = if is_ruleset {
            arguments
                .rules
                .ruleset(path)
                .map(|ruleset| ruleset.warnings().to_vec())
        } else {
            arguments
                .rules
                .scenario_quietly(path)
                .map(|scenario| scenario.warnings().to_vec())
        };
        match warnings {
            Ok(warnings) => {
                show_problems(&warnings);
                let note = match warnings.len() {
                    0 => String::new(),
                    1 => ", with 1 warning".into(),
                    count => format!(", with {count} warnings"),
                };
                writeln!(out, "{}: ok{note}", printable(&path.to_string_lossy()))?;
                out.flush()?;
            }
            Err(failure) => status = failure.show().max(status),
        }
    }
    Failure::of_status(status)
}
