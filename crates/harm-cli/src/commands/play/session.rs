//! What each line of input is: part of a block, a command, an answer, or something to play.

use std::{
    io::Write,
    path::{Path, PathBuf},
};

use harm_engine::{Asking, Game, Limits, Ruleset, Scenario, Source, fold, printable};

use super::{
    Arguments,
    complete::COMMANDS,
    held::Held,
    help,
    questions::{self, Answer},
    record::{Record, is_check, keyword},
    replay::{Fit, Replay},
    save,
    table::{INPUT, Table},
};
use crate::{
    failure::Failure,
    files::{self, Existing, LockedFile, has_extension},
    show::{self, DIM},
};

pub struct Session<'a> {
    arguments: &'a Arguments,
    is_piped: bool,
    seed: u64,
    own_dice: bool,
    /// There is none until a ruleset is named.
    table: Option<Table>,
    /// The file that `--save` names.
    save: Option<LockedFile>,
    /// The table as it was last saved and shown, to go back to if the next save fails.
    saved: Option<Table>,
    /// How many lines have been read.
    count: usize,
    /// How many had been read at the latest save.
    lines_saved: usize,
    block: Option<Block>,
    /// The scenarios written so far, which alone may be written over.
    written: Vec<PathBuf>,
    pub has_ended: bool,
}

/// Lines whose `{` is still open.
struct Block {
    text: String,
    after: usize,
    depth: isize,
}

impl<'a> Session<'a> {
    pub fn start(
        arguments: &'a Arguments,
        is_piped: bool,
        out: &mut Held,
    ) -> Result<Self, Failure> {
        let (seed, own_dice) = (
            arguments.seed.unwrap_or_else(crate::commands::fresh_seed),
            arguments.own_dice,
        );
        let mut session = Self {
            arguments,
            is_piped,
            seed,
            own_dice,
            table: None,
            save: None,
            saved: None,
            count: 0,
            lines_saved: 0,
            block: None,
            written: vec![],
            has_ended: false,
        };
        let given = arguments
            .ruleset
            .as_deref()
            .or(arguments.changes.rules.as_deref());
        if let Some(scenario) = given
            .filter(|path| has_extension(path, "harm"))
            .map(Path::display)
        {
            let help =
                format!("to play its lines, use `harm run {scenario}` or `harm play < {scenario}`");
            return Err(Failure::advised(
                format!("`{scenario}` is a scenario, and this needs a ruleset"),
                &help,
            ));
        }
        session.save = arguments
            .save
            .as_deref()
            .map(LockedFile::open)
            .transpose()?;
        let stored = session.save.as_ref().map_or(Ok(None), LockedFile::read)?;
        match (stored.zip(arguments.save.as_ref()), given) {
            (Some((text, path)), _) => {
                let (game, record) = save::resume(&text, path, given, &arguments.changes)?;
                let banner = format!("{}, resumed from {}", game.ruleset().name(), path.display());
                writeln!(out, "{DIM}{}{DIM:#}", printable(&banner))?;
                let table = session.table.insert(Table::new(game, record, own_dice));
                table.sheets(out)?;
                table.ask(out)?;
                session.saved = session.table.clone();
            }
            (None, Some(given)) => session.begin(&arguments.changes.ruleset(given)?, out)?,
            (None, None) if is_piped => {}
            (None, None) => writeln!(out, "{}", help::no_ruleset())?,
        }
        if !is_piped && session.table.is_some() {
            writeln!(
                out,
                "{DIM}Type an event, or `help`. Tab completes names.{DIM:#}"
            )?;
        }
        session.save_and_show(out)?;
        Ok(session)
    }

    fn begin(&mut self, ruleset: &Ruleset, out: &mut Held) -> Result<(), Failure> {
        let mut table = Table::new(
            Game::new(ruleset, self.seed),
            Record::new(ruleset)?,
            self.own_dice,
        );
        table.is_unsaved = true;
        self.table = Some(table);
        Ok(writeln!(
            out,
            "{DIM}{}, seed {}{DIM:#}",
            printable(ruleset.name()),
            self.seed
        )?)
    }

