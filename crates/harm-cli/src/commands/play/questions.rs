//! Puts a roll or a choice to the table.

use std::io::{self, Write};

use harm_engine::{Asking, Offer, Owner, Question, Value, printable};

use crate::show::{BOLD, DIM};

/// What one number means in answer to a roll. The prompt says the same.
pub enum LoneNumber {
    Face,
    /// The pool has one die. Whoever looks at a die showing 1 means the face, and not one success.
    FaceOfPool,
    Successes {
        on: i64,
    },
    Total,
}

impl LoneNumber {
    pub fn of(asking: &Asking) -> Self {
        let Asking::Roll {
            dice,
            faces_only: false,
            success_on,
            ..
        } = asking
        else {
            return Self::Face;
        };
        match *success_on {
            Some(_) if is_one_die(dice) => Self::FaceOfPool,
            Some(on) => Self::Successes { on },
            None => Self::Total,
        }
    }
}

fn is_one_die(dice: &str) -> bool {
    dice.starts_with("1d") && dice.matches('d').count() == 1
}

pub fn ask(out: &mut impl Write, question: &Question) -> io::Result<()> {
    match &question.asking {
        Asking::Choice { owner, options, .. } => {
            let chooser = match owner {
                Owner::Gm => "the GM",
                _ => "the player",
            };
            write_heading(out, question, &format!("{chooser} chooses"))?;
            write_options(out, options)
        }
        Asking::Roll { dice, .. } => {
            write_heading(out, question, &format!("roll {dice}"))?;
            let how = match LoneNumber::of(&question.asking) {
                LoneNumber::Face => "Type the faces.".into(),
                LoneNumber::FaceOfPool => "Type the face that it shows.".into(),
                LoneNumber::Successes { on } => {
                    format!("Type all the faces, or one number: how many show {on} or more.")
                }
                LoneNumber::Total if is_one_die(dice) => {
                    format!("Type the total of {dice}, or the face in brackets, as in `[2]`.")
                }
                LoneNumber::Total => "Type all the faces, or one number: their total.".into(),
            };
            writeln!(out, "  {DIM}{how} `roll` leaves it to harm.{DIM:#}")
        }
        _ => Ok(()),
    }
}

/// Whether options are shown with numbers to pick them by. If any is itself a number, an answer
/// could be read two ways.
pub fn are_numbered(options: &[Offer]) -> bool {
    let is_number = |option: &Offer| option.value.to_string().parse::<i64>().is_ok();
    !options.iter().any(is_number)
}

/// An option as it is shown.
pub fn label(option: &Offer) -> String {
    match option.value {
        Value::List(_) => option.value.spoken(),
        _ => option.value.to_string(),
    }
}

/// As "? nerve: the player chooses for Ada. Stay?"
fn write_heading(out: &mut impl Write, question: &Question, request: &str) -> io::Result<()> {
    let mut heading = match question.sheet.name.as_str() {
        _ if question.shared => format!("? {}: {request} for the table.", question.name),
        "" => format!("? {}: {request}.", question.name),
        who => format!("? {}: {request} for {who}.", question.name),
    };
    if let Some(about) = &question.about {
        heading = format!("{heading} {about}");
    }
    writeln!(out, "{BOLD}{}{BOLD:#}", printable(&heading))
}

fn write_options(out: &mut impl Write, options: &[Offer]) -> io::Result<()> {
    let are_numbered = are_numbered(options);
    for (number, option) in (1..).zip(options) {
        if are_numbered {
            write!(out, "  {number}. ")?;
        } else {
            write!(out, "  • ")?;
        }
        write!(out, "{}", printable(&label(option)))?;
        if let Some(about) = &option.about {
            write!(out, "  {DIM}{}{DIM:#}", printable(about))?;
        }
        writeln!(out)?;
    }
    Ok(())
}
