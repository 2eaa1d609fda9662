//! One run of `harm play`. It works out what each line of input is: part of a block, a command, an
//! answer, or something to play.

mod commands;
mod saving;

use std::io::Write;

use harm_engine::{Asking, Call, Game, Scenario, Source, printable};

use super::{
    arguments::Arguments,
    bare_roll::{BareRoll, ROLL},
    block::Block,
    command::{Command, CommandLine},
    complete::{LINE_WORDS, Words},
    held::HeldOutput,
    help,
    input::InputKind,
    lines::{STDIN, at_line, follows_a_name, is_check, keyword},
    missing_character::MissingCharacter,
    record::Record,
    save::SaveFile,
    table::{Roller, Table, Verdict},
    write::ScenarioWriter,
};
use crate::{failure::Failure, show::DIM};

pub struct Session<'a> {
    arguments: &'a Arguments,
    input: InputKind,
    seed: u64,
    roller: Roller,
    /// There is none until a ruleset is named.
    table: Option<Table>,
    /// The file that `--save` names.
    save_file: Option<SaveFile>,
    /// Where to go back to if the next save fails.
    checkpoint: Checkpoint,
    lines_read: usize,
    block: Option<Block>,
    /// A line that waits to be told whom it means. The game knows nothing of it.
    incomplete: Option<MissingCharacter>,
    writer: ScenarioWriter,
    pub has_ended: bool,
}

/// How things stood when they were last saved and shown.
#[derive(Default)]
struct Checkpoint {
    table: Option<Table>,
    lines_read: usize,
}

