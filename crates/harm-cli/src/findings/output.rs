//! The flags that pick the form of the output, and where each form goes.

use std::{
    io::Write,
    path::{Path, PathBuf},
};

use harm_engine::Scenario;

use super::{Findings, csv};
use crate::{
    chart,
    failure::Failure,
    files::{self, Existing, has_extension},
    show,
};

/// The flags that pick the form of the output.
#[derive(clap::Args)]
pub struct Output {
    /// Print JSON
    #[arg(long)]
    pub json: bool,
    /// Print CSV, or write it to FILE
    #[arg(long, value_name = "FILE")]
    csv: Option<Option<PathBuf>>,
    /// Print a chart as SVG, or write it to FILE
    #[arg(long, value_name = "FILE")]
    svg: Option<Option<PathBuf>>,
}

impl Output {
    /// Refuses flags that make no sense. Call it before solving, which may take a while.
    pub fn check(&self) -> Result<(), Failure> {
        if self.printed_forms() > 1 {
            let message = "only one of `--json`, `--csv` and `--svg` can be printed. \
                           Give the others a file: `--svg odds.svg`";
            return Err(Failure::Unplaced(message.into()));
        }

        for flag in [&self.csv, &self.svg] {
            if let Some(Some(path)) = flag
                && (has_extension(path, "harm") || has_extension(path, "ron"))
            {
                return Err(Failure::Unplaced(format!(
                    "`{}` would be written over, because it follows `--csv` or `--svg`. \
                     Put that flag last",
                    path.display()
                )));
            }
        }
        Ok(())
    }

    /// Gives each form that was asked for, and the one for people if no other is printed.
    pub fn show(
        &self,
        out: &mut impl Write,
        title: &str,
        findings: &impl Findings,
    ) -> Result<(), Failure> {
        if let Some(file) = &self.csv {
            send(out, file.as_deref(), &csv::text(&findings.csv())?)?;
        }
        if let Some(file) = &self.svg {
            let svg = chart::svg(title, &findings.panels())?;
            send(out, file.as_deref(), &svg)?;
        }
        if self.json {
            show::json(out, findings)?;
        }
        if self.printed_forms() == 0 {
            write!(out, "{findings}")?;
        }
        Ok(())
    }

    /// How many of the flags ask for standard output.
    fn printed_forms(&self) -> usize {
        let is_printed = [self.json, self.csv == Some(None), self.svg == Some(None)];
        is_printed.into_iter().filter(|printed| *printed).count()
    }
}

fn send(out: &mut impl Write, file: Option<&Path>, text: &str) -> Result<(), Failure> {
    match file {
        Some(path) => files::write(path, text, Existing::Replace),
        None => Ok(out.write_all(text.as_bytes())?),
    }
}

/// The game's name, and the scenario's file.
pub fn chart_title(scenario: &Scenario, path: &Path) -> String {
    let game = scenario.ruleset().name();
    let file = path.file_stem().unwrap_or_default();
    format!("{game}: {}", file.display())
}
