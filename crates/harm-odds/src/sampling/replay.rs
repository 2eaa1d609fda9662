//! Plays a trial that stopped short again, with the same dice, to say what went wrong.

use harm_dsl::Error;
use harm_engine::machine::{Code, Fault, Generator, Machine, Op, Pause};

use super::worker::Compiled;
use crate::{
    explore::Draw,
    report::percent,
    witness::{self, MOST_DRAWS},
};

/// The error of a trial that took too many steps.
pub(super) fn out_of_steps(compiled: &Compiled<'_>, mut dice: Generator) -> Error {
    let model = &compiled.model;
    let code = &model.code;
    let mut machine = at_start(compiled);
    let fault = loop {
        match machine.run(code, Some(&mut dice)) {
            Pause::Driver(_) => machine.resume(code, 0),
            Pause::Fault(fault) => break fault,
            Pause::Halt => break Fault::Steps,
        }
    };
    model.spelling(|speller| speller.error(code, &machine, fault))
}

/// The error of a trial that met a fault of this chance, with the draws that led to it.
pub(super) fn way_to_fault(compiled: &Compiled<'_>, mut dice: Generator, chance: f64) -> Error {
    let code = &compiled.model.code;
    let mut machine = at_start(compiled);
    let mut draws = vec![];
    let fault = loop {
        // With no dice of its own, the machine stops at each draw.
        let op = match machine.run(code, None) {
            Pause::Driver(op) => op,
            Pause::Fault(fault) => break fault,
            Pause::Halt => break Fault::Steps,
        };
        let at = machine.at;
        if let Err(fault) = answer(&mut machine, code, op, &mut dice) {
            break fault;
        }

        if let Some(reg) = op.sets()
            && !matches!(op, Op::Ask { .. })
        {
            let result = vec![machine.get(reg)];
            draws.push(Draw { at, result });
        }
        // Only the last draws are told. More are kept, to show that there were more.
        if draws.len() > 4 * MOST_DRAWS {
            draws.drain(..2 * MOST_DRAWS);
        }
    };

    let chance = format!("its chance is about {}", percent(chance));
    witness::explain(&compiled.model, &machine, fault, &chance, &draws)
}

fn at_start(compiled: &Compiled<'_>) -> Machine {
    let code = &compiled.model.code;
    let mut machine = Machine::new(code);
    machine.start(code, 0, compiled.steps);
    machine
}

/// Gives the op at which the machine has stopped what it would have drawn for itself.
fn answer(machine: &mut Machine, code: &Code, op: Op, dice: &mut Generator) -> Result<(), Fault> {
    let answer = match op {
        Op::Roll { roll, .. } => return machine.roll(code, roll, dice),
        Op::Die { sides, .. } => dice.below(sides.into()) as i64 + 1,
        Op::Uniform { count, .. } => dice.below(machine.get(count) as u64) as i64,
        _ => 0,
    };
    machine.resume(code, answer);
    Ok(())
}
