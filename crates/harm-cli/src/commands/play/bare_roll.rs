//! `roll 1d20+5`: dice that belong to no rule. To the game, such a line is a `measure`.

use std::io::{self, Write};

use harm_engine::{Error, Fact, Step, printable};

use super::lines::{STDIN, keyword};
use crate::{
    failure::Failure,
    show::{BOLD, DIM},
};

pub const ROLL: &str = "roll";
const MEASURE: &str = "measure";
const HOW_TO_ROLL: &str = "it is written like `roll 1d20+5`";

pub struct BareRoll<'a> {
    /// All that follows the word `roll`.
    dice: &'a str,
    /// How many characters of the line stand before that.
    columns_before: usize,
    line_number: usize,
}

impl<'a> BareRoll<'a> {
    /// `None` unless the clause starts with `roll`.
    pub fn read(clause: &'a str, line_number: usize) -> Option<Self> {
        if keyword(clause) != ROLL {
            return None;
        }
        let dice = clause.trim_start().trim_start_matches(char::is_alphabetic);
        Some(Self {
            dice,
            columns_before: clause.chars().count() - dice.chars().count(),
            line_number,
        })
    }

    /// The line that the game is given.
    pub fn as_measure(&self) -> Result<String, Failure> {
        if self.dice.trim().is_empty() {
            return Err(self.failure(0, "this `roll` names no dice", HOW_TO_ROLL));
        }
        Ok(format!("{MEASURE}{}", self.dice))
    }

    /// Tells of an error in that line as one in what was typed.
    pub fn explain(&self, error: Error) -> Failure {
        let Some(problem) = error.problems().first() else {
            return error.into();
        };
        let offset = match &problem.at {
            Some(at) if at.line == 1 => at.column.saturating_sub(MEASURE.len() + 1),
            _ => 0,
        };
        let help = problem
            .help
            .as_deref()
            .filter(|help| !help.contains(MEASURE));
        self.failure(offset, &problem.message, help.unwrap_or(HOW_TO_ROLL))
    }

    /// For dice that read a sheet, in a game that has none.
    pub fn lacks_character(&self) -> Failure {
        let message = "this reads a sheet, and there is no character yet";
        self.failure(0, message, "add one with `character NAME`")
    }

    /// Shows the steps of its `measure`.
    pub fn show(&self, steps: &[Step], out: &mut impl Write) -> io::Result<()> {
        writeln!(
            out,
            "{BOLD}> {ROLL} {}{BOLD:#}",
            printable(self.dice.trim())
        )?;
        for step in steps {
            match &step.fact {
                Fact::Measure { value, .. } => {
                    writeln!(out, "  Comes to {}", printable(&value.to_string()))?;
                }
                _ => writeln!(out, "  {DIM}{}{DIM:#}", printable(&step.text))?,
            }
        }
        Ok(())
    }

    /// `offset` counts from the end of the word `roll`.
    fn failure(&self, offset: usize, message: &str, help: &str) -> Failure {
        let line = self.line_number;
        let column = self.columns_before + offset + 1;
        Failure::advised(format!("{STDIN}:{line}:{column}: {message}"), help)
    }
}
