//! That a rule which never fires makes no difference.
//!
//! The front end works out whom an event can concern, and settles only their sheets. The reference
//! shares the front end, and so cannot see one left out. But a rule that watches everyone makes an
//! event concern everyone. So the reference plays the case with such a rule and without, on the same
//! dice.

use harm_dsl::ir::{Program, StopKind};
use harm_engine::machine::Generator;

use super::{
    subject::Subject,
    verdict::{Checked, Unmet, differs, same},
};
use crate::reference::{self, Halt, Played, Sheet, Steps};

const PLAYS: u64 = 4;
/// No generated track gets so high.
const BYSTANDER: &str = r#""bystander": Rule(then: "strain = 0",
    on_reaching: "any(one in everyone where (one.down and one.strain > 99) or one.hp > 99)"),"#;

/// What a play comes to, less anything that the added rule lays out for itself.
#[derive(Debug, PartialEq)]
enum Ending {
    Ended {
        measured: Vec<i64>,
        /// Each character's, and then the table's.
        sheets: Vec<Sheet>,
    },
    Stopped(StopKind),
}

pub(super) fn check(subject: &Subject<'_>) -> Checked {
    let program = subject.steps.program;
    if !program.fields.iter().any(|field| field.name == "hp") {
        return Ok(());
    }
    let watched = subject.case.with_rule(BYSTANDER).load()?;
    let watched = Steps::of(&watched);

    for play in 0..PLAYS {
        let seed = subject.seed.wrapping_add(play);
        let found = ending(&subject.steps, seed)?;
        let wanted = ending(&watched, seed)?;
        same("play with no bystander", found, wanted)?;
    }
    Ok(())
}

fn ending(steps: &Steps<'_>, seed: u64) -> Checked<Ending> {
    match reference::play(steps, Generator::new(seed)) {
        Played::Ended { world, .. } => {
            let sheets = world.sheets.values().chain([&world.table]);
            Ok(Ending::Ended {
                sheets: sheets
                    .map(|sheet| fields_of(sheet, steps.program))
                    .collect(),
                measured: world.measured,
            })
        }
        Played::Halted(Halt::Failed(failure)) => Ok(Ending::Stopped(failure.kind)),
        Played::Halted(halt) => differs("the reference's play", halt, "an end"),
        Played::TooLong => Err(Unmet::TooLarge),
    }
}

/// The sheet's stats and tracks, and the fields of its entries.
fn fields_of(sheet: &Sheet, program: &Program) -> Sheet {
    let mut lists = vec![];
    for (list, rows) in program.lists.iter().zip(&sheet.lists) {
        let cells_of = |row: &Vec<i64>| list.fields.iter().map(|field| row[field.column]).collect();
        lists.push(rows.iter().map(cells_of).collect());
    }
    Sheet {
        slots: sheet.slots[..program.field_slots].into(),
        lists,
    }
}
