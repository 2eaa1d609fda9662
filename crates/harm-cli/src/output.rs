//! The flags that pick the form of the output, and where each form goes.

use std::{
    io::Write,
    path::{Path, PathBuf},
};

use harm_findings::Findings;
use serde::Serialize;

use crate::{
    failure::Failure,
    files::{self, Existing, has_extension},
    show,
    watch::{Watch, show_changes},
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
    /// Print one page with the charts, the tables and the texts that they came from, or write it to FILE
    #[arg(long, value_name = "FILE")]
    html: Option<Option<PathBuf>>,
    #[command(flatten)]
    pub watch: Watch,
}

impl Output {
    /// Refuses flags that make no sense. Call it before solving, which may take a while.
    pub fn check(&self) -> Result<(), Failure> {
        if self.printed_forms() > 1 {
            let message = "only one of `--json`, `--csv`, `--svg` and `--html` can be printed. \
                           Give the others a file: `--svg odds.svg`";
            return Err(Failure::Unplaced(message.into()));
        }

        for path in self.flags().into_iter().flatten().flatten() {
            check_is_no_input(path, "`--csv`, `--svg` or `--html`")?;
        }
        Ok(())
    }

    /// Gives each form that was asked for, and the one for people if no other is printed.
    pub fn show(
        &self,
        out: &mut impl Write,
        data: &impl Serialize,
        findings: &Findings<'_>,
    ) -> Result<(), Failure> {
        let forms = [Findings::csv, Findings::svg, Findings::html];
        for (flag, form) in self.flags().into_iter().zip(forms) {
            if let Some(file) = flag {
                send(out, file.as_deref(), &form(findings))?;
            }
        }
        if self.json {
            show::json(out, data)?;
        }
        if self.printed_forms() == 0 {
            write!(out, "{findings}")?;
        }
        match (self.watch.is_on, self.printed_forms()) {
            (false, _) => {}
            (true, 0) => show_changes(out, findings.reports())?,
            // A program is reading standard output.
            (true, _) => {
                out.flush()?;
                _ = show_changes(&mut anstream::stderr(), findings.reports());
            }
        }
        Ok(())
    }

    /// How many of the flags ask for standard output.
    fn printed_forms(&self) -> usize {
        let printed = self.flags().into_iter().filter(|flag| **flag == Some(None));
        printed.count() + usize::from(self.json)
    }

    /// Those that may name a file.
    fn flags(&self) -> [&Option<Option<PathBuf>>; 3] {
        [&self.csv, &self.svg, &self.html]
    }
}

/// Refuses to write over a ruleset or a scenario that was taken for the file of one of these flags.
pub fn check_is_no_input(path: &Path, flags: &str) -> Result<(), Failure> {
    if has_extension(path, "harm") || has_extension(path, "ron") {
        return Err(Failure::Unplaced(format!(
            "`{}` would be written over, because it follows {flags}. Put that flag last",
            path.display()
        )));
    }
    Ok(())
}

/// Writes a text to a file, or with none prints it.
pub fn send(out: &mut impl Write, file: Option<&Path>, text: &str) -> Result<(), Failure> {
    match file {
        Some(path) => files::write(path, text, Existing::Replace),
        None => Ok(out.write_all(text.as_bytes())?),
    }
}
