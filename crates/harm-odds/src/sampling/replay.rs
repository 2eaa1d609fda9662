//! Plays a trial that stopped short again, with the same dice, to say what went wrong.

use harm_dsl::Error;
use harm_engine::machine::{Fault, Machine, Op, Pause};

use super::{dice::Dice, worker::Compiled};
use crate::{
    explore::Draw,
    report::percent,
    witness::{self, MOST_DRAWS},
};

/// The error of a trial that took too many steps.
pub(super) fn out_of_steps(compiled: &Compiled<'_>, mut dice: Dice<'_>) -> Error {
    let model = &compiled.model;
    let code = &model.code;
    let mut machine = at_start(compiled);
    let fault = loop {
        match dice.run(&mut machine, code, code) {
            Pause::Driver(_) => machine.resume(code, 0),
            Pause::Fault(fault) => break fault,
            Pause::Halt => break Fault::Steps,
        }
    };
    model.spelling(|speller| speller.error(code, &machine, fault))
}

/// The error of a trial that met a fault of this chance, with the draws that led to it.
pub(super) fn way_to_fault(compiled: &Compiled<'_>, mut dice: Dice<'_>, chance: f64) -> Error {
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
        if let Err(fault) = dice.answer(&mut machine, code, op) {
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
