//! `harm list`: the bundled systems.

use std::io::Write;

use harm_engine::Ruleset;

use crate::{failure::Failure, show::BOLD};

/// List the bundled systems, or print one's text
#[derive(clap::Args)]
#[command(after_help = "Examples:
  harm list
  harm list NAME > mine.ron     Take a copy to change")]
pub struct Arguments {
    /// Print this system's ruleset
    name: Option<String>,
}

pub fn run(arguments: &Arguments, out: &mut impl Write) -> Result<(), Failure> {
    match &arguments.name {
        Some(name) => print_text(out, name),
        None => print_list(out),
    }
}

fn print_text(out: &mut impl Write, name: &str) -> Result<(), Failure> {
    let source = Ruleset::bundled_source(name)?;
    Ok(out.write_all(source.text().as_bytes())?)
}

fn print_list(out: &mut impl Write) -> Result<(), Failure> {
    let width = Ruleset::bundled_names().map(str::len).max().unwrap_or(0);
    for name in Ruleset::bundled_names() {
        let outline = Ruleset::bundled(name)?.outline();
        let title = outline.name;
        let about = outline.about.unwrap_or_default();
        writeln!(out, "{BOLD}{name:width$}{BOLD:#}  {title}. {about}")?;
    }
    Ok(())
}
