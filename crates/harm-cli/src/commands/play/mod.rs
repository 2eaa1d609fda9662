//! `harm play`: a game at the prompt, or from a pipe, a line at a time.
//!
//! This loop reads each line, and the [`Session`] works out what it is. What a line prints is held
//! back until the game has been saved, so that whatever has been seen is safe.

mod answers;
mod arguments;
mod attempt;
mod bare_roll;
mod block;
mod command;
mod complete;
mod current_line;
mod glossary;
mod held;
mod help;
mod history;
mod input;
mod lines;
mod missing_character;
mod questions;
mod record;
mod save;
mod saved_rules;
mod session;
mod sheets;
mod table;
mod trial;
mod write;

use std::{cell::RefCell, io::Write};

use crate::failure::Failure;
pub use arguments::Arguments;
use held::HeldOutput;
use input::{Input, InputKind, Typed};
use session::Session;

pub fn run(arguments: &Arguments, out: &mut impl Write) -> Result<(), Failure> {
    let kind = InputKind::of_stdin();
    let out = &mut HeldOutput::new(out);
    // Tab looks at the game while a line is being read, so the editor shares the session.
    let session = RefCell::new(Session::start(arguments, kind, out)?);
    let words = || session.borrow().words();
    let mut input = match kind {
        InputKind::Pipe => Input::pipe(),
        InputKind::Terminal => Input::terminal(&words)?,
    };

    while !session.borrow().has_ended {
        let prompt = session.borrow().prompt();
        let typed = input.read(prompt);
        let mut session = session.borrow_mut();
        let result = match typed {
            Ok(Typed::Line(line)) => session.take_input(&line, out),
            Ok(Typed::NotText) => Err(session.take_unreadable_line()),
            Ok(Typed::Interrupt) => session.cancel(out),
            Ok(Typed::End) => session.end(out),
            Err(failure) => return session.save_and_show(out).and(Err(failure)),
        };
        if let Some(failure) = recoverable(result)? {
            out.fail(failure);
        }

        // A save costs as much as the whole game, so lines that came together share one.
        let shares_save = arguments.save.is_some() && input.has_line_ready() && !out.is_full();
        if shares_save && !session.has_ended {
            continue;
        }
        if let Some(failure) = recoverable(session.save_and_show(out))? {
            out.status = failure.show().max(out.status);
        }
    }

    match kind {
        InputKind::Pipe => Failure::of_status(out.status),
        // A person has seen each error, and has had the chance to mend it.
        InputKind::Terminal => Ok(()),
    }
}

/// Play goes on after any failure but one to write the output.
fn recoverable(result: Result<(), Failure>) -> Result<Option<Failure>, Failure> {
    match result {
        Err(failure @ Failure::Output(_)) => Err(failure),
        result => Ok(result.err()),
    }
}
