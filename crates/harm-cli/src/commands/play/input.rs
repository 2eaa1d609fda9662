//! Lines from a terminal or a pipe.

use std::io::{self, BufRead, BufReader, IsTerminal, Read, Stdin, Write};

use harm_engine::Limits;
use rustyline::{
    Behavior, CompletionType, Config, Context, Editor, completion::Completer, error::ReadlineError,
    history::DefaultHistory,
};

use super::complete::Words;
use crate::failure::Failure;

pub enum Typed {
    Line(String),
    Unreadable(&'static str),
    Interrupt,
    End,
}

pub enum Input<'a> {
    Terminal(Box<Editor<Completion<'a>, DefaultHistory>>),
    /// A terminal that the editor cannot draw on, so that it would put its prompt into a redirected output.
    PlainTerminal(BufReader<Stdin>),
    Pipe(BufReader<Stdin>),
}

const NOT_TEXT: &str = "this line is not UTF-8 text";

/// How many bytes of piped lines are read at once, and so can share a save.
const READ_AHEAD: usize = 1 << 20;

impl<'a> Input<'a> {
    pub fn pipe() -> Self {
        Self::Pipe(BufReader::with_capacity(READ_AHEAD, io::stdin()))
    }

    /// `words` is called only when Tab is pressed, since it reads every sheet.
    pub fn terminal(words: &'a dyn Fn() -> Words) -> Result<Self, Failure> {
        let is_redirected = !io::stdout().is_terminal();
        let config = Config::builder()
            .auto_add_history(true)
            .completion_type(CompletionType::List)
            .behavior(if is_redirected {
                Behavior::PreferTerm
            } else {
                Behavior::Stdio
            })
            .build();
        let mut editor = Editor::with_config(config).map_err(unusable)?;
        // rustyline has no other way to tell whether it has found a terminal to draw on.
        if is_redirected && editor.create_external_printer().is_err() {
            return Ok(Self::PlainTerminal(BufReader::new(io::stdin())));
        }
        editor.set_helper(Some(Completion(words)));
        Ok(Self::Terminal(Box::new(editor)))
    }

    /// Whether a whole piped line can be read with no waiting.
    pub fn has_line_ready(&self) -> bool {
        matches!(self, Self::Pipe(lines) if lines.buffer().contains(&b'\n'))
    }

    pub fn read(&mut self, prompt: &str) -> Result<Typed, Failure> {
        let editor = match self {
            Self::Terminal(editor) => editor,
            Self::PlainTerminal(lines) => {
                if io::stderr().is_terminal() {
                    _ = io::stderr().write_all(prompt.as_bytes());
                }
                return plain_line(lines).map_err(unusable);
            }
            Self::Pipe(lines) => return plain_line(lines).map_err(unusable),
        };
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

fn plain_line(lines: &mut impl BufRead) -> io::Result<Typed> {
    let (most, mut bytes) = (Limits::default().file_size, vec![]);
    if lines.take(most as u64 + 1).read_until(b'\n', &mut bytes)? == 0 {
        return Ok(Typed::End);
    }
    if bytes.len() > most {
        return Err(io::Error::other(format!(
            "a line is too long: the `file_size` limit is {most} bytes"
        )));
    }
    Ok(
        String::from_utf8(bytes).map_or(Typed::Unreadable(NOT_TEXT), |line| {
            Typed::Line(
                line.trim_start_matches('\u{feff}')
                    .trim_end_matches(['\n', '\r'])
                    .into(),
            )
        }),
    )
}

fn unusable(error: impl std::fmt::Display) -> Failure {
    Failure::Plain(format!("cannot read the input: {error}"))
}

pub struct Completion<'a>(&'a dyn Fn() -> Words);

impl Completer for Completion<'_> {
    type Candidate = String;

    fn complete(
        &self,
        line: &str,
        at: usize,
        _: &Context<'_>,
    ) -> rustyline::Result<(usize, Vec<String>)> {
        Ok(self.0().complete(&line[..at]))
    }
}

impl rustyline::hint::Hinter for Completion<'_> {
    type Hint = String;
}
impl rustyline::highlight::Highlighter for Completion<'_> {}
impl rustyline::validate::Validator for Completion<'_> {}
impl rustyline::Helper for Completion<'_> {}
