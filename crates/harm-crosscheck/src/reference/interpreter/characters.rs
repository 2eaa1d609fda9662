//! Whose sheet is in hand, and going through characters.

use std::mem;

use harm_dsl::ir::{Crowd, NOBODY, Node, Storage, Turns};

use super::{DONE, Interpreter, Outcome};
use crate::reference::{halt::Halt, world::Sheet};

impl<'a> Interpreter<'a> {
    pub(super) fn on_character(&mut self, who: i64, inner: &'a Node) -> Outcome {
        if !self.world.sheets.contains_key(&who) {
            return Err(Halt::missing("a character", who));
        }
        self.with_in_hand(who, inner)
    }

    pub(super) fn with_in_hand(&mut self, who: i64, inner: &'a Node) -> Outcome {
        let outer = mem::replace(&mut self.who, who);
        let outcome = self.value(inner);
        self.who = outer;
        outcome
    }

    /// The table's sheet if this is shared, and else the one in hand.
    pub(super) fn sheet_with(&mut self, storage: Storage) -> Outcome<&mut Sheet> {
        if self.program.is_shared(storage) {
            return Ok(&mut self.world.table);
        }
        // A line's answer can name what is on a character's sheet, and then be asked of the table.
        if self.who == NOBODY {
            return Err(self.fault(self.line.unwrap_or_default()));
        }
        let sheet = self.world.sheets.get_mut(&self.who);
        sheet.ok_or_else(|| Halt::missing("a character", self.who))
    }

    pub fn members_of(&mut self, crowd: Crowd) -> Outcome<Vec<i64>> {
        let locals = self.frames.last().unwrap_or(&self.world.locals);
        let members = self.world.roster.members_of(crowd, |local| locals[local]);
        members
            .ok_or_else(|| Halt::Meaningless("it goes through the side of an unset local".into()))
    }

    pub(super) fn take_turns(&mut self, turns: &'a Turns) -> Outcome {
        for who in self.members_of(turns.crowd)? {
            self.locals()[turns.local] = Some(who);
            match self.value(&turns.body) {
                Ok(_) => {}
                Err(Halt::Break) => break,
                Err(Halt::Continue) => {
                    return Err(Halt::Meaningless("a `Continue` in a turn".into()));
                }
                Err(halt) => return Err(halt),
            }
        }
        Ok(DONE)
    }

    /// The compiler writes no code for anyone else.
    pub(super) fn check_is_among(&mut self, local: usize, crowd: Crowd) -> Outcome<()> {
        let members = self.members_of(crowd)?;
        match self.locals()[local] {
            Some(who) if who == NOBODY || members.contains(&who) => Ok(()),
            _ => Err(Halt::Meaningless(
                "a character is not of the crowd that was promised".into(),
            )),
        }
    }

    /// No one is enrolled here, so this only checks what the front end promises the compiler.
    pub(super) fn unenrol(&mut self) -> Outcome {
        for sheet in self.world.sheets.values() {
            let settling = &sheet.slots[self.program.settling_slots.clone()];
            if settling.iter().any(|value| *value != 0) {
                let why = "a settling starts before the last has been wiped";
                return Err(Halt::Meaningless(why.into()));
            }
        }
        Ok(DONE)
    }

    pub(super) fn remake(&mut self) -> Outcome {
        let Some(as_made) = self.world.sheets_as_made.get(&self.who) else {
            return Err(Halt::missing("a character as made", self.who));
        };
        self.world.sheets.insert(self.who, as_made.clone());
        Ok(DONE)
    }
}
