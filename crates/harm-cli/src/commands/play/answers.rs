//! Reads what is typed in answer to a roll or a choice. It is generous about spelling.

use harm_engine::{Asking, Offer, Question, Scenario, Value, internals::fold};

use super::questions::{LoneNumber, are_numbered, label};
use crate::failure::Failure;

const HOW_TO_CANCEL: &str = "`cancel` gives up the line";

pub enum Answer {
    /// An option's position.
    Option(usize),
    /// A roll's faces or total, or a word that the engine may know as an option's other name.
    Value(Value),
    /// The game's own dice.
    Roll,
}

/// Reads a whole line, which may end in a comment.
pub fn read(question: &Question, line: &str) -> Result<Answer, Failure> {
    // An entry's name may hold a `#`, so the whole line is tried before what precedes a comment.
    if let Ok(option @ Answer::Option(_)) = read_text(question, line) {
        return Ok(option);
    }
    let (clause, _) = Scenario::skim(line);
    read_text(question, &line[clause])
}

fn read_text(question: &Question, text: &str) -> Result<Answer, Failure> {
    // It may be written as a scenario would have it, after the question's name.
    let typed = match text.split_once('=') {
        Some((name, answer)) if fold(name) == fold(&question.name) => answer.trim(),
        _ => text.trim(),
    };

    if let Asking::Choice { options, .. } = &question.asking {
        return read_choice(options, typed).ok_or_else(|| not_offered(question, options, typed));
    }
    if typed.is_empty() || fold(typed) == "roll" {
        return Ok(Answer::Roll);
    }
    read_dice(&question.asking, typed).ok_or_else(|| {
        Failure::advised(
            format!("`{typed}` is not what dice show"),
            &format!("type whole numbers, as in `4 2`, or `roll`; {HOW_TO_CANCEL}"),
        )
    })
}

fn read_choice(options: &[Offer], typed: &str) -> Option<Answer> {
    let unquoted = typed.trim_matches(['"', '\'', '“', '”', '‘', '’']);
    let position =
        find_by_name(options, typed, unquoted).or_else(|| find_by_number(options, unquoted));
    if let Some(position) = position {
        return Some(Answer::Option(position));
    }
    if unquoted.is_empty() || unquoted.parse::<i64>().is_ok() {
        return None;
    }
    Some(Answer::Value(unquoted.into()))
}

/// The closest kind of match wins: the label itself, then with spaces for underscores, and then,
/// for several options at once, the same ones in any order.
fn find_by_name(options: &[Offer], typed: &str, unquoted: &str) -> Option<usize> {
    let is_exact = |option: &Offer| {
        let label = fold(&label(option));
        fold(typed) == label || fold(unquoted) == label
    };
    let is_loose = |option: &Offer| loosely(unquoted) == loosely(&label(option));
    let is_same_set = |option: &Offer| {
        matches!(option.value, Value::List(_))
            && !unquoted.is_empty()
            && sorted_names(unquoted) == sorted_names(&label(option))
    };

    options
        .iter()
        .position(is_exact)
        .or_else(|| options.iter().position(is_loose))
        .or_else(|| options.iter().position(is_same_set))
}

fn find_by_number(options: &[Offer], typed: &str) -> Option<usize> {
    let number: usize = typed.parse().ok()?;
    if are_numbered(options) && (1..=options.len()).contains(&number) {
        Some(number - 1)
    } else {
        None
    }
}

fn loosely(words: &str) -> String {
    fold(&words.replace('_', " "))
}

/// The names in a list such as "rope and lamp" or "[lamp, rope]".
fn sorted_names(list: &str) -> Vec<String> {
    let mut names: Vec<String> = list.split([',', ' ', '[', ']']).map(fold).collect();
    names.retain(|name| !matches!(name.as_str(), "" | "and" | "none"));
    names.sort();
    names
}

fn not_offered(question: &Question, options: &[Offer], typed: &str) -> Failure {
    let message = format!(
        "`{typed}` is not among the options that `{}` offers now",
        question.name
    );
    let takes_lists = options
        .iter()
        .any(|option| matches!(option.value, Value::List(_)));
    let how_to_answer = if typed.contains(',') && !takes_lists {
        "type one option at a time"
    } else if are_numbered(options) {
        "type an option or its number"
    } else {
        "type an option"
    };
    Failure::advised(message, &format!("{how_to_answer}; {HOW_TO_CANCEL}"))
}

/// Reads "7", "4 3", "4+3" or "[4, 3]".
fn read_dice(asking: &Asking, typed: &str) -> Option<Answer> {
    let typed = typed.replace(['−', '–'], "-");
    let mut numbers = vec![];
    for word in typed.split([' ', '\t', ',', '+', '[', ']']) {
        if !word.is_empty() {
            numbers.push(word.parse().ok()?);
        }
    }

    let is_a_face = |number| match LoneNumber::of(asking) {
        // No die of a pool shows 0, so that can only be its count of successes.
        LoneNumber::FaceOfPool => number != 0,
        LoneNumber::Face => true,
        LoneNumber::Successes { .. } | LoneNumber::Total => typed.contains('['),
    };
    match numbers[..] {
        [] => None,
        [number] if !is_a_face(number) => Some(Answer::Value(Value::Number(number))),
        _ => {
            let faces = numbers.into_iter().map(Value::Number).collect();
            Some(Answer::Value(Value::List(faces)))
        }
    }
}
