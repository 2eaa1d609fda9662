//! Brings back a save's sides and the names of its characters, each with the id that it had.

use harm_dsl::{
    Error,
    ir::{CastChange, Program, Roster},
};

use crate::{
    save::{
        damage::damaged,
        format::{Saved, SavedCharacter},
    },
    state::State,
};

/// Every character gets a blank sheet.
pub(super) fn restore(program: &Program, saved: &Saved, state: &mut State) -> Result<(), Error> {
    for side in &saved.sides {
        let name = side.name.trim();
        if name.is_empty() {
            return Err(damaged("a side has no name"));
        }
        if state.cast.roster.side(name).is_some() {
            return Err(damaged(&format!("two sides are called `{name}`")));
        }
        state.change_cast(
            &CastChange::Side {
                name: name.into(),
                is_gm: side.gm,
            },
            program,
        );
    }

    let mut left = saved.left.iter().peekable();
    let mut skip_those_who_left = |state: &mut State| {
        while left.next_if_eq(&&state.characters.len()).is_some() {
            state.skip_id();
        }
    };
    for character in &saved.characters {
        skip_those_who_left(state);
        let joining = joining(character, &state.cast.roster)?;
        state.change_cast(&joining, program);
    }
    skip_those_who_left(state);

    match left.next() {
        Some(id) => Err(damaged(&format!(
            "`left` has {id}, which is out of order or was never an id"
        ))),
        None => Ok(()),
    }
}

fn joining(saved: &SavedCharacter, roster: &Roster) -> Result<CastChange, Error> {
    let name = saved.name.trim();
    if roster.character(name).is_some() {
        return Err(damaged(&format!("two characters are called `{name}`")));
    }
    if roster.side(name).is_some() {
        return Err(damaged(&format!(
            "a side and a character are called `{name}`"
        )));
    }
    let find_side = |side: &String| {
        roster
            .side(side)
            .ok_or_else(|| damaged(&format!("it has no side called `{side}`")))
    };
    Ok(CastChange::Join {
        name: name.into(),
        side: saved.side.as_ref().map(find_side).transpose()?,
    })
}
