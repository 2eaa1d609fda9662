//! The step that tells of a roll.

use harm_dsl::ir::{DiceResult, Program};

use super::{
    step::{Fact, Step},
    words::capitalised,
};
use crate::machine::{Code, Throw};

/// `numbers` is the total, the count of dice, their sides, the threshold, and then the faces.
pub(super) fn rolled(program: &Program, code: &Code, roll: u32, numbers: &[i64]) -> Option<Step> {
    let (&[total, count, sides, threshold], faces) = numbers.split_first_chunk()?;
    let roll = &code.rolls[roll as usize];
    let throw = Throw {
        count,
        sides,
        threshold,
        faces: roll.roll.faces.as_deref(),
        explodes: roll.roll.explodes,
        result: roll.result,
    };
    let name = roll.roll.question.map(|id| &program.questions[id].name);

    let dice = throw.notation();
    let result = result_in_words(throw.result, faces, total);
    let text = match name {
        Some(name) => format!("{}, {dice}: {result}", capitalised(name)),
        None => format!("{dice}: {result}"),
    };
    let fact = Fact::Roll {
        name: name.cloned(),
        dice,
        faces: faces.into(),
        total,
    };
    Some(Step {
        answer: name.map(|name| written_answer(name, throw.result, faces, total)),
        ..Step::new(fact, text)
    })
}

/// There are no faces if only a total was given.
fn result_in_words(result: DiceResult, faces: &[i64], total: i64) -> String {
    match result {
        DiceResult::Successes if faces.is_empty() => successes(total),
        DiceResult::Successes => format!("{}, for {}", joined(faces, ", "), successes(total)),
        DiceResult::Faces(_) if !faces.is_empty() => joined(faces, ", "),
        _ if faces.len() <= 1 => total.to_string(),
        _ => {
            let sum = joined(faces, " + ").replace("+ -", "− ");
            format!("{sum} = {total}")
        }
    }
}

/// The `name=value` with which a scenario would make the dice fall this way.
fn written_answer(name: &str, result: DiceResult, faces: &[i64], total: i64) -> String {
    if matches!(result, DiceResult::Faces(_)) || faces.len() > 1 {
        format!("{name}={faces:?}")
    } else {
        format!("{name}={total}")
    }
}

fn successes(count: i64) -> String {
    match count {
        1 => "1 success".into(),
        _ => format!("{count} successes"),
    }
}

fn joined(faces: &[i64], between: &str) -> String {
    let faces: Vec<String> = faces.iter().map(i64::to_string).collect();
    faces.join(between)
}
