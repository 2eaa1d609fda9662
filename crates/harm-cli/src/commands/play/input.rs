//! Lines from a terminal or a pipe.

use std::io::{self, BufRead, Read};

use harm_engine::{Game, Limits};
use rustyline::{
    CompletionType, Config, Context, Editor, completion::Completer, error::ReadlineError, history::DefaultHistory,
};

use super::complete::Words;
use crate::failure::Failure;

pub enum Typed {
    Line(String),
    Unreadable(&'static str),
    Interrupt,
    End,
}

pub enum Input {
    Terminal(Box<Editor<Completion, DefaultHistory>>),
    Pipe,
}

const NOT_TEXT: &str = "this line is not UTF-8 text";

impl Input {
    pub fn new(is_piped: bool) -> Result<Self, Failure> {
        if is_piped {
            return Ok(Self::Pipe);
        }
        let config = Config::builder().auto_add_history(true).completion_type(CompletionType::List).build();
        Ok(Self::Terminal(Box::new(Editor::with_config(config).map_err(unusable)?)))
    }

    pub fn read(&mut self, prompt: &str, game: Option<&Game>) -> Result<Typed, Failure> {
        let Self::Terminal(editor) = self else { return piped_line().map_err(unusable) };
        editor.set_helper(Some(Completion(Words::of(game))));
        match editor.readline(prompt) {
            Ok(line) => Ok(Typed::Line(line)),
            Err(ReadlineError::Interrupted) => Ok(Typed::Interrupt),
            Err(ReadlineError::Eof) => Ok(Typed::End),
            Err(ReadlineError::Io(error)) if error.kind() == io::ErrorKind::InvalidData => {
                Ok(Typed::Unreadable(NOT_TEXT))
            }
            Err(error) => Err(unusable(error)),
        }
    }
}

fn piped_line() -> io::Result<Typed> {
    let (most, mut bytes) = (Limits::default().file_size, vec![]);
    if io::stdin().lock().take(most as u64 + 1).read_until(b'\n', &mut bytes)? == 0 {
        return Ok(Typed::End);
    }
    if bytes.len() > most {
        return Err(io::Error::other(format!("a line is too long: the `file_size` limit is {most} bytes")));
    }
    Ok(String::from_utf8(bytes).map_or(Typed::Unreadable(NOT_TEXT), |line| {
        Typed::Line(line.trim_start_matches('\u{feff}').trim_end_matches(['\n', '\r']).into())
    }))
}

fn unusable(error: impl std::fmt::Display) -> Failure {
    Failure::Plain(format!("cannot read the input: {error}"))
}

pub struct Completion(Words);

impl Completer for Completion {
    type Candidate = String;

    fn complete(&self, line: &str, at: usize, _: &Context<'_>) -> rustyline::Result<(usize, Vec<String>)> {
        Ok(self.0.complete(&line[..at]))
    }
}

impl rustyline::hint::Hinter for Completion {
    type Hint = String;
}
impl rustyline::highlight::Highlighter for Completion {}
impl rustyline::validate::Validator for Completion {}
impl rustyline::Helper for Completion {}
