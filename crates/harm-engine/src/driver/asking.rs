//! Puts the roll or the choice that the machine stands at as a question for the host.

use std::collections::BTreeMap;

use harm_dsl::{
    Owner,
    ir::{Ask, DiceResult},
};

use super::job::GameView;
use crate::{
    character::Holder,
    machine::{Machine, Op, Speller, Throw},
    offers::offer_rows,
    question::{Asking, Offer, Question},
    sheet::Sheet,
    state::Sheets,
    trace::Step,
};

/// `None` if the machine stands at nothing that can be asked.
pub(super) fn question(
    machine: &Machine,
    game: GameView,
    speller: Speller,
    trace: Vec<Step>,
) -> Option<Question> {
    let holder = game.in_hand(machine).unwrap_or(Holder::Table);
    let is_played_by_gm = matches!(holder, Holder::Character(who) if game.state.cast.roster.is_played_by_gm(who.in_cast()));
    let code = game.code;
    let (question, asking) = match code.ops[machine.at] {
        Op::Roll { roll, .. } => {
            let question = code.rolls[roll as usize].roll.question?;
            (question, ask_roll(machine.throw(code, roll)))
        }
        Op::Ask { ask, offers, .. } => {
            let ask = &code.asks[ask as usize].ask;
            let offers = &machine.lists[offers as usize];
            let owner = game.program.owner_of(ask.question, is_played_by_gm);
            (ask.question, ask_choice(ask, offers, owner, speller))
        }
        _ => return None,
    };

    let declared = &speller.program.questions[question];
    Some(Question {
        name: declared.name.clone(),
        about: declared.about.clone(),
        who: Some(game.state.name_of(holder).into()).filter(|name: &String| !name.is_empty()),
        shared: holder == Holder::Table,
        asking,
        trace,
        sheet: sheet_so_far(holder, machine, game),
    })
}

fn ask_roll(throw: Throw) -> Asking {
    Asking::Roll {
        dice: throw.notation(),
        faces_only: matches!(throw.result, DiceResult::Faces(_)),
        success_on: throw.success_on(),
    }
}

fn ask_choice(ask: &Ask, offers: &[i64], owner: Owner, speller: Speller) -> Asking {
    let program = speller.program;
    let options = offer_rows(ask, offers).map(|offer| Offer {
        value: speller.value(offer.group.label, offer.label),
        about: offer.about(program),
    });
    Asking::Choice {
        owner,
        options: options.collect(),
    }
}

/// The sheet of whoever the question is for, as the machine has it now.
fn sheet_so_far(holder: Holder, machine: &Machine, game: GameView) -> Sheet {
    let mut so_far = BTreeMap::new();
    for (holder, in_machine) in game.sheets_in(machine) {
        let mut sheet = game.state.sheet(holder).clone();
        sheet.store(in_machine);
        sheet
            .spellings
            .update(&sheet.cells, |key| game.spelling(machine, key));
        so_far.insert(holder, sheet);
    }
    Sheet::of(
        game.program,
        Sheets {
            state: game.state,
            in_place_of: &so_far,
        },
        holder,
    )
}
