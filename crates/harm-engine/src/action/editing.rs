//! A host's own changes to a game, as a scenario's `character`, `side`, `set`, `reset` and `leave` lines
//! make them.

use std::sync::Arc;

use harm_dsl::{
    Error, Value,
    ir::{
        ABSENT, CastChange, NOBODY, Program, Roster, RoutineId, SideId, Type, Whose, fold, key,
        suggest,
    },
};

use super::runner_pool::RunnerPool;
use crate::{
    character::{CharacterId, Holder},
    driver::{Driver, Job, Unfinished},
    host_input::encode_among,
    options::{PlayOptions, Tracing},
    runner::Task,
    spellings::Spell,
    state::State,
};

/// After an error from any of its methods, nothing has changed.
pub(crate) struct Editor<'a> {
    pub program: &'a Program,
    pub options: PlayOptions,
    pub state: &'a mut State,
    pub runners: &'a mut RunnerPool,
}

impl Editor<'_> {
    /// Gives the shared things their starting values.
    pub fn lay_table(mut self) -> Result<(), Error> {
        match &self.program.table {
            Some(table) => self.fill(table.create, Holder::Table, &[]),
            None => Ok(()),
        }
    }

    pub fn add_side(self, name: &str, is_gm: bool) -> Result<(), Error> {
        if name.is_empty() {
            return Err(Error::plain("a side needs a name", None));
        }
        self.check_name_is_free(name)?;
        self.state.change_cast(
            &CastChange::Side {
                name: name.into(),
                is_gm,
            },
            self.program,
        );
        Ok(())
    }

    pub fn add_character(
        mut self,
        name: &str,
        side: Option<&str>,
        values: &[(&str, Value)],
    ) -> Result<CharacterId, Error> {
        self.check_name_is_free(name)?;
        let side = side.map(|side| self.side_named(side)).transpose()?;
        let who = CharacterId::of(self.state.cast.roster.next_id());
        self.after(
            CastChange::Join {
                name: name.into(),
                side,
            },
            |editor| {
                editor.fill(
                    editor.program.character.create,
                    Holder::Character(who),
                    values,
                )?;
                editor.state.finish_making();
                Ok(who)
            },
        )
    }

    pub fn correct(mut self, holder: Holder, values: &[(&str, Value)]) -> Result<(), Error> {
        if holder == Holder::Table && self.program.table.is_none() {
            return Err(Error::plain("this ruleset has nothing shared", None));
        }
        self.fill(
            self.program.routines_for(holder.whose()).correct,
            holder,
            values,
        )
    }

    pub fn reset(mut self, who: CharacterId) -> Result<(), Error> {
        let task = Task::Routine {
            routine: self.program.remake,
            arguments: 0,
            whose: Whose::Character,
        };
        self.run(task, Holder::Character(who), &[], &|_| None)
    }

    pub fn remove(mut self, who: CharacterId) -> Result<(), Error> {
        self.after(CastChange::Leave(vec![who.in_cast()]), |editor| {
            editor.forget_in_globals(who);
            let task = Task::Routine {
                routine: editor.program.forget_departed,
                arguments: 0,
                whose: Whose::Table,
            };
            editor.run(task, Holder::Table, &[], &|_| None)
        })
    }

    fn forget_in_globals(&mut self, who: CharacterId) {
        let program = self.program;
        let results = program
            .results
            .iter_enumerated()
            .map(|(id, result)| (program.global_of_result(id), result.ty));
        let lets = self
            .state
            .cast
            .lets
            .iter_enumerated()
            .map(|(id, variable)| (program.global_of_variable(id), variable.ty));
        let holds_them = |(global, ty): &(usize, Type)| {
            *ty == Type::Character && self.state.globals.values()[*global] == who.in_cast().raw()
        };
        let holders: Vec<usize> = results
            .chain(lets)
            .filter(holds_them)
            .map(|(global, _)| global)
            .collect();
        self.state.will_change(holders.iter().copied());
        self.state
            .globals
            .set_numbers(holders.into_iter().map(|global| (global, NOBODY)));
    }

    /// Changes the cast and then does some work, as one transaction.
    fn after<T>(
        &mut self,
        change: CastChange,
        work: impl FnOnce(&mut Editor<'_>) -> Result<T, Error>,
    ) -> Result<T, Error> {
        self.state.transaction(|state| {
            state.change_cast(&change, self.program);
            work(&mut Editor {
                program: self.program,
                options: self.options,
                state,
                runners: self.runners,
            })
        })
    }

    /// Runs a routine that takes a value for each field slot.
    fn fill(
        &mut self,
        routine: RoutineId,
        holder: Holder,
        values: &[(&str, Value)],
    ) -> Result<(), Error> {
        let inputs = slot_values(
            self.program,
            &self.state.cast.roster,
            holder.whose(),
            values,
        )?;
        let task = Task::filling(self.program, routine, holder.whose());
        self.run(task, holder, &inputs, &|key| spelling(values, key))
    }

    /// There is no outcome to carry a trace or a question. So the dice are rolled here, and a choice that
    /// the host wants to be asked is an error.
    fn run(
        &mut self,
        task: Task,
        holder: Holder,
        inputs: &[i64],
        spell: Spell,
    ) -> Result<(), Error> {
        let options = PlayOptions {
            asks_choices: self.options.asks_choices,
            ..PlayOptions::SILENT
        };
        let runner = self.runners.get(self.program, task, Tracing::Off);
        let job = Job::for_task(self.program, holder, inputs, spell);
        let result = Driver::new(self.program, options, &[]).run(runner, &job, self.state);
        result.map(drop).map_err(Unfinished::into_error)
    }

    fn check_name_is_free(&self, name: &str) -> Result<(), Error> {
        let roster = &self.state.cast.roster;
        let taken_by = match (roster.character(name), roster.side(name)) {
            (Some(_), _) => "character",
            (None, Some(_)) => "side",
            (None, None) => return Ok(()),
        };
        Err(Error::plain(
            format!("there is a {taken_by} called `{name}` already"),
            Some("give this one another name".into()),
        ))
    }

    fn side_named(&self, name: &str) -> Result<SideId, Error> {
        let roster = &self.state.cast.roster;
        roster.side(name).ok_or_else(|| {
            let help = if roster.sides().is_empty() {
                "add the side first".into()
            } else {
                suggest(name, roster.sides().iter().map(|side| &side.name))
            };
            Error::plain(format!("no side is called `{name}`"), Some(help))
        })
    }
}

