//! A host's handle for a value that it reads often.

use harm_dsl::{Error, Ruleset, Value};

use crate::{
    character::CharacterId, expression::Expression, game::Game, host_input::foreign_handle,
};

/// An expression that has been checked once, to be read often. Reading a number or a flag
/// allocates nothing.
#[derive(Clone, Debug)]
pub struct Reading {
    ruleset: Ruleset,
    expression: Expression,
}

impl Reading {
    /// Checks an expression, such as `"hurt"` or `"count(wounds) > 2"`. It may not roll dice.
    pub fn new(ruleset: &Ruleset, expression: &str) -> Result<Self, Error> {
        Ok(Self {
            ruleset: ruleset.clone(),
            expression: Expression::new(ruleset, expression)?,
        })
    }

    /// Its value now, for one character.
    pub fn get(&mut self, game: &Game, who: CharacterId) -> Result<Value, Error> {
        game.check_present(who)?;
        let program = self.ruleset.program();
        // The expression was compiled for one program's layout, and would misread any other's.
        if !std::ptr::eq(program, game.ruleset().program()) {
            return Err(foreign_handle("reading"));
        }
        self.expression.value(program, &game.state, who)
    }
}