/// Taking input.
impl Session<'_> {
    pub fn prompt(&self) -> &'static str {
        if self.block.is_some() {
            "  ... "
        } else if self.is_asking() || self.incomplete.is_some() {
            "answer> "
        } else {
            "play> "
        }
    }

    /// What Tab can offer now.
    pub fn words(&self) -> Words {
        match &self.incomplete {
            Some(line) => Words::Answers(
                line.offered
                    .iter()
                    .map(|name| printable(name).into())
                    .collect(),
            ),
            None => Words::of(self.game()),
        }
    }

    /// Takes what was read as one line. It may be several: what is pasted into a terminal comes all
    /// at once, and so does a file with unusual line ends.
    pub fn take_input(&mut self, text: &str, out: &mut HeldOutput) -> Result<(), Failure> {
        for counted_line in text.replace("\r\n", "\n").split(['\n', '\r']) {
            self.lines_read += 1;
            // These end a line too, though an editor counts none.
            for line in counted_line.split(['\u{2028}', '\u{2029}']) {
                self.take_line(line, out)?;
                if self.has_ended {
                    return Ok(());
                }
            }
        }
        Ok(())
    }

    /// Counts a line that is not text, and gives its error.
    pub fn take_unreadable_line(&mut self) -> Failure {
        self.lines_read += 1;
        if let Some(block) = &mut self.block {
            block.push_unreadable_line();
        }
        Failure::Unplaced(at_line(self.lines_read, "this line is not UTF-8 text"))
    }

    /// Ctrl-C gives up the block that is being typed, or else the line that is waiting.
    pub fn cancel(&mut self, out: &mut HeldOutput) -> Result<(), Failure> {
        if self.block.take().is_some() {
            return Ok(());
        }
        if self.incomplete.take().is_some() || self.is_asking() {
            return self.table()?.cancel(out);
        }
        Ok(writeln!(
            out,
            "{DIM}To leave, type `quit` or press Ctrl-D.{DIM:#}"
        )?)
    }

    /// The input has run out. A save keeps a waiting question for the next run. Without one, a pipe
    /// ends as a scenario would.
    pub fn end(&mut self, out: &mut HeldOutput) -> Result<(), Failure> {
        self.has_ended = true;
        if let Some(line) = self.incomplete.take() {
            return Err(line.error.into());
        }
        if let Some(block) = self.block.take() {
            return self.table()?.play(&block.text, block.lines_before, out);
        }
        if self.input == InputKind::Pipe && self.is_asking() && self.save_file.is_none() {
            return self.table()?.leave_unanswered(out);
        }
        Ok(())
    }

    fn take_line(&mut self, line: &str, out: &mut HeldOutput) -> Result<(), Failure> {
        if let Some(mut block) = self.block.take() {
            block.push(line);
            if block.is_closed() {
                return self.table()?.play(&block.text, block.lines_before, out);
            }
            self.block = Some(block);
            return Ok(());
        }
        if is_blank(line) && !self.enter_would_roll() {
            return Ok(());
        }

        if let Some(incomplete) = self.incomplete.take() {
            return self.take_character(incomplete, line, out);
        }

        // An option hides a command of its name, unless that has a `/`.
        match self.as_command(line) {
            Some(command) if command.has_slash || !self.is_asking() => self.obey(&command, out),
            _ if self.is_asking() => self.take_answer(line, out),
            _ => self.play_line(line, out),
        }
    }

    /// Takes a line while a question waits. If it is no answer, it may still be something else.
    fn take_answer(&mut self, line: &str, out: &mut HeldOutput) -> Result<(), Failure> {
        let Verdict::Wrong(wrong) = self.table()?.answer(line, out)? else {
            return Ok(());
        };
        if let Some(command) = self.as_command(line) {
            return self.obey(&command, out);
        }
        if self.input == InputKind::Terminal || !self.is_scenario_line(line) {
            return Err(wrong);
        }

        // Piped lines need not answer, as a scenario's need not.
        let earlier = self.table()?.leave_unanswered(out);
        match (earlier, self.play_line(line, out)) {
            (Err(first), Err(second)) => Err(Failure::Both(Box::new([first, second]))),
            (first, second) => first.and(second),
        }
    }

    /// Takes a line while another waits to be told whom it means. Any line that moves play on gives
    /// that one up, and its error is then shown.
    fn take_character(
        &mut self,
        incomplete: MissingCharacter,
        line: &str,
        out: &mut HeldOutput,
    ) -> Result<(), Failure> {
        if let Some(whole) = incomplete.answered(line, &self.table()?.game) {
            return self.play_or_ask_who(&whole, incomplete.lines_before, out);
        }
        let command = self.as_command(line);
        let result = match command.as_ref().map(CommandLine::command) {
            Some(Ok(Command::Cancel | Command::Undo)) => return self.table()?.cancel(out),
            Some(Ok(Command::Quit)) => {
                self.has_ended = true;
                return Err(incomplete.error.into());
            }

            None if self.is_scenario_line(line) => {
                out.fail(incomplete.error.into());
                return self.play_line(line, out);
            }
            None => Err(MissingCharacter::wrong_answer(line)),
            Some(_) => self.take_line(line, out),
        };
        self.incomplete = Some(incomplete);
        result
    }

    fn play_line(&mut self, line: &str, out: &mut HeldOutput) -> Result<(), Failure> {
        let lines_before = self.lines_read - 1;
        let rest = self.take_leading_clauses(line, out)?;
        if let Some(block) = Block::open(rest, lines_before) {
            self.block = Some(block);
            return Ok(());
        }
        if is_blank(rest) {
            return Ok(());
        }
        self.play_or_ask_who(rest, lines_before, out)
    }

    fn play_or_ask_who(
        &mut self,
        line: &str,
        lines_before: usize,
        out: &mut HeldOutput,
    ) -> Result<(), Failure> {
        let table = self.table()?;
        let result = table.play(line, lines_before, out);
        if let Err(Failure::Problems(error)) = &result
            && let Some(incomplete) =
                MissingCharacter::in_line(line, lines_before, error, &mut table.game)
        {
            incomplete.ask(out)?;
            self.incomplete = Some(incomplete);
            return Ok(());
        }
        result
    }

    /// A `use`, a check or a bare `roll` is dealt with by itself. This takes any that start a line, one at a time,
    /// and gives the rest of it.
    fn take_leading_clauses<'l>(
        &mut self,
        line: &'l str,
        out: &mut HeldOutput,
    ) -> Result<&'l str, Failure> {
        let lines_before = self.lines_read - 1;
        let mut rest = line;
        loop {
            let (span, _) = Scenario::skim(rest);
            let clause = &rest[..span.end];
            match keyword(clause).as_str() {
                "use" => self.use_ruleset(clause, out)?,
                "expect" | "measure" => self.table()?.play(clause, lines_before, out)?,
                _ if !self.is_event(ROLL)
                    && let Some(roll) = BareRoll::read(clause, self.lines_read) =>
                {
                    self.table()?.roll_bare(&roll, clause, out)?;
                }
                _ if is_check(clause) => {
                    self.table()?.record_check(clause);
                    let notice = "Kept for `write`: only `harm test` checks such a line.";
                    writeln!(out, "{DIM}{notice}{DIM:#}")?;
                }
                _ => return Ok(rest),
            }
            rest = rest[span.end..].trim_start_matches([';', ' ', '\t']);
        }
    }

    fn use_ruleset(&mut self, line: &str, out: &mut HeldOutput) -> Result<(), Failure> {
        let options = self.arguments.changes.options()?;
        let scenario = Scenario::load(Source::new(STDIN, line), &options)
            .map_err(|error| error.moved(STDIN, STDIN, self.lines_read - 1))?;
        let wanted = Record::new(scenario.ruleset())?;

        if let Some(table) = &self.table {
            if table.record.has_same_rules(&wanted) {
                return Ok(());
            }
            if table.game.characters().len() > 0 || !table.record.lines.is_empty() {
                let message = "this sitting is under way, and a sitting has one ruleset";
                return Err(Failure::advised(
                    at_line(self.lines_read, message),
                    "start another `harm play`. With `--save`, it can go on under other rules or \
                     settings",
                ));
            }
        }
        self.begin_game(scenario.ruleset(), out)
    }
}