/// The raw value that is given for each field slot, or [`ABSENT`].
fn slot_values(
    program: &Program,
    roster: &Roster,
    whose: Whose,
    values: &[(&str, Value)],
) -> Result<Vec<i64>, Error> {
    let mut slots = vec![ABSENT; program.field_slots];
    for (name, value) in values {
        let (slot, ty) = find_slot(program, whose, name)?;
        let raw = encode_among(program, roster, name, ty, value)?;
        if slots[slot] != ABSENT {
            return Err(Error::plain(
                format!("`{name}` is given twice"),
                Some("keep one".into()),
            ));
        }
        slots[slot] = raw;
    }
    Ok(slots)
}

/// The slot of this name, and its type.
fn find_slot(program: &Program, whose: Whose, name: &str) -> Result<(usize, Type), Error> {
    let wanted = fold(name);
    for (slot, (field, member)) in program.field_members().enumerate() {
        if fold(&program.slot_name(field, member)) != wanted {
            continue;
        }
        let message = match (field.whose, whose) {
            (Whose::Table, Whose::Character) => {
                format!("`{name}` is shared, and is on no character's sheet")
            }
            (Whose::Character, Whose::Table) => {
                format!("`{name}` is each character's own, and is not shared")
            }
            _ => return Ok((slot, field.ty)),
        };
        return Err(Error::plain(message, None));
    }
    let names = program
        .slots_of(whose)
        .map(|(_, field, member)| program.slot_name(field, member));
    Err(Error::plain(
        format!("no stat or track is called `{name}`"),
        Some(suggest(name, names)),
    ))
}

/// The spelling of the text with this key, if it is among the host's values.
fn spelling(values: &[(&str, Value)], wanted: i64) -> Option<Arc<str>> {
    values.iter().find_map(|(_, value)| match value {
        Value::Text(text) if key(text) == wanted => Some(text.trim().into()),
        _ => None,
    })
}
