//! Reads the prompt's own commands, which are no part of a scenario.

use harm_engine::internals::{fold, suggest};

use super::{complete::COMMANDS, lines::follows_a_name, table::Roller};
use crate::failure::Failure;

/// A command, with its argument. That is empty if none was given.
pub enum Command<'a> {
    Help { topic: &'a str },
    Sheet { name: &'a str },
    Write { file: &'a str },
    Dice(Roller),
    Undo,
    Cancel,
    Quit,
}

/// A line that has the look of a command.
pub struct CommandLine<'a> {
    /// Its first word, folded.
    pub name: String,
    /// Whether it starts with `/`, which makes it a command whatever else has that name.
    pub has_slash: bool,
    argument: &'a str,
}

impl<'a> CommandLine<'a> {
    /// `None` unless it starts with `/`, or with a command's name that is not a character's or a `let`'s.
    pub fn split(line: &'a str) -> Option<Self> {
        let line = line.trim();
        let has_slash = line.starts_with('/');
        let line = line.strip_prefix('/').unwrap_or(line);
        let (word, rest) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
        let after_word = &line[word.len()..];
        let name = match word {
            "?" => "help".into(),
            _ => fold(word),
        };

        let names_command = COMMANDS.contains(&name.as_str()) && !follows_a_name(after_word);
        if !has_slash && !names_command {
            return None;
        }
        let argument = without_comment(rest).trim().trim_matches(['"', '“', '”']);
        Some(Self {
            name,
            has_slash,
            argument,
        })
    }

    pub fn command(&self) -> Result<Command<'a>, Failure> {
        let argument = self.argument;
        match (self.name.as_str(), fold(argument).as_str()) {
            ("help", _) => Ok(Command::Help { topic: argument }),
            ("sheet", _) => Ok(Command::Sheet { name: argument }),
            ("write", _) => Ok(Command::Write { file: argument }),
            ("undo", "") => Ok(Command::Undo),
            ("cancel", "") => Ok(Command::Cancel),
            ("quit" | "exit", "") => Ok(Command::Quit),
            ("dice", "own") => Ok(Command::Dice(Roller::Players)),
            ("dice", "auto") => Ok(Command::Dice(Roller::Program)),
            ("dice", _) => Err(Failure::advised(
                "say whose dice to use".into(),
                "type `dice own` or `dice auto`",
            )),
            (name, _) if COMMANDS.contains(&name) => Err(Failure::Unplaced(format!(
                "`{name}` stands alone on its line"
            ))),
            (name, _) => Err(Failure::advised(
                format!("no command is called `{name}`"),
                &suggest(name, COMMANDS),
            )),
        }
    }
}

/// A `#` inside a word, as in a file's name, starts no comment.
fn without_comment(text: &str) -> &str {
    if text.trim_start().starts_with('#') {
        return "";
    }
    match text.split_once(" #") {
        Some((before, _)) => before,
        None => text,
    }
}
