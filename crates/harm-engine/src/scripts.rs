//! The engine's calls into the front end, for text that a host gives while a game is under way.

use harm_dsl::{
    Error, Ruleset, Source,
    ir::{Scope, Script},
};

/// Checks scenario lines, which may name the characters and `let`s of `scope`. That is left as it
/// was.
pub(crate) fn check_lines(
    ruleset: &Ruleset,
    scope: &mut Scope,
    lines: &str,
) -> Result<Script, Error> {
    Script::lines(ruleset.program(), scope, Source::new("line", lines))
}

/// Checks an expression about one character. It is the script's only measure.
pub(crate) fn check_expression(ruleset: &Ruleset, expression: &str) -> Result<Script, Error> {
    Script::reading(ruleset.program(), Source::new("expression", expression))
}
