//! What one run of the machine is about: whose sheets, which inputs, and what things are called.

use std::sync::Arc;

use harm_dsl::ir::{CastId, Program, Sources};

use crate::{
    character::{Holder, InMachine},
    machine::{Code, Machine, Speller},
    seating::Subject,
    spellings::Spell,
    state::State,
};

/// What the driver needs for one run, besides the code and the game's state.
pub(crate) struct Job<'a> {
    pub subject: Subject,
    pub inputs: &'a [i64],
    /// What the code's spans point into.
    pub sources: &'a Sources,
    /// The texts that come in with the code or its inputs.
    pub spell: Spell<'a>,
}

impl<'a> Job<'a> {
    /// For a task, which is the ruleset's own code.
    pub fn for_task(
        program: &'a Program,
        holder: Holder,
        inputs: &'a [i64],
        spell: Spell<'a>,
    ) -> Self {
        Self {
            subject: Subject::of(holder),
            inputs,
            sources: &program.sources,
            spell,
        }
    }
}

/// The game as it stood before a run, with what that run is about.
#[derive(Clone, Copy)]
pub(super) struct GameView<'a> {
    pub program: &'a Program,
    pub job: &'a Job<'a>,
    pub code: &'a Code,
    pub state: &'a State,
}

impl<'a> GameView<'a> {
    pub fn sheets_in(self, machine: &'a Machine) -> impl Iterator<Item = (Holder, InMachine<'a>)> {
        self.job.subject.sheets_in(self.program, self.code, machine)
    }

    pub fn in_hand(self, machine: &Machine) -> Option<Holder> {
        self.job.subject.in_hand(self.code, machine)
    }

    /// The spelling of any text that the run has come across, but for the ruleset's own; or the name
    /// of a character, even one who is just leaving.
    pub fn spelling(self, machine: &'a Machine, key: i64) -> Option<Arc<str>> {
        let roster = &self.state.cast.roster;
        if let Some(who) = CastId::from_raw(key).filter(|who| *who < roster.next_id()) {
            return Some(roster.name(who).into());
        }
        let mut sheets = self.sheets_in(machine);
        sheets
            .find_map(|(holder, _)| self.state.sheet(holder).spellings.get(key))
            .or_else(|| (self.job.spell)(key))
            .or_else(|| self.state.globals.spelling(key))
    }

    pub fn with_speller<T>(self, machine: &'a Machine, work: impl FnOnce(Speller) -> T) -> T {
        work(Speller {
            program: self.program,
            sources: self.job.sources,
            spell: &|key| self.spelling(machine, key),
        })
    }
}
