//! Why a command did not succeed, how that is shown, and its exit status.

use std::{
    io::{self, Write},
    process::ExitCode,
};

use harm_engine::{Error, Problem, Step, printable};
use miette::{GraphicalReportHandler, GraphicalTheme};

pub enum Failure {
    Problems(Error),
    /// A failed check, with the steps of the last thing that happened.
    Traced(Error, Vec<Step>),
    /// With what to show under it.
    Detailed(Error, String),
    Both(Box<[Failure; 2]>),
    /// Something that has no place in a file.
    Plain(String),
    Output(io::Error),
    /// It has been shown already. The exit status.
    Shown(u8),
}

impl Failure {
    pub const FAILED_CHECK: u8 = 1;
    pub const BAD_INPUT: u8 = 2;

    /// Something that has no place in a file, and what to do about it.
    pub fn advised(message: String, help: &str) -> Self {
        Self::Problems(Error::plain(message, Some(help.into())))
    }

    /// Writes it to standard error, and gives its exit status.
    pub fn show(self) -> u8 {
        let plain = |message: &str| _ = writeln!(anstream::stderr(), "  × {}", printable(message));
        match self {
            Self::Problems(error) => {
                show_problems(error.problems());
                return if error.is_failed_check() {
                    Self::FAILED_CHECK
                } else {
                    Self::BAD_INPUT
                };
            }
            Self::Traced(error, steps) => {
                let (status, mut to) = (Self::Problems(error).show(), anstream::stderr());
                if steps.iter().any(|step| step.text != "character") {
                    _ = writeln!(to, "Just before:")
                        .and_then(|()| crate::show::steps(&mut to, &steps))
                        .and_then(|()| writeln!(to));
                }
                return status;
            }
            Self::Detailed(error, details) => {
                let status = Self::Problems(error).show();
                _ = writeln!(anstream::stderr(), "{details}");
                return status;
            }
            Self::Both(both) => return both.map(Self::show).into_iter().fold(0, u8::max),
            Self::Shown(status) => return status,
            // Whoever was reading has seen all that they wanted.
            Self::Output(error) if error.kind() == io::ErrorKind::BrokenPipe => return 0,
            Self::Output(error) => plain(&format!("cannot write the output: {error}")),
            Self::Plain(message) => plain(&message),
        }
        Self::BAD_INPUT
    }

    pub fn report(self) -> ExitCode {
        self.show().into()
    }

    /// Success for status 0, and else a failure that has been shown.
    pub fn of_status(status: u8) -> Result<(), Self> {
        if status == 0 {
            Ok(())
        } else {
            Err(Self::Shown(status))
        }
    }
}

pub fn warn(message: &str) {
    _ = writeln!(anstream::stderr(), "  ⚠ {}", printable(message));
}

pub fn show_problems(problems: &[Problem]) {
    // anstream takes the colour out again unless this is a terminal that wants it.
    let handler = GraphicalReportHandler::new_themed(GraphicalTheme::unicode())
        .with_links(false)
        .with_wrap_lines(false)
        .with_context_lines(0);
    let mut text = String::new();
    for mut problem in problems.iter().cloned() {
        // miette would put an empty heading over each related note.
        let notes = std::mem::take(&mut problem.related);
        if [problem]
            .iter()
            .chain(&notes)
            .try_for_each(|part| handler.render_report(&mut text, part))
            .is_ok()
        {
            text.push('\n');
        }
    }
    // There is nowhere left to report a failure of standard error.
    _ = anstream::stderr().write_all(text.as_bytes());
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self::Problems(error)
    }
}

impl From<harm_odds::Unsolved> for Failure {
    fn from(unsolved: harm_odds::Unsolved) -> Self {
        Self::Problems(unsolved.into())
    }
}

impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Self {
        Self::Output(error)
    }
}
