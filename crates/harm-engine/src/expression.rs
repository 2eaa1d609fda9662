//! A host's expression about one character, checked and compiled.

use harm_dsl::{
    Error, Ruleset, Value,
    ir::{Program, Script, Type},
};

use crate::{
    character::Character,
    globals::Globals,
    machine::{Purpose, Speller},
    runner::Runner,
    scripts::check_expression,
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
        let runner = Runner::for_statement(ruleset.program(), &measure.value, Purpose::Often);
        Ok(Self { script, ty, runner })
    }

    /// `program` must be that of the ruleset that it was checked against.
    pub fn value(
        &mut self,
        program: &Program,
        character: &Character,
        globals: &Globals,
    ) -> Result<Value, Error> {
        let spell = |key| {
            character
                .spellings
                .get(key)
                .or_else(|| globals.spelling(key))
                .or_else(|| self.script.texts.get(&key).cloned())
        };
        let speller = Speller {
            program,
            sources: &self.script.sources,
            spell: &spell,
        };

        let runner = &mut self.runner;
        match runner.evaluate(program, character, globals.values(), &[]) {
            Ok(raw) => Ok(speller.value(self.ty, raw)),
            Err(fault) => Err(speller.error(&runner.code, &runner.machine, fault)),
        }
    }
}
