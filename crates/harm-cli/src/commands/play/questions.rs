//! Puts a roll or a choice to the table.

use std::io::{self, Write};

use harm_engine::{Asking, Offer, Owner, Question, Value, printable};

use crate::show::{BOLD, DIM};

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
        Asking::Roll {
            dice,
            faces_only,
            success_on,
            ..
        } => {
            write_heading(out, question, &format!("roll {dice}"))?;
            let or_else = match success_on {
                _ if *faces_only => String::new(),
                Some(face) => format!(", or how many show {face} or more"),
                None => ", or their total".into(),
            };
            writeln!(
                out,
                "  {DIM}Type the faces{or_else}. `roll` leaves it to harm.{DIM:#}"
            )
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
