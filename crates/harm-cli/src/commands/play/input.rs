//! Lines from a terminal or a pipe.

use std::io::{self, BufRead, BufReader, IsTerminal, Read, Stdin, Write};

use harm_engine::Limits;
use rustyline::{
    Behavior, CompletionType, Config, Context, Editor, completion::Completer, error::ReadlineError,
    history::DefaultHistory,
};

use super::complete::Words;
use crate::failure::Failure;

/// How many bytes of piped lines are read at once, and so can share a save.
const READ_AHEAD: usize = 1 << 20;

/// Whether the lines come from a person or from a script.
#[derive(Clone, Copy, PartialEq)]
pub enum InputKind {
    Terminal,
    /// Or a file.
    Pipe,
}

impl InputKind {
    pub fn of_stdin() -> Self {
        if io::stdin().is_terminal() {
            Self::Terminal
        } else {
            Self::Pipe
        }
    }
}

/// What came of reading once.
pub enum Typed {
    Line(String),
    /// A line that is not UTF-8.
    NotText,
    /// Ctrl-C.
    Interrupt,
    End,
}

/// The reader of standard input.
pub enum Input<'a> {
    Terminal(Box<LineEditor<'a>>),
    /// A terminal that the editor cannot draw on. It would put its prompt into a redirected output.
    PlainTerminal(BufReader<Stdin>),
    Pipe(BufReader<Stdin>),
}

type LineEditor<'a> = Editor<Completion<'a>, DefaultHistory>;

impl<'a> Input<'a> {
    pub fn pipe() -> Self {
        Self::Pipe(BufReader::with_capacity(READ_AHEAD, io::stdin()))
    }

    /// `words` is called only when Tab is pressed, since it reads every sheet.
    pub fn terminal(words: &'a dyn Fn() -> Words) -> Result<Self, Failure> {
        let is_redirected = !io::stdout().is_terminal();
        let behavior = if is_redirected {
            Behavior::PreferTerm
        } else {
            Behavior::Stdio
        };
        let config = Config::builder()
            .auto_add_history(true)
            .completion_type(CompletionType::List)
            .behavior(behavior)
            .build();
        let mut editor = Editor::with_config(config).map_err(unusable)?;

        // rustyline has no other way to tell whether it has found a terminal to draw on.
        if is_redirected && editor.create_external_printer().is_err() {
            return Ok(Self::PlainTerminal(BufReader::new(io::stdin())));
        }
        editor.set_helper(Some(Completion { words }));
        Ok(Self::Terminal(Box::new(editor)))
    }

    /// Whether a whole piped line can be read with no waiting.
    pub fn has_line_ready(&self) -> bool {
        matches!(self, Self::Pipe(lines) if lines.buffer().contains(&b'\n'))
    }

    pub fn read(&mut self, prompt: &str) -> Result<Typed, Failure> {
        match self {
            Self::Terminal(editor) => read_edited_line(editor, prompt),
            Self::PlainTerminal(lines) => {
                if io::stderr().is_terminal() {
                    _ = io::stderr().write_all(prompt.as_bytes());
                }
                read_plain_line(lines)
            }
            Self::Pipe(lines) => read_plain_line(lines),
        }
    }
}

fn read_edited_line(editor: &mut LineEditor, prompt: &str) -> Result<Typed, Failure> {
    match editor.readline(prompt) {
        Ok(line) => Ok(Typed::Line(line)),
        Err(ReadlineError::Interrupted) => Ok(Typed::Interrupt),
        Err(ReadlineError::Eof) => Ok(Typed::End),
        Err(ReadlineError::Io(error)) if error.kind() == io::ErrorKind::InvalidData => {
            Ok(Typed::NotText)
        }
        Err(error) => Err(unusable(error)),
    }
}

fn read_plain_line(lines: &mut impl BufRead) -> Result<Typed, Failure> {
    let most = Limits::default().file_size;
    let mut bytes = vec![];
    let mut limited = lines.take(most as u64 + 1);
    limited.read_until(b'\n', &mut bytes).map_err(unusable)?;

    if bytes.is_empty() {
        return Ok(Typed::End);
    }
    if bytes.len() > most {
        let why = format!("a line is too long: the `file_size` limit is {most} bytes");
        return Err(unusable(why));
    }
    let Ok(line) = String::from_utf8(bytes) else {
        return Ok(Typed::NotText);
    };
    let line = line.trim_start_matches('\u{feff}');
    Ok(Typed::Line(line.trim_end_matches(['\n', '\r']).into()))
}

fn unusable(error: impl std::fmt::Display) -> Failure {
    Failure::Unplaced(format!("cannot read the input: {error}"))
}

/// What the editor calls when Tab is pressed.
pub struct Completion<'a> {
    words: &'a dyn Fn() -> Words,
}

impl Completer for Completion<'_> {
    type Candidate = String;

    fn complete(
        &self,
        line: &str,
        cursor: usize,
        _: &Context<'_>,
    ) -> rustyline::Result<(usize, Vec<String>)> {
        let words = (self.words)();
        Ok(words.complete(&line[..cursor]))
    }
}

// The editor needs all of these, and their defaults do nothing.
impl rustyline::hint::Hinter for Completion<'_> {
    type Hint = String;
}
impl rustyline::highlight::Highlighter for Completion<'_> {}
impl rustyline::validate::Validator for Completion<'_> {}
impl rustyline::Helper for Completion<'_> {}
