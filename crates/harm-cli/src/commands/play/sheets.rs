//! Which sheets are drawn at the table, and how: in full where the game has few, and else as rows.

use std::{cmp::Reverse, collections::BTreeSet, io::Write};

use harm_engine::{
    CharacterId, Fact, Game, Sheet, Step, Value,
    internals::{Undo, fold, suggest, undoable},
};

use super::complete::SHARED;
use crate::{
    failure::Failure,
    show::{self, Detail},
};

pub fn show_all(game: &Game, out: &mut impl Write) -> Result<(), Failure> {
    let everyone = game.characters().map(|(who, _)| who);
    show_some(game, everyone, Detail::HarmAndStats, out)?;
    show_shared(game, out)
}

/// Those that a line changed, or was played for.
pub fn show_touched(
    game: &Game,
    steps: &[Step],
    undo: &Undo,
    out: &mut impl Write,
) -> Result<(), Failure> {
    let touched = touched_characters(game, steps, undo);
    let has_new_sheet = touched.iter().any(|who| undo.has_added(*who));
    let detail = if has_new_sheet {
        Detail::HarmAndStats
    } else {
        Detail::Harm
    };
    show_some(game, touched, detail, out)?;
    if undo.has_changed_table(game) {
        show_shared(game, out)?;
    }
    Ok(())
}

/// The `sheet` command with no name. It draws the sheet that a question is about, or else all.
pub fn show_current(game: &Game, out: &mut impl Write) -> Result<(), Failure> {
    match game.question() {
        Some(question) if question.shared => Ok(show::shared(out, &question.sheet)?),
        Some(question) => Ok(show::sheet(out, &question.sheet)?),
        None if game.characters().len() > 0 => show_all(game, out),
        None => {
            // The first event will bring in such a character, and looking should not.
            let mut copy = game.clone();
            let (added, undo) = undoable(&mut copy, |copy| copy.add_character("", &[]));
            if undo.characters_before() > 0 {
                writeln!(out, "Every character has left.")?;
                return show_shared(game, out);
            }
            added?;
            show_all(&copy, out)
        }
    }
}

/// The `sheet` command, for one character in full, a side, or the shared things.
pub fn show_named(game: &Game, name: &str, out: &mut impl Write) -> Result<(), Failure> {
    let unknown = match game.character(name) {
        Ok(who) => return Ok(show::sheet(out, &game.sheet(who)?)?),
        Err(unknown) => unknown,
    };
    if let Some((by, number)) = name.split_once(char::is_whitespace)
        && fold(by) == "by"
    {
        return show_in_order(game, number.trim(), out);
    }
    let sides = game.sides();
    if let Some(side) = sides.iter().find(|side| fold(&side.name) == fold(name)) {
        if side.members.is_empty() {
            let message = format!("the side `{}` has no one in it", side.name);
            return Err(Failure::advised(message, "`sheet` draws everyone"));
        }
        return show_some(game, side.members.clone(), Detail::HarmAndStats, out);
    }
    let has_shared = game.shared().is_some();
    if has_shared && fold(name) == SHARED {
        return show_shared(game, out);
    }
    if sides.is_empty() && !has_shared {
        return Err(unknown.into());
    }

    let mut names: Vec<&str> = game.characters().map(|(_, name)| name).collect();
    names.extend(sides.iter().map(|side| side.name.as_str()));
    names.extend(has_shared.then_some(SHARED));
    let message = format!("no character or side is called `{name}`");
    Err(Failure::advised(message, &suggest(name, names)))
}

/// Everyone, in the order that `for … by` would take them.
fn show_in_order(game: &Game, number: &str, out: &mut impl Write) -> Result<(), Failure> {
    let mut ranked = vec![];
    for (who, _) in game.characters() {
        let Value::Number(rank) = game.value(who, number)? else {
            let message = format!("`{number}` is not a number");
            return Err(Failure::advised(
                message,
                "name one, as in `sheet by initiative`",
            ));
        };
        ranked.push((Reverse(rank), game.sheet(who)?));
    }
    ranked.sort_by_key(|(rank, _)| *rank);
    let sheets = ranked.iter().map(|(_, sheet)| sheet).collect();
    Ok(show::rows_in_order(out, sheets, Detail::HarmAndStats)?)
}

fn show_some(
    game: &Game,
    characters: impl IntoIterator<Item = CharacterId>,
    detail: Detail,
    out: &mut impl Write,
) -> Result<(), Failure> {
    let sheets = characters.into_iter().map(|who| game.sheet(who));
    let sheets: Vec<Sheet> = sheets.collect::<Result<_, _>>()?;
    if game.characters().len() <= show::MOST_FULL_SHEETS {
        for sheet in &sheets {
            show::sheet(out, sheet)?;
        }
    } else if !sheets.is_empty() {
        show::rows(out, &sheets, detail)?;
    }
    Ok(())
}

fn show_shared(game: &Game, out: &mut impl Write) -> Result<(), Failure> {
    if let Some(shared) = game.shared() {
        show::shared(out, &shared)?;
    }
    Ok(())
}

/// A wait is played for a character who is alone.
fn touched_characters(game: &Game, steps: &[Step], undo: &Undo) -> BTreeSet<CharacterId> {
    let mut touched = BTreeSet::from_iter(undo.changed_characters(game));
    let is_alone = undo.characters_before() == 1 || game.characters().len() == 1;
    for step in steps {
        let subject = match step.fact {
            Fact::Event { .. } | Fact::Set { .. } | Fact::Reset if !step.shared => {
                game.character(step.who.as_deref().unwrap_or_default()).ok()
            }
            Fact::Wait { .. } | Fact::Begin { .. } if is_alone => {
                game.characters().next().map(|(who, _)| who)
            }
            _ => None,
        };
        touched.extend(subject);
    }
    touched
}
