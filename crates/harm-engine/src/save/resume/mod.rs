//! From a save to a game, under rules that may have changed since.
//!
//! A save holds names and values, and no positions, so it is fitted to the rules by name. Whatever
//! has a place and a value of the right type goes in. Whatever the rules have gained is left
//! absent, and the ruleset's own code then gives it its default and brings numbers into range,
//! with no rule firing. Whatever is lost or altered on the way is a *misfit*, which the host is
//! given as a warning. Under unchanged rules there are none.

mod cells;
mod changes;

mod encoder;
mod globals;
mod misfits;
mod roster;
mod sheets;
mod waiting;

use harm_dsl::{
    Error, Problem, Ruleset,
    ir::{Program, fold, listed},
};
use misfits::Misfits;

use super::{damage::damaged, format::Saved, write::write_value};
use crate::{action::Waiting, machine::Generator, options::PlayOptions, state::State};

/// The parts of a game, from its save.
pub(crate) struct Resumed {
    pub state: State,
    pub options: PlayOptions,
    pub waiting: Option<Waiting>,
    pub misfits: Vec<Problem>,
}

pub(super) fn resume(ruleset: &Ruleset, saved: &Saved) -> Result<Resumed, Error> {
    let program = ruleset.program();
    check_same_game(program, saved)?;
    let Some(dice) = Generator::from_hex(&saved.dice) else {
        return Err(damaged("`dice` is not 64 hexadecimal digits, not all 0"));
    };
    let mut state = State::new(program, dice);
    let mut misfits = Misfits::default();

    report_settings(program, saved, &mut misfits);
    roster::restore(program, saved, &mut state)?;
    sheets::fit_all(program, saved, &mut state, &mut misfits)?;
    globals::fit(program, saved, &mut state, &mut misfits);
    let waiting = match &saved.waiting {
        Some(waiting) => waiting::replay(ruleset, waiting, saved.options, &state, &mut misfits)?,
        None => None,
    };

    Ok(Resumed {
        state,
        options: saved.options,
        waiting,
        misfits: misfits.into_warnings(),
    })
}

fn report_settings(program: &Program, saved: &Saved, misfits: &mut Misfits) {
    for (name, was) in saved.settings.iter() {
        let mut settings = program.settings.iter();
        let setting = settings.find(|setting| fold(&setting.name) == fold(name));
        let now = match setting
            .map(|setting| write_value(program, setting.ty, setting.value, &|_| None))
        {
            Some(now) if now == *was => continue,
            Some(now) => format!("is now {now}"),
            None => "the rules have no such setting".into(),
        };
        misfits.add(format!("the setting `{name}` was {was}, and {now}"));
    }
}

/// A house rule has a name of its own, so another name does not make another game. A save is
/// another game's only if, as well, the rules lack most of what is on its first sheet.
fn check_same_game(program: &Program, saved: &Saved) -> Result<(), Error> {
    if fold(&saved.ruleset) == fold(&program.name) {
        return Ok(());
    }
    let Some(first) = saved.characters.first() else {
        return Ok(());
    };

    let known: Vec<String> = program
        .field_members()
        .map(|(field, member)| fold(&program.slot_name(field, member)))
        .collect();
    let names = first.fields.iter().map(|(name, _)| name);
    let name_count = names.len();
    let unknown: Vec<&str> = names.filter(|name| !known.contains(&fold(name))).collect();
    if unknown.len() * 2 <= name_count {
        return Ok(());
    }

    let message = format!(
        "this save is of {}, and these rules are {}",
        saved.ruleset, program.name
    );
    let unknown = listed(unknown, "and");
    let help = format!("open it with its own rules. These lack {unknown}");
    Err(Error::plain(message, Some(help)))
}
