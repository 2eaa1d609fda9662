//! All that an expression needs to know of the language that it is written in.

use super::{Resolver, frame::Mode};
use crate::{
    builtins::Observed,
    error::{Checked, Draft},
    model::{
        ActionId, CastId, Definition, Expr, Model, QuestionId, Sheet, SideId, Type, VariableId,
    },
    source::{Sources, Span},
    syntax::{self, Word},
    text::Advice,
};

/// A name that is neither a local nor one of the ruleset's, and that hides the ruleset's.
#[derive(Clone, Copy)]
pub(super) enum OwnName {
    /// An extra parameter of the file, at a place where no event has it: its default.
    Extra(i64, Type),
    Variable(VariableId, Type),
    /// A variable whose value was wrong.
    Broken,
}

/// A ruleset's scope, or a scenario's.
pub(super) trait Scope: Sized {
    /// The most that a `where` may do.
    const MODE_OF_FILTERS: Mode;
    /// Whether `pick` and `random` may be used. A ruleset must name all its chance.
    const HAS_NAMELESS_CHANCE: bool;
    /// The words of the language that its expressions can start with, for an editor to offer.
    const OWN_WORDS: &'static [&'static str];

    fn model(&self) -> &Model;
    fn sources(&self) -> &Sources;
    /// How many events, procedures, moves, choices and armours a name might be looked for among.
    fn declarations_to_search(&self) -> usize;
    /// Makes sure that a definition is resolved. `span` is the use that needs it.
    fn require(resolver: &mut Resolver<'_, Self>, what: Definition, span: Span) -> Checked<()>;

    // Names.

    fn own_name(&self, word: &Word) -> Option<OwnName>;
    /// What a name means if nothing but an option has it.
    fn name_of_last_resort(&self, word: &Word) -> Option<Expr>;
    /// Whether an unknown name may belong to a declaration whose mistake has been reported.
    fn may_be_broken(&self, word: &Word) -> bool;
    /// The event or procedure that a call of this name does.
    fn action_giving_a_value(&self, word: &Word) -> Option<ActionId>;

    // Characters.

    fn character(&self, name: &str) -> Option<CastId>;

    fn side(&self, name: &str) -> Option<SideId>;
    /// Whose sheet is meant at `span`, given the character that is named there, if any.
    fn sheet(resolver: &mut Resolver<'_, Self>, named: Option<Sheet>, span: Span)
    -> Checked<Sheet>;

    /// Whether an event or a procedure, once it is resolved, needs a character to do it.
    fn needs_a_doer(&self, action: ActionId) -> bool;
    /// The meaning of `base.member`, if this scope has one for a `base` that is no local.
    fn dotted_name(
        resolver: &mut Resolver<'_, Self>,
        base: &Word,
        member: &Word,
    ) -> Option<Checked<Expr>>;

    // Dice, and what acts.

    /// Whether `roll NAME …` may be written.
    fn allow_naming_dice(resolver: &mut Resolver<'_, Self>, name: &Word) -> Checked<()>;
    /// The question that the dice at `span` ask.
    fn question_for_dice(
        resolver: &mut Resolver<'_, Self>,
        span: Span,
    ) -> Checked<Option<QuestionId>>;
    /// `after_armour(track, amount)`, or `None` if nothing may act here.
    fn after_armour(
        resolver: &mut Resolver<'_, Self>,
        track: &syntax::Expr,
        amount: &syntax::Expr,
        span: Span,
    ) -> Option<Checked<Expr>>;
    /// `rolled(…)`, `asked(…)` or `offered(…)`.
    fn observe(
        resolver: &mut Resolver<'_, Self>,
        observed: Observed,
        arguments: &[syntax::Expr],
        span: Span,
    ) -> Checked<Expr>;
    /// Notes that a step does this event or procedure.
    fn note_use_of(resolver: &mut Resolver<'_, Self>, action: ActionId);

    // Advice.

    /// The names of its own that a slip might have been meant for.
    fn own_names(&self) -> Vec<&str>;

    /// Those of the characters and the sides that can be named.
    fn names_in_cast(&self) -> Vec<&str>;
    /// What to do about an unknown name. `near` is a known one that it looks like.
    fn advice_for_name(&self, word: &Word, wanted: Option<Type>, near: Option<&str>) -> Advice;
    fn no_such_character(&self, name: &str, span: Span) -> Draft;
    /// What to do about a local that is wanted as an option, and holds a number or a flag.
    fn advice_for_local_option(name: &str) -> Option<String>;
}
