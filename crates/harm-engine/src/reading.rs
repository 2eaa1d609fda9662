//! Reading a value from a character's sheet.

use harm_dsl::{
    Error, Ruleset, Source, Value,
    ir::{Program, ROUNDS, Script, Type},
};

use crate::{
    CharacterId, Game,
    call::foreign,
    character::Character,
    machine::{Fault, Pause, Purpose, Speller},
    runners::{Runner, Task},
};

/// An expression that has been checked once, to be read often. Reading a number or a flag
/// allocates nothing.
#[derive(Clone, Debug)]
pub struct Reading {
    ruleset: Ruleset,
    script: Script,
    ty: Type,
    runner: Runner,
}

impl Reading {
    /// Checks an expression, such as `"hurt"` or `"count(wounds) > 2"`. It may not roll dice.
    pub fn new(ruleset: &Ruleset, expression: &str) -> Result<Self, Error> {
        let script = Script::reading(ruleset.program(), Source::new("expression", expression))?;
        let measure = script
            .measures
            .first()
            .ok_or_else(|| Error::plain("this expression cannot be read", None))?;
        let (ty, runner) = (
            measure.ty,
            Runner::new(
                ruleset.program(),
                &measure.value.node,
                measure.value.locals,
                Purpose::Often,
            ),
        );
        Ok(Self {
            ruleset: ruleset.clone(),
            script,
            ty,
            runner,
        })
    }

    /// Its value now, for one character.
    pub fn get(&mut self, game: &Game, who: CharacterId) -> Result<Value, Error> {
        let (program, character) = (self.ruleset.program(), game.sheet_of(who)?);
        if !std::ptr::eq(program, game.ruleset.program()) {
            return Err(foreign("reading"));
        }
        let read = self.runner.read(program, character, &game.state.globals, 0);
        let spell = |key| {
            character
                .spellings
                .get(key)
                .or_else(|| game.state.spellings.get(key))
                .or_else(|| self.script.texts.get(&key).cloned())
        };
        let speller = Speller {
            program,
            sources: &self.script.sources,
            spell: &spell,
        };
        read.map(|raw| speller.value(self.ty, raw))
            .map_err(|fault| speller.error(&self.runner.code, &self.runner.machine, fault))
    }
}

impl Runner {
    /// Runs code that only reads.
    fn read(
        &mut self,
        program: &Program,
        character: &Character,
        globals: &[i64],
        member: usize,
    ) -> Result<i64, Fault> {
        let (code, machine) = (&*self.code, &mut self.machine);
        code.sheets
            .iter()
            .for_each(|at| character.load(program, *at, machine));
        code.globals
            .iter()
            .for_each(|(global, reg)| machine.memory[*reg as usize] = globals[*global]);
        code.inputs
            .iter()
            .for_each(|(_, reg)| machine.memory[*reg as usize] = member as i64);
        machine.start(code, 0, code.event_steps);
        match machine.run(code, None) {
            Pause::Fault(Fault::Steps) => Err(Fault::EventSteps),
            Pause::Fault(fault) => Err(fault),
            _ => Ok(machine.memory[code.outputs[0] as usize]),
        }
    }
}

/// The value of a routine that only reads, for a member of a family if it takes one. `None` if it
/// refuses, or cannot be worked out on this sheet.
pub(crate) fn evaluate(
    program: &Program,
    character: &Character,
    routine: usize,
    member: usize,
) -> Option<i64> {
    let run = || {
        Runner::shared(program, Task::Routine(routine, 1), false).read(
            program,
            character,
            &[0; ROUNDS + 1],
            member,
        )
    };
    program.routines[routine]
        .body
        .constant()
        .or_else(|| run().ok())
}
