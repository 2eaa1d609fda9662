//! Printing what no scenario can reach.

use std::io::{self, Write};

use harm_balance::{CoveredFile, TestCoverage};
use harm_engine::{Part, printable};

use crate::show::{BOLD, DIM};

pub(super) fn print(out: &mut impl Write, coverage: &TestCoverage) -> io::Result<()> {
    for file in &coverage.files {
        print_file(out, file)?;
    }
    for scenario in &coverage.sampled {
        writeln!(
            out,
            "\n{} has too many ways to follow them all, so it may reach more.",
            printable(scenario)
        )?;
    }
    Ok(())
}

fn print_file(out: &mut impl Write, file: &CoveredFile) -> io::Result<()> {
    let name = printable(&file.file);
    let total = file.parts.len();
    let reached = file.parts.iter().filter(|covered| covered.reached).count();
    writeln!(
        out,
        "\n{BOLD}{name}: {reached} of {total} parts reached{BOLD:#}"
    )?;

    for covered in &file.parts {
        if !covered.reached {
            print_missed(out, &covered.part)?;
        }
    }
    Ok(())
}

fn print_missed(out: &mut impl Write, part: &Part) -> io::Result<()> {
    writeln!(
        out,
        "  not reached: {} `{}`  {DIM}{}{DIM:#}",
        part.kind,
        printable(&part.name),
        printable(&part.at.to_string())
    )
}
