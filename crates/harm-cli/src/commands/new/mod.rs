//! `harm new`

mod house_rule;

use std::{
    io::Write,
    path::{Path, PathBuf},
};

use harm_engine::{Value, printable};

use crate::{
    failure::Failure,
    files::{self, Existing},
};

/// Start a ruleset of your own, with a scenario that tests it
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  harm new mine                   Write mine.ron and mine.harm\n  harm new grim --from mine.ron   Start a house rule over another ruleset"
)]
pub struct Arguments {
    /// What to call the two files, which go in this folder
    name: String,
    /// Extend this ruleset, a file or a bundled name
    #[arg(long, value_name = "RULESET")]
    from: Option<PathBuf>,
}

pub fn run(arguments: &Arguments, out: &mut impl Write) -> Result<(), Failure> {
    let given = arguments.name.trim();
    let name = given
        .strip_suffix(".ron")
        .or(given.strip_suffix(".harm"))
        .unwrap_or(given);
    if name.is_empty()
        || name.starts_with(['.', '-'])
        || name.contains(|c| "/\\<>:\"|?*".contains(c))
        || printable(name) != name
    {
        let help = "give a plain name, such as `my_game`: the files go in this folder";
        return Err(Failure::advised(
            format!("`{given}` cannot name a new ruleset"),
            help,
        ));
    }
    let (ruleset, scenario) = (format!("{name}.ron"), format!("{name}.harm"));
    if let Some(taken) = [&ruleset, &scenario]
        .into_iter()
        .find(|file| Path::new(file).symlink_metadata().is_ok())
    {
        return Err(Failure::advised(
            format!("`{taken}` exists already"),
            "choose another name. Nothing was written",
        ));
    }
    let (rules, lines) = match &arguments.from {
        Some(base) => house_rule::texts(name, base)?,
        None => (
            include_str!("starter.ron").replace("NAME", &quoted(name)),
            include_str!("starter.harm").into(),
        ),
    };
    let start =
        "# A scenario: `harm run` explains each step, and `harm test` checks each `expect`.";
    let lines = format!(
        "{start}\nuse {}\n\n{lines}",
        Value::from(ruleset.as_str()).literal()
    );
    files::write(Path::new(&ruleset), &rules, Existing::Keep)?;
    files::write(Path::new(&scenario), &lines, Existing::Keep)
        .inspect_err(|_| _ = std::fs::remove_file(&ruleset))?;
    let typed = |file: &str| {
        if file.contains(' ') {
            format!("\"{file}\"")
        } else {
            file.into()
        }
    };
    let (run, play) = (typed(&scenario), typed(&ruleset));
    Ok(writeln!(
        out,
        "Wrote {ruleset} and {scenario}. Try:\n  harm run {run}\n  harm test {run}\n  harm play {play}"
    )?)
}

/// As RON writes text.
fn quoted(text: &str) -> String {
    format!(
        "\"{}\"",
        printable(&text.replace('\\', "\\\\").replace('"', "\\\""))
    )
}
