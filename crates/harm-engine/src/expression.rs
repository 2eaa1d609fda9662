//! A host's expression about one character, checked and compiled.

use harm_dsl::{
    Error, Ruleset, Value,
    ir::{Program, Script, Type},
};

use crate::{
    character::{CharacterId, Holder},
    machine::Speller,
    runner::Runner,
    scripts::check_expression,
    seating::Subject,
    state::{Sheets, State},
};

/// An expression that only reads, ready to be worked out for any character.
#[derive(Clone, Debug)]
pub(crate) struct Expression {
    /// For its source and its texts.
    script: Script,
    ty: Type,
    runner: Runner,
}

impl Expression {
    pub fn new(ruleset: &Ruleset, text: &str) -> Result<Self, Error> {
        let script = check_expression(ruleset, text)?;
        let Some(measure) = script.measures.first() else {
            return Err(Error::plain("this expression cannot be read", None));
        };
        let ty = measure.ty;
        let runner = Runner::for_reading(ruleset.program(), &measure.value);
        Ok(Self { script, ty, runner })
    }

    /// `program` must be that of the ruleset that it was checked against.
    pub fn value(
        &mut self,
        program: &Program,
        state: &State,
        who: CharacterId,
    ) -> Result<Value, Error> {
        let holder = Holder::Character(who);
        let result = self
            .runner
            .evaluate(program, Sheets::of(state), holder, &[]);

        let Runner { code, machine } = &self.runner;
        let spell = |key| {
            let mut read = Subject::of(holder).sheets_in(program, code, machine);
            read.find_map(|(holder, _)| state.sheet(holder).spellings.get(key))
                .or_else(|| state.spelling(key))
                .or_else(|| self.script.texts.get(&key).cloned())
        };
        let speller = Speller {
            program,
            sources: &self.script.sources,
            spell: &spell,
        };
        match result {
            Ok(raw) => Ok(speller.value(self.ty, raw)),
            Err(fault) => Err(speller.error(code, machine, fault)),
        }
    }
}
