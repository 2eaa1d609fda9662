//! Carries out the prompt's own commands.

use std::io::Write;

use super::{Session, no_ruleset};
use crate::{
    commands::play::{
        command::{Command, CommandLine},
        held::HeldOutput,
        help, sheets,
        table::Roller,
    },
    failure::Failure,
};

impl Session<'_> {
    pub(super) fn obey(&mut self, line: &CommandLine, out: &mut HeldOutput) -> Result<(), Failure> {
        match line.command()? {
            Command::Help { topic } => help::show(self.game(), topic, out),
            Command::Sheet { name: "" } => sheets::show_current(&self.table()?.game, out),
            Command::Sheet { name } => sheets::show_named(&self.table()?.game, name, out),
            Command::Write { file } => self.write_scenario(file, out),
            Command::Undo => self.table()?.undo(out),
            Command::Cancel if self.is_asking() => self.table()?.cancel(out),
            Command::Cancel => Err(Failure::advised(
                "no question is waiting".into(),
                "`undo` takes back the latest line",
            )),
            Command::Dice(roller) => {
                self.set_roller(roller);
                let notice = match roller {
                    Roller::Players => "Each roll will be asked for.",
                    Roller::Program => "harm will roll the dice.",
                };
                Ok(writeln!(out, "{notice}")?)
            }
            Command::Quit => {
                self.has_ended = true;
                Ok(())
            }
        }
    }

    fn write_scenario(&mut self, file: &str, out: &mut HeldOutput) -> Result<(), Failure> {
        // No file may hold a line that is then taken back, and a stream must get its text in order.
        self.save_and_show(out)?;
        let Some(table) = &self.table else {
            return Err(no_ruleset(self.lines_read));
        };
        self.writer.write(file, &table.record, &table.game, out)
    }

    pub(super) fn set_roller(&mut self, roller: Roller) {
        self.roller = roller;
        if let Some(table) = &mut self.table {
            table.set_roller(roller);
        }
    }
}
