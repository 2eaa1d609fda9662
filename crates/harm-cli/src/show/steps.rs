//! A trace, in a terminal's bold and dim.

use std::io::{self, Write};

use harm_engine::Step;
use harm_findings::internals::{Emphasis, Naming, TraceLine, lay_out};

use super::{BOLD, DIM};

pub fn steps(out: &mut impl Write, steps: &[Step]) -> io::Result<()> {
    more_steps(out, steps, Naming::for_steps(steps), 0, true)
}

/// The first `shown` steps have been drawn already. Unless `finished`, more will follow the last.
pub fn more_steps(
    out: &mut impl Write,
    steps: &[Step],
    naming: Naming,
    shown: usize,
    finished: bool,
) -> io::Result<()> {
    for TraceLine { text, emphasis } in lay_out(steps, naming, shown, finished) {
        match emphasis {
            Emphasis::Strong => writeln!(out, "{BOLD}{text}{BOLD:#}")?,
            Emphasis::Plain => writeln!(out, "{text}")?,
            Emphasis::Faint => writeln!(out, "{DIM}{text}{DIM:#}")?,
        }
    }
    Ok(())
}