    /// Saves what has been played, and only then shows it, so that whatever has been seen is safe.
    /// What cannot be saved is taken back unseen.
    pub fn save_and_show(&mut self, out: &mut Held) -> Result<(), Failure> {
        if let Some(file) = &mut self.save
            && let Some(table) = self.table.as_mut().filter(|table| table.is_unsaved)
        {
            if let Err(failure) = save::write(file, &table.game, &table.record) {
                out.drop_output();
                out.show()?;
                return Err(self.go_back(failure));
            }
            table.is_unsaved = false;
            self.saved = Some(table.clone());
            self.lines_saved = self.count;
        }
        Ok(out.show()?)
    }

    /// Returns to the latest save, and says so under the failure.
    fn go_back(&mut self, failure: Failure) -> Failure {
        self.table = self.saved.clone();
        if let Some(table) = &mut self.table {
            table.set_own_dice(self.own_dice);
        }
        // A script must not go on believing that its lines are safe.
        self.has_ended |= self.is_piped;
        if self.count == 0 {
            return failure;
        }
        let lost = if self.is_piped {
            format!(
                "play stops, and the lines from {INPUT}:{} on are not kept",
                self.lines_saved + 1
            )
        } else {
            "that is taken back, since it could not be saved".into()
        };
        Failure::Both(Box::new([failure, Failure::Plain(lost)]))
    }

    pub fn game(&self) -> Option<&Game> {
        self.table.as_ref().map(|table| &table.game)
    }

    fn is_asking(&self) -> bool {
        self.game().is_some_and(|game| game.question().is_some())
    }

    fn table(&mut self) -> Result<&mut Table, Failure> {
        let message = format!("{INPUT}:{}:1: there is no ruleset yet", self.count);
        self.table
            .as_mut()
            .ok_or_else(|| Failure::advised(message, &help::no_ruleset()))
    }

