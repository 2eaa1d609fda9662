//! Why a command did not succeed, how that is shown, and its exit status.
//!
//! A failure to write to standard error is ignored, since there is nowhere left to report it.

use std::io::{self, Write};

use harm_engine::{Error, Problem, Step, printable};
use harm_odds::Unsolved;
use miette::{GraphicalReportHandler, GraphicalTheme};

use crate::show;

pub enum Failure {
    /// What a library found wrong.
    Problems(Error),
    /// A failed check, with the steps of the last thing that happened.
    Traced(Error, Vec<Step>),
    /// An error, with text to show under it.
    Detailed(Error, String),
    /// Two failures, which are shown in order.
    Both(Box<[Failure; 2]>),
    /// Something that has no place in a file.
    Unplaced(String),
    /// Standard output could not be written.
    Output(io::Error),
    /// The exit status of failures that have been shown already.
    Shown(u8),
}

impl Failure {
    pub const SUCCESS: u8 = 0;
    pub const FAILED_CHECK: u8 = 1;
    pub const BAD_INPUT: u8 = 2;

    /// Something that has no place in a file, and what to do about it.
    pub fn advised(message: String, help: &str) -> Self {
        Self::Problems(Error::plain(message, Some(help.into())))
    }

    /// The result of a command that has shown its own failures, and kept the worst status.
    pub fn of_status(status: u8) -> Result<(), Self> {
        match status {
            Self::SUCCESS => Ok(()),
            _ => Err(Self::Shown(status)),
        }
    }

    /// Writes it to standard error, and gives its exit status.
    pub fn show(self) -> u8 {
        match self {
            Self::Problems(error) => show_error(&error),
            Self::Traced(error, steps) => {
                let status = show_error(&error);
                _ = show_latest_steps(&steps);
                status
            }
            Self::Detailed(error, details) => {
                let status = show_error(&error);
                _ = writeln!(anstream::stderr(), "{details}");
                status
            }
            Self::Both(both) => {
                let [first, second] = *both;
                first.show().max(second.show())
            }
            Self::Unplaced(message) => show_message(&message),
            // Whoever was reading has seen all that they wanted.
            Self::Output(error) if error.kind() == io::ErrorKind::BrokenPipe => Self::SUCCESS,
            Self::Output(error) => show_message(&format!("cannot write the output: {error}")),
            Self::Shown(status) => status,
        }
    }
}

fn show_error(error: &Error) -> u8 {
    show_problems(error.problems());
    if error.is_failed_check() {
        Failure::FAILED_CHECK
    } else {
        Failure::BAD_INPUT
    }
}

fn show_message(message: &str) -> u8 {
    _ = writeln!(anstream::stderr(), "  × {}", printable(message));
    Failure::BAD_INPUT
}

fn show_latest_steps(steps: &[Step]) -> io::Result<()> {
    if steps.iter().all(show::is_bare_character) {
        return Ok(());
    }
    let mut errors = anstream::stderr();
    writeln!(errors, "Just before:")?;
    show::steps(&mut errors, steps)?;
    writeln!(errors)
}

pub fn warn(message: &str) {
    _ = writeln!(anstream::stderr(), "  ⚠ {}", printable(message));
}

/// Writes errors or warnings to standard error, each with its line underlined.
pub fn show_problems(problems: &[Problem]) {
    // anstream takes the colour out again unless this is a terminal that wants it.
    _ = anstream::stderr().write_all(drawn_in_colour(problems).as_bytes());
}

/// Errors or warnings as the command shows them, with no colour.
pub fn drawn(problems: &[Problem]) -> String {
    anstream::adapter::strip_str(&drawn_in_colour(problems)).to_string()
}

fn drawn_in_colour(problems: &[Problem]) -> String {
    let handler = GraphicalReportHandler::new_themed(GraphicalTheme::unicode())
        .with_links(false)
        .with_wrap_lines(false)
        .with_context_lines(0);

    let mut text = String::new();
    for problem in problems {
        _ = render(&handler, problem.clone(), &mut text);
    }
    text
}

fn render(
    handler: &GraphicalReportHandler,
    mut problem: Problem,
    text: &mut String,
) -> std::fmt::Result {
    // miette would put an empty heading over each related note, so they are rendered apart.
    let notes = std::mem::take(&mut problem.related);
    handler.render_report(text, &problem)?;
    for note in &notes {
        handler.render_report(text, note)?;
    }
    text.push('\n');
    Ok(())
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self::Problems(error)
    }
}

impl From<Unsolved> for Failure {
    fn from(unsolved: Unsolved) -> Self {
        Self::Problems(unsolved.into())
    }
}

impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Self {
        Self::Output(error)
    }
}