/// How things stand.
impl Session<'_> {
    fn game(&self) -> Option<&Game> {
        self.table.as_ref().map(|table| &table.game)
    }

    fn table(&mut self) -> Result<&mut Table, Failure> {
        self.table
            .as_mut()
            .ok_or_else(|| no_ruleset(self.lines_read))
    }

    fn is_asking(&self) -> bool {
        self.game().and_then(Game::question).is_some()
    }

    /// At a terminal, an empty line leaves a roll to the game's own dice.
    fn enter_would_roll(&self) -> bool {
        let question = self.game().and_then(Game::question);
        self.input == InputKind::Terminal
            && question.is_some_and(|question| matches!(question.asking, Asking::Roll { .. }))
    }

    /// An event hides a command of its name, unless that has a `/`.
    fn as_command<'l>(&self, line: &'l str) -> Option<CommandLine<'l>> {
        CommandLine::split(line)
            .filter(|command| command.has_slash || !self.is_event(&command.name))
    }

    /// Whether a line is plainly something to play, and not an answer that is misspelt.
    fn is_scenario_line(&self, line: &str) -> bool {
        let word = keyword(line);
        if word.is_empty() {
            return line.contains(':') || self.changes_a_let(line);
        }
        // These words are not reserved, so one that stands alone may be meant as an option.
        let has_more = line.split_whitespace().nth(1).is_some();
        let is_line_word = word == ROLL || LINE_WORDS.contains(&word.as_str());
        (is_line_word && has_more)
            || Scenario::keywords().contains(&word.as_str())
            || self.is_event(&word)
    }

    /// An answer can have the same form, as `nerve=flee` does.
    fn changes_a_let(&self, line: &str) -> bool {
        let (name, rest) = line.split_at(line.find(['=', '+', '-', '−']).unwrap_or(0));
        follows_a_name(rest)
            && self
                .table
                .as_ref()
                .is_some_and(|table| table.record.has_let(name))
    }

    fn is_event(&self, word: &str) -> bool {
        self.game()
            .is_some_and(|game| Call::new(game.ruleset(), word).is_ok())
    }
}

/// Whether a line holds nothing but space or a comment.
fn is_blank(line: &str) -> bool {
    let (clause, open_braces) = Scenario::skim(line);
    clause.is_empty() && open_braces == 0
}

fn no_ruleset(line_number: usize) -> Failure {
    let message = at_line(line_number, "there is no ruleset yet");
    Failure::advised(message, &help::no_ruleset())
}
