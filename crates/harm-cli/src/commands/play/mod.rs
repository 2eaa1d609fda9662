//! `harm play`

mod complete;
mod held;
mod help;
mod input;
mod questions;
mod record;
mod replay;
mod save;
mod session;
mod table;

use std::{
    cell::RefCell,
    io::{IsTerminal, Write},
    path::PathBuf,
};

use crate::{failure::Failure, files::Rules};
use complete::Words;
use held::Held;
use input::{Input, Typed};
use session::Session;

/// Play at the table, a line at a time
#[derive(clap::Args)]
#[command(after_help = "\
Type any line of a scenario, or `help`. Tab completes names.

Examples:
  harm play mine.ron
  harm play mine.ron --own-dice --save tonight.json
  harm play --save tonight.json         Go on from where you stopped
  harm play --seed 7 < fight.harm       Read the lines from a file or a pipe

Exit status: 0 at a terminal. With piped lines, 2 if one was wrong or refused, else 1 if a check failed.")]
pub struct Arguments {
    /// A file, or a bundled system's name. Without it, a `use` line or the save names one
    #[arg(conflicts_with = "rules")]
    ruleset: Option<PathBuf>,
    /// The seed of the dice. Without it, one is drawn and printed. A save has its own dice
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Go on from this file if it exists, and keep it up to date with every line shown
    #[arg(long, value_name = "FILE")]
    save: Option<PathBuf>,
    /// Ask for each of the ruleset's rolls, so that you can type what you really rolled
    #[arg(long)]
    own_dice: bool,
    #[command(flatten)]
    changes: Rules,
}

pub fn run(arguments: &Arguments, out: &mut impl Write) -> Result<(), Failure> {
    let is_piped = !std::io::stdin().is_terminal();
    let out = &mut Held::new(out);
    let session = RefCell::new(Session::start(arguments, is_piped, out)?);
    let words = || Words::of(session.borrow().game());
    let mut input = if is_piped {
        Input::pipe()
    } else {
        Input::terminal(&words)?
    };
    while !session.borrow().has_ended {
        let prompt = session.borrow().prompt();
        let typed = input.read(prompt);
        let mut session = session.borrow_mut();
        let done = match typed {
            Ok(Typed::Line(line)) => session.line(&line, out),
            Ok(Typed::Unreadable(why)) => Err(session.unreadable(why)),
            Ok(Typed::Interrupt) => session.cancel(out),
            Ok(Typed::End) => session.end(out),
            Err(failure) => return session.save_and_show(out).and(Err(failure)),
        };
        match done {
            Ok(()) => {}
            Err(failure @ Failure::Output(_)) => return Err(failure),
            Err(failure) => out.fail(failure),
        }
        // A save costs as much as the whole game, so lines that came together share one.
        let shares_save = arguments.save.is_some() && input.has_line_ready() && !out.is_full();
        if session.has_ended || !shares_save {
            match session.save_and_show(out) {
                Ok(()) => {}
                Err(failure @ Failure::Output(_)) => return Err(failure),
                Err(failure) => out.status = failure.show().max(out.status),
            }
        }
    }
    // A person has seen each error, and has had the chance to mend it.
    Failure::of_status(if is_piped { out.status } else { 0 })
}
