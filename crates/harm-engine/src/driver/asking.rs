//! Puts the roll or the choice that the machine stands at as a question for the host.

use harm_dsl::{
    Owner,
    ir::{Ask, DiceResult, Program},
};

use super::job::GameView;
use crate::{
    machine::{Machine, Op, Speller, Throw},
    offers::offer_rows,
    question::{Asking, Offer, Question},
    sheet::Sheet,
    trace::Step,
};

/// `None` if the machine stands at nothing that can be asked.
pub(super) fn question(
    machine: &Machine,
    game: &GameView,
    speller: Speller,
    trace: Vec<Step>,
) -> Option<Question> {
    let code = game.code;
    let (question, asking) = match code.ops[machine.at] {
        Op::Roll { roll, .. } => {
            let question = code.rolls[roll as usize].roll.question?;
            (question, ask_roll(machine.throw(code, roll)))
        }
        Op::Ask { ask, offers, .. } => {
            let ask = &code.asks[ask as usize].ask;
            let offers = &machine.lists[offers as usize];
            (ask.question, ask_choice(ask, offers, speller))
        }
        _ => return None,
    };

    let declared = &speller.program.questions[question];
    Some(Question {
        name: declared.name.clone(),
        about: declared.about.clone(),
        asking,
        trace,
        sheet: sheet_so_far(speller.program, machine, game),
    })
}

fn ask_roll(throw: Throw) -> Asking {
    Asking::Roll {
        dice: throw.notation(),
        faces_only: matches!(throw.result, DiceResult::Faces(_)),
        success_on: throw.success_on(),
    }
}

fn ask_choice(ask: &Ask, offers: &[i64], speller: Speller) -> Asking {
    let program = speller.program;
    let options = offer_rows(ask, offers).map(|offer| Offer {
        value: speller.value(offer.group.label, offer.label),
        about: offer.about(program),
    });
    let owner = program.questions[ask.question].owner;
    Asking::Choice {
        owner: owner.unwrap_or(Owner::Player),
        options: options.collect(),
    }
}

/// The sheet of whoever the question is for, as the machine has it now.
fn sheet_so_far(program: &Program, machine: &Machine, game: &GameView) -> Sheet {
    let number = game.code.sites[machine.at].who.unwrap_or(0) as usize;
    let mut character = game.character(number).clone();
    if let Some(place) = game.code.sheets.iter().find(|place| place.who == number) {
        character.store(program, *place, machine);
    }
    let spell = |key| game.spelling(key);
    character.spellings.update(&character.cells, spell);
    Sheet::of(program, game.name(number), &character)
}
