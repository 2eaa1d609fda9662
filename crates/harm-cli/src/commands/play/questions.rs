//! Putting a roll or a choice to the table, and reading its answer.

use std::io::{self, Write};

use harm_engine::{Asking, Offer, Owner, Question, Value, fold, printable};

use crate::{
    failure::Failure,
    show::{BOLD, DIM},
};

pub enum Answer {
    /// An option's position.
    Option(usize),
    /// Values to try in turn, since a lone number may be a total or a face.
    OneOf(Vec<Value>),
    /// The game's own dice.
    Roll,
    /// What a scenario would do, for this question and all that follow on its line.
    Unanswered,
}

pub fn ask(out: &mut impl Write, question: &Question) -> io::Result<()> {
    let who = if question.sheet.name.is_empty() {
        String::new()
    } else {
        format!(" for {}", question.sheet.name)
    };
    let about = question
        .about
        .as_ref()
        .map_or(String::new(), |about| format!(" {about}"));
    match &question.asking {
        Asking::Choice { owner, options, .. } => {
            let owner = if *owner == Owner::Gm {
                "the GM"
            } else {
                "the player"
            };
            writeln!(
                out,
                "{BOLD}{}{BOLD:#}",
                printable(&format!(
                    "? {}: {owner} chooses{who}.{about}",
                    question.name
                ))
            )?;
            let by_value = has_numbers(options);
            for (at, offer) in options.iter().enumerate() {
                let number = if by_value {
                    "•".into()
                } else {
                    format!("{}.", at + 1)
                };
                let about = offer.about.as_ref().map_or(String::new(), |about| {
                    format!("  {DIM}{}{DIM:#}", printable(about))
                });
                writeln!(out, "  {number} {}{about}", printable(&label(&offer.value)))?;
            }
            Ok(())
        }
        Asking::Roll {
            dice,
            faces_only,
            success_on,
            ..
        } => {
            writeln!(
                out,
                "{BOLD}{}{BOLD:#}",
                printable(&format!("? {}: roll {dice}{who}.{about}", question.name))
            )?;
            let or = match success_on {
                _ if *faces_only => String::new(),
                Some(face) => format!(", or how many show {face} or more"),
                None => ", or their total".into(),
            };
            writeln!(
                out,
                "  {DIM}Type the faces{or}. `roll` leaves it to harm.{DIM:#}"
            )
        }
        _ => Ok(()),
    }
}

pub fn read(question: &Question, typed: &str) -> Result<Answer, Failure> {
    let typed = typed
        .split_once('=')
        .filter(|(name, _)| fold(name) == fold(&question.name))
        .map_or(typed, |(_, rest)| rest)
        .trim();
    let cancel = "`cancel` gives up the line";
    match &question.asking {
        Asking::Choice { options, .. } => choice(options, typed).ok_or_else(|| {
            let by = if has_numbers(options) {
                ""
            } else {
                " or its number"
            };
            Failure::advised(
                format!(
                    "`{typed}` is not among the options that `{}` offers now",
                    question.name
                ),
                &format!("type an option{by}; {cancel}"),
            )
        }),
        _ if typed.is_empty() || fold(typed) == "roll" => Ok(Answer::Roll),
        asking => roll(
            typed,
            matches!(
                asking,
                Asking::Roll {
                    faces_only: true,
                    ..
                }
            ),
        )
        .ok_or_else(|| {
            Failure::advised(
                format!("`{typed}` is not what dice show"),
                &format!("type whole numbers, as in `4 2`, or `roll`; {cancel}"),
            )
        }),
    }
}

/// Numbered, such options could be read two ways.
fn has_numbers(options: &[Offer]) -> bool {
    options
        .iter()
        .any(|offer| offer.value.to_string().parse::<i64>().is_ok())
}

fn label(value: &Value) -> String {
    if matches!(value, Value::List(_)) {
        value.spoken()
    } else {
        value.to_string()
    }
}

fn choice(options: &[Offer], typed: &str) -> Option<Answer> {
    let bare = typed.trim_matches(['"', '\'', '“', '”', '‘', '’']);
    let loosely = |words: &str| fold(&words.replace('_', " "));
    let as_set = |words: &str| {
        let parts = words.split([',', ' ', '[', ']']).map(fold);
        let mut parts: Vec<String> = parts
            .filter(|part| !["", "and", "none"].contains(&part.as_str()))
            .collect();
        parts.sort();
        parts
    };
    let find =
        |is_meant: &dyn Fn(&Value) -> bool| options.iter().position(|offer| is_meant(&offer.value));
    let named = find(&|value| {
        [typed, bare]
            .iter()
            .any(|typed| fold(typed) == fold(&label(value)))
    })
    .or_else(|| find(&|value| loosely(bare) == loosely(&label(value))))
    .or_else(|| {
        find(&|value| {
            matches!(value, Value::List(_))
                && !bare.is_empty()
                && as_set(bare) == as_set(&label(value))
        })
    });
    let numbered = || {
        bare.parse::<usize>()
            .ok()?
            .checked_sub(1)
            .filter(|at| *at < options.len() && !has_numbers(options))
    };
    // The engine knows an option's other names.
    let alias = || {
        (!bare.is_empty() && bare.parse::<i64>().is_err()).then(|| Answer::OneOf(vec![bare.into()]))
    };
    named.or_else(numbered).map(Answer::Option).or_else(alias)
}

fn roll(typed: &str, faces_only: bool) -> Option<Answer> {
    let typed = typed.replace(['−', '–'], "-");
    let numbers = typed
        .split([' ', '\t', ',', '+', '[', ']'])
        .filter(|part| !part.is_empty());
    let numbers: Vec<Value> = numbers
        .map(|number| number.parse().ok().map(Value::Number))
        .collect::<Option<_>>()?;
    match &numbers[..] {
        [] => None,
        [one] if !faces_only && !typed.contains('[') => {
            Some(Answer::OneOf(vec![one.clone(), Value::List(numbers)]))
        }
        _ => Some(Answer::OneOf(vec![Value::List(numbers)])),
    }
}
