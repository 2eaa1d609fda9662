//! `harm new`: a ruleset to start from, and a scenario that tests it.

mod first_test;
mod house_rule;

use std::{
    fs,
    io::Write,
    path::{Path, PathBuf},
};

use harm_engine::{Value, printable};

use crate::{
    failure::Failure,
    files::{self, Existing},
};

const SCENARIO_HEADING: &str =
    "# A scenario: `harm run` explains each step, and `harm test` checks each `expect`.";
/// Windows allows none of these.
const NOT_IN_FILE_NAMES: [char; 9] = ['/', '\\', '<', '>', ':', '"', '|', '?', '*'];

/// Start a ruleset of your own, with a scenario that tests it
#[derive(clap::Args)]
#[command(after_help = "Examples:
  harm new mine                   Write mine.ron and mine.harm
  harm new grim --from mine.ron   Start a house rule over another ruleset")]
pub struct Arguments {
    /// What to call the two files, which go in this folder
    name: String,
    /// Extend this ruleset, a file or a bundled name
    #[arg(long, value_name = "RULESET")]
    from: Option<PathBuf>,
}

/// What goes in the two files.
struct Starter {
    ruleset: String,
    /// The scenario's lines after its `use`.
    scenario: String,
}

impl Starter {
    fn from_scratch(name: &str) -> Self {
        Self {
            ruleset: include_str!("starter.ron").replace("NAME", &quoted(name)),
            scenario: include_str!("starter.harm").into(),
        }
    }
}

pub fn run(arguments: &Arguments, out: &mut impl Write) -> Result<(), Failure> {
    let name = plain_name(&arguments.name)?;
    let ruleset_file = format!("{name}.ron");
    let scenario_file = format!("{name}.harm");
    refuse_if_taken(&ruleset_file)?;
    refuse_if_taken(&scenario_file)?;

    let starter = match &arguments.from {
        Some(base) => house_rule::starter(name, base)?,
        None => Starter::from_scratch(name),
    };
    let used = Value::from(ruleset_file.as_str()).literal();
    let scenario = format!("{SCENARIO_HEADING}\nuse {used}\n\n{}", starter.scenario);

    files::write(Path::new(&ruleset_file), &starter.ruleset, Existing::Keep)?;
    if let Err(failure) = files::write(Path::new(&scenario_file), &scenario, Existing::Keep) {
        _ = fs::remove_file(&ruleset_file);
        return Err(failure);
    }

    writeln!(out, "Wrote {ruleset_file} and {scenario_file}. Try:")?;
    writeln!(out, "  harm run {}", as_typed(&scenario_file))?;
    writeln!(out, "  harm test {}", as_typed(&scenario_file))?;
    writeln!(out, "  harm play {}", as_typed(&ruleset_file))?;
    Ok(())
}

/// The name less any extension, if it can name a file in this folder on any system.
fn plain_name(given: &str) -> Result<&str, Failure> {
    let given = given.trim();
    let name = given
        .strip_suffix(".ron")
        .or(given.strip_suffix(".harm"))
        .unwrap_or(given);

    if name.is_empty()
        || name.starts_with(['.', '-'])
        || name.contains(NOT_IN_FILE_NAMES)
        || printable(name) != name
    {
        return Err(Failure::advised(
            format!("`{given}` cannot name a new ruleset"),
            "give a plain name, such as `my_game`: the files go in this folder",
        ));
    }
    Ok(name)
}

fn refuse_if_taken(file: &str) -> Result<(), Failure> {
    // A link that leads nowhere takes the name too.
    if fs::symlink_metadata(file).is_ok() {
        return Err(Failure::advised(
            format!("`{file}` exists already"),
            "choose another name. Nothing was written",
        ));
    }
    Ok(())
}

/// As a shell needs it.
fn as_typed(file: &str) -> String {
    if file.contains(' ') {
        format!("\"{file}\"")
    } else {
        file.into()
    }
}

/// As RON writes text.
fn quoted(text: &str) -> String {
    let escaped = text.replace('\\', "\\\\").replace('"', "\\\"");
    format!("\"{}\"", printable(&escaped))
}
