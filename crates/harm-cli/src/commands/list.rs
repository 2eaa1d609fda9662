//! `harm list`

use std::io::Write;

use harm_engine::Ruleset;

use crate::{failure::Failure, show::BOLD};

/// List the bundled systems, or print one's text
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  harm list\n  harm list NAME > mine.ron     Take a copy to change"
)]
pub struct Arguments {
    /// Print this system's ruleset
    name: Option<String>,
}

pub fn run(arguments: &Arguments, out: &mut impl Write) -> Result<(), Failure> {
    if let Some(name) = &arguments.name {
        return Ok(out.write_all(Ruleset::bundled_source(name)?.text().as_bytes())?);
    }
    let width = Ruleset::bundled_names().map(str::len).max().unwrap_or(0);
    for name in Ruleset::bundled_names() {
        let outline = Ruleset::bundled(name)?.outline();
        writeln!(
            out,
            "{BOLD}{name:width$}{BOLD:#}  {}. {}",
            outline.name,
            outline.about.unwrap_or_default()
        )?;
    }
    Ok(())
}