    pub fn prompt(&self) -> &'static str {
        match self.block {
            Some(_) => "  ... ",
            None if self.is_asking() => "answer> ",
            None => "play> ",
        }
    }

    pub fn line(&mut self, line: &str, out: &mut Held) -> Result<(), Failure> {
        // What is pasted into a terminal comes all at once, and so does a file with unusual line ends.
        for line in line.replace("\r\n", "\n").split(['\n', '\r']) {
            self.count += 1;
            // These end a line too, though an editor counts none.
            for line in line.split(['\u{2028}', '\u{2029}']) {
                self.one_line(line, out)?;
                if self.has_ended {
                    return Ok(());
                }
            }
        }
        Ok(())
    }

    fn one_line(&mut self, line: &str, out: &mut Held) -> Result<(), Failure> {
        let (clause, opened) = Scenario::skim(line);
        if let Some(block) = &mut self.block {
            // Past the limit it will be refused, so there is no need to hold more of it.
            if block.text.len() <= Limits::default().file_size {
                block.text.extend(["\n", line]);
            }
            block.depth += opened;
            let closed = self.block.take_if(|block| block.depth <= 0);
            return closed.map_or(Ok(()), |block| {
                self.table()?.play(&block.text, block.after, out)
            });
        }
        let question = self.game().and_then(Game::question);
        let enter_rolls = !self.is_piped
            && question.is_some_and(|question| matches!(question.asking, Asking::Roll { .. }));
        if clause.is_empty() && opened == 0 && !enter_rolls {
            return Ok(());
        }
        if line.trim_start().starts_with('/') || !self.is_asking() {
            if let Some(done) = self.command(line, out) {
                return done;
            }
        } else if let Some(done) = self.answer(line, out) {
            return done;
        }
        // Piped lines need not answer, as a scenario's need not.
        let passed = if self.is_asking() {
            self.table()?.answer(Answer::Unanswered, out).map(drop)
        } else {
            Ok(())
        };
        match (passed, self.scenario_line(line, out)) {
            (Err(first), Err(second)) => Err(Failure::Both(Box::new([first, second]))),
            (first, second) => first.and(second),
        }
    }

    fn scenario_line(&mut self, line: &str, out: &mut Held) -> Result<(), Failure> {
        let (mut rest, after) = (line, self.count - 1);
        // These are dealt with one at a time, so each is parted from whatever follows it.
        while let (clause, _) = Scenario::skim(rest)
            && let first = &rest[..clause.end]
            && (keyword(first) == "use" || is_check(first))
        {
            match keyword(first).as_str() {
                "use" => self.use_ruleset(first, out)?,
                "expect" | "measure" => self.table()?.play(first, after, out)?,
                _ => {
                    self.table()?.note(first);
                    writeln!(
                        out,
                        "{DIM}Kept for `write`: only `harm test` checks such a line.{DIM:#}"
                    )?;
                }
            }
            rest = rest[clause.end..].trim_start_matches([';', ' ', '\t']);
        }
        match Scenario::skim(rest) {
            (_, depth @ 1..) => {
                self.block = Some(Block {
                    text: rest.into(),
                    after,
                    depth,
                })
            }
            (clause, 0) if clause.is_empty() => {}
            _ => self.table()?.play(rest, after, out)?,
        }
        Ok(())
    }

    /// Nothing, if the line is piped and is plainly the next thing to play.
    fn answer(&mut self, line: &str, out: &mut Held) -> Option<Result<(), Failure>> {
        let table = self.table.as_mut()?;
        let question = table.game.question()?.clone();
        let (clause, _) = Scenario::skim(line);
        // An entry's name may hold a `#`, so the whole line is tried before what precedes a comment.
        let read = match questions::read(&question, line) {
            whole @ Ok(Answer::Option(_)) => whole,
            _ => questions::read(&question, &line[clause]),
        };
        let wrong = match read.map(|answer| table.answer(answer, out)) {
            Ok(Ok(Err(wrong))) | Err(wrong) => wrong,
            Ok(done) => return Some(done.map(drop)),
        };
        if let Some(done) = self.command(line, out) {
            return Some(done);
        }
        let word = keyword(line);
        let is_line = word.is_empty() && line.contains(':')
            || Scenario::keywords().contains(&word.as_str())
            || self.is_event(&word);
        if self.is_piped && is_line {
            return None;
        }
        Some(Err(wrong))
    }

    fn is_event(&self, word: &str) -> bool {
        self.game()
            .is_some_and(|game| harm_engine::Call::new(game.ruleset(), word).is_ok())
    }

    fn use_ruleset(&mut self, line: &str, out: &mut Held) -> Result<(), Failure> {
        let scenario = Scenario::load(Source::new(INPUT, line), &self.arguments.changes.options()?);
        let scenario = scenario.map_err(|error| error.moved(INPUT, INPUT, self.count - 1))?;
        let wanted = Record::new(scenario.ruleset())?;
        match &self.table {
            Some(table)
                if table.record.origin == wanted.origin
                    && table.record.settings == wanted.settings =>
            {
                Ok(())
            }
            Some(table) if table.game.characters().len() > 0 || !table.record.lines.is_empty() => {
                Err(Failure::advised(
                    format!(
                        "{INPUT}:{}:1: this sitting is under way, and a sitting has one ruleset",
                        self.count
                    ),
                    "start another `harm play`. With `--save`, it can go on under other rules or settings",
                ))
            }
            _ => self.begin(scenario.ruleset(), out),
        }
    }

    /// Nothing, if the line is not a command. An event hides a command of its name, unless that has a `/`.
    fn command(&mut self, line: &str, out: &mut Held) -> Option<Result<(), Failure>> {
        let line = line.trim();
        let (is_forced, line) = line
            .strip_prefix('/')
            .map_or((false, line), |rest| (true, rest));
        let (word, rest) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
        let word = if word == "?" {
            "help".into()
        } else {
            fold(word)
        };
        let is_command = COMMANDS.contains(&word.as_str()) && !rest.trim_start().starts_with(':');
        let rest = if rest.trim_start().starts_with('#') {
            ""
        } else {
            rest.split(" #").next().unwrap_or_default()
        };
        (is_forced || is_command && !self.is_event(&word))
            .then(|| self.obey(&word, rest.trim().trim_matches(['"', '“', '”']), out))
    }

    fn obey(&mut self, command: &str, rest: &str, out: &mut Held) -> Result<(), Failure> {
        match (command, fold(rest).as_str()) {
            ("help", _) => help::show(self.game(), rest, out),
            ("quit" | "exit", "") => {
                self.has_ended = true;
                Ok(())
            }
            ("undo", "") => self.table()?.undo(out),
            ("cancel", "") if self.is_asking() => self.cancel(out),
            ("cancel", "") => Err(Failure::advised(
                "no question is waiting".into(),
                "`undo` takes back the latest line",
            )),
            ("sheet", _) => self.sheet(rest, out),
            ("dice", way @ ("own" | "auto")) => {
                self.own_dice = way == "own";
                self.table
                    .iter_mut()
                    .for_each(|table| table.set_own_dice(way == "own"));
                Ok(writeln!(
                    out,
                    "{}",
                    if self.own_dice {
                        "Each roll will be asked for."
                    } else {
                        "harm will roll the dice."
                    }
                )?)
            }
            ("dice", _) => Err(Failure::advised(
                "say whose dice to use".into(),
                "type `dice own` or `dice auto`",
            )),
            ("write", _) => self.write(rest, out),
            _ if COMMANDS.contains(&command) => Err(Failure::Plain(format!(
                "`{command}` stands alone on its line"
            ))),
            _ => Err(Failure::advised(
                format!("no command is called `{command}`"),
                &harm_engine::suggest(command, COMMANDS),
            )),
        }
    }

    fn sheet(&mut self, name: &str, out: &mut Held) -> Result<(), Failure> {
        let table = self.table()?;
        match table.game.question() {
            _ if !name.is_empty() => {
                show::sheet(out, &table.game.sheet(table.game.character(name)?)?)?
            }
            Some(question) => show::sheet(out, &question.sheet)?,
            None if table.game.characters().len() > 0 => table.sheets(out)?,
            None => {
                // The first event will bring in such a character, and looking should not.
                let mut trial = table.game.clone();
                let who = trial.add_character("", &[])?;
                show::sheet(out, &trial.sheet(who)?)?;
            }
        }
        Ok(())
    }

    fn write(&mut self, name: &str, out: &mut Held) -> Result<(), Failure> {
        // No file may hold a line that is then taken back, and a stream must get its text in order.
        self.save_and_show(out)?;
        let mut path = PathBuf::from(if name.is_empty() { INPUT } else { name });
        let is_device = path.starts_with("/dev") && files::is_stream(&path);
        if path.extension().is_none() && !is_device {
            path.set_extension("harm");
        }
        let table = self.table()?;
        let replay = Replay::of(
            &table.record,
            &table.game,
            if is_device { Path::new(INPUT) } else { &path },
        )?;
        if name.is_empty() {
            for line in replay.lines() {
                writeln!(out, "{}", printable(line))?;
            }
        } else {
            let existing = if self.written.contains(&path) {
                Existing::Replace
            } else {
                Existing::Keep
            };
            files::write(&path, &(replay.lines().join("\n") + "\n"), existing)?;
            let replays = if replay.fit == Fit::SameSheets {
                ", which `harm run` replays"
            } else {
                ""
            };
            write!(
                out,
                "Wrote {}{replays}.",
                printable(&path.to_string_lossy())
            )?;
            match replay.comments() {
                0 => writeln!(out)?,
                count => writeln!(
                    out,
                    " Lines that would not hold there are comments: {count}."
                )?,
            }
            self.written.push(path);
        }
        let doubt = match replay.fit {
            Fit::SameSheets => return Ok(()),
            Fit::OtherSheets => {
                "it comes to other sheets than these: the ruleset has changed, or the save did not hold every line"
            }
            Fit::RulesDoNotLoad => {
                "it is untried, because its `use` line does not load as the ruleset now stands"
            }
        };
        out.warn(format!(
            "this scenario has the lines that were played, but {doubt}"
        ));
        Ok(())
    }

    pub fn unreadable(&mut self, why: &str) -> Failure {
        self.count += 1;
        // The block would be played with a line missing, so one that cannot be read stands in for it.
        self.block
            .iter_mut()
            .for_each(|block| block.text.push_str("\n\u{fffd}"));
        Failure::Plain(format!("{INPUT}:{}:1: {why}", self.count))
    }

    pub fn cancel(&mut self, out: &mut Held) -> Result<(), Failure> {
        match self.block.take() {
            None if self.is_asking() => self.table()?.cancel(out),
            None => Ok(writeln!(
                out,
                "{DIM}To leave, type `quit` or press Ctrl-D.{DIM:#}"
            )?),
            Some(_) => Ok(()),
        }
    }

    /// A save keeps a waiting question for the next run. Without one, a pipe ends as a scenario would.
    pub fn end(&mut self, out: &mut Held) -> Result<(), Failure> {
        self.has_ended = true;
        match self.block.take() {
            Some(block) => self.table()?.play(&block.text, block.after, out),
            None if self.is_piped && self.is_asking() && self.arguments.save.is_none() => {
                self.table()?.answer(Answer::Unanswered, out).map(drop)
            }
            None => Ok(()),
        }
    }
}
