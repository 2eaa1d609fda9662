//! The `write` command, which prints what has been played as a scenario, or puts it in a file.

use std::{
    io::Write,
    path::{Path, PathBuf},
};

use harm_engine::{Game, printable};

use super::{
    held::HeldOutput,
    lines::STDIN,
    record::Record,
    trial::{Finding, TriedScenario},
};
use crate::{
    failure::Failure,
    files::{self, Existing},
};

#[derive(Default)]
pub struct ScenarioWriter {
    /// The files written in this run, which alone may be written over.
    written: Vec<PathBuf>,
}

impl ScenarioWriter {
    /// With no file's name, it prints the scenario.
    pub fn write(
        &mut self,
        file: &str,
        record: &Record,
        game: &Game,
        out: &mut HeldOutput,
    ) -> Result<(), Failure> {
        let mut path = PathBuf::from(if file.is_empty() { STDIN } else { file });
        let is_device = path.starts_with("/dev") && files::is_stream(&path);
        if path.extension().is_none() && !is_device {
            path.set_extension("harm");
        }
        // What goes to a device names its ruleset from the working folder.
        let home = if is_device { Path::new(STDIN) } else { &path };
        let scenario = TriedScenario::new(record, game, home)?;

        if file.is_empty() {
            for line in &scenario.lines {
                writeln!(out, "{}", printable(line))?;
            }
        } else {
            self.write_file(path, &scenario, out)?;
        }
        if let Some(doubt) = doubt(scenario.finding) {
            out.warn(format!(
                "this scenario has the lines that were played, but {doubt}"
            ));
        }
        Ok(())
    }

    fn write_file(
        &mut self,
        path: PathBuf,
        scenario: &TriedScenario,
        out: &mut HeldOutput,
    ) -> Result<(), Failure> {
        let existing = if self.written.contains(&path) {
            Existing::Replace
        } else {
            Existing::Keep
        };
        files::write(&path, &(scenario.lines.join("\n") + "\n"), existing)?;

        write!(out, "Wrote {}", printable(&path.to_string_lossy()))?;
        if scenario.finding == Finding::SameSheets {
            write!(out, ", which `harm run` replays")?;
        }
        match scenario.comment_count() {
            0 => writeln!(out, ".")?,
            count => writeln!(
                out,
                ". Lines that would not hold there are comments: {count}."
            )?,
        }
        self.written.push(path);
        Ok(())
    }
}

/// Why the scenario may not replay what happened.
fn doubt(finding: Finding) -> Option<&'static str> {
    match finding {
        Finding::SameSheets => None,
        Finding::OtherSheets => Some(
            "it comes to other sheets than these: the ruleset has changed, or the save did not \
             hold every line",
        ),
        Finding::RulesDoNotLoad => {
            Some("it is untried, because its `use` line does not load as the ruleset now stands")
        }
    }
}
