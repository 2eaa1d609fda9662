//! Starting a session, and keeping its save up to date.

use std::{io::Write, path::Path};

use harm_engine::{Game, Ruleset, printable};

use super::{Checkpoint, Session};
use crate::{
    commands::{
        fresh_seed,
        play::{
            arguments::Arguments,
            held::HeldOutput,
            help,
            input::InputKind,
            lines::STDIN,
            record::Record,
            save::SaveFile,
            sheets,
            table::{Roller, Table},
            write::ScenarioWriter,
        },
    },
    failure::Failure,
    show::DIM,
};

impl<'a> Session<'a> {
    /// Opens the save or the ruleset, if there is one yet.
    pub fn start(
        arguments: &'a Arguments,
        input: InputKind,
        out: &mut HeldOutput,
    ) -> Result<Self, Failure> {
        let given = arguments.given_ruleset()?;
        let mut session = Self::new(arguments, input)?;

        let resumed = match &session.save_file {
            Some(file) => file.resume(given, &arguments.changes)?,
            None => None,
        };
        if let Some((game, record)) = resumed
            && let Some(path) = &arguments.save
        {
            session.resume_game(game, record, path, out)?;
        } else if let Some(given) = given {
            session.begin_game(&arguments.changes.ruleset(given)?, out)?;
        }

        if input == InputKind::Terminal {
            match session.table {
                Some(_) => writeln!(
                    out,
                    "{DIM}Type an event, or `help`. Tab completes names.{DIM:#}"
                )?,
                None => writeln!(out, "{}", help::no_ruleset())?,
            }
        }
        session.save_and_show(out)?;
        Ok(session)
    }

    fn new(arguments: &'a Arguments, input: InputKind) -> Result<Self, Failure> {
        let roller = if arguments.own_dice {
            Roller::Players
        } else {
            Roller::Program
        };
        Ok(Self {
            arguments,
            input,
            seed: arguments.seed.unwrap_or_else(fresh_seed),
            roller,
            table: None,
            save_file: arguments.save.as_deref().map(SaveFile::open).transpose()?,
            checkpoint: Checkpoint::default(),
            lines_read: 0,
            block: None,
            incomplete: None,
            writer: ScenarioWriter::default(),
            has_ended: false,
        })
    }

    pub(super) fn begin_game(
        &mut self,
        ruleset: &Ruleset,
        out: &mut HeldOutput,
    ) -> Result<(), Failure> {
        let game = Game::new(ruleset, self.seed);
        let mut table = Table::new(game, Record::new(ruleset)?, self.roller);
        table.is_unsaved = true;
        self.table = Some(table);

        let name = printable(ruleset.name());
        Ok(writeln!(out, "{DIM}{name}, seed {}{DIM:#}", self.seed)?)
    }

    fn resume_game(
        &mut self,
        game: Game,
        record: Record,
        path: &Path,
        out: &mut HeldOutput,
    ) -> Result<(), Failure> {
        let banner = format!("{}, resumed from {}", game.ruleset().name(), path.display());
        writeln!(out, "{DIM}{}{DIM:#}", printable(&banner))?;

        let mut table = Table::new(game, record, self.roller);
        sheets::show_all(&table.game, out)?;
        table.show_question(out)?;
        self.checkpoint.table = Some(table.clone());
        self.table = Some(table);
        Ok(())
    }

    /// Saves what has been played, and only then shows it, so that whatever has been seen is safe.
    /// What cannot be saved is taken back unseen.
    pub fn save_and_show(&mut self, out: &mut HeldOutput) -> Result<(), Failure> {
        if let Some(file) = &mut self.save_file
            && let Some(table) = &mut self.table
            && table.is_unsaved
        {
            if let Err(failure) = file.write(&table.game, &table.record) {
                out.drop_output();
                out.show()?;
                return Err(self.return_to_checkpoint(failure));
            }
            table.is_unsaved = false;
            self.checkpoint = Checkpoint {
                table: Some(table.clone()),
                lines_read: self.lines_read,
            };
        }
        Ok(out.show()?)
    }

    /// Takes back what could not be saved, and says so under the failure.
    fn return_to_checkpoint(&mut self, failure: Failure) -> Failure {
        self.table = self.checkpoint.table.clone();
        self.incomplete = None;
        self.set_roller(self.roller);

        let lost = match self.input {
            InputKind::Terminal => "that is taken back, since it could not be saved".into(),
            InputKind::Pipe => {
                // A script must not go on believing that its lines are safe.
                self.has_ended = true;
                let first_lost = self.checkpoint.lines_read + 1;
                format!("play stops, and the lines from {STDIN}:{first_lost} on are not kept")
            }
        };
        if self.lines_read == 0 {
            return failure;
        }
        Failure::Both(Box::new([failure, Failure::Unplaced(lost)]))
    }
}
