//! Resolves a ruleset, in two passes.
//!
//! [`naming`] gives everything a name, an id and a type, and looks at no behaviour. Then
//! [`definitions`] resolves each piece of behaviour when it is first needed, which is how cycles
//! come to light. The other files each resolve one kind of declaration.

mod actions;
mod armour;
mod choices;
mod definitions;
mod fields;
mod formulas;
mod lists;
mod marking;
mod moves;
mod naming;
mod ranges;
mod rules;
mod scope;
mod steps;
mod story_time;
mod templates;
mod values;
mod windows;
mod written;

use std::sync::Arc;

use self::scope::RulesetScope;
use super::Resolver;
use crate::{
    budget::Budget,
    declare::Declarations,
    error::{Draft, Problems},
    limits::Limits,
    model::Model,
    source::Sources,
    syntax::{self, Word},
};

/// `'d` is the life of the declarations.
type RulesetResolver<'a, 'd> = Resolver<'a, RulesetScope<'d>>;

/// A new value for a setting, from a `use` line or from the host.
#[derive(Clone)]
pub(crate) struct SettingChange {
    pub name: Word,
    pub value: syntax::Expr,
}

/// The model of a ruleset. It is partial if there are errors.
pub(crate) fn resolve_ruleset(
    declarations: &Arc<Declarations>,
    changes: &[SettingChange],
    sources: &Sources,
    limits: &Limits,
    problems: &mut Problems,
    budget: &mut Budget,
) -> Model {
    let model = Model::new(declarations.clone(), sources.clone(), limits.clone());
    let scope = RulesetScope::new(model, declarations, changes);
    let mut resolver = Resolver::new(scope, problems, budget);

    // What could not be named would be reported again at each use of its name.
    let naming = resolver.name_all();
    resolver.edit().has_all_names = naming.is_ok();
    let outcome = naming.and_then(|()| resolver.define_all());
    if outcome.is_err() && !resolver.problems.has_errors() {
        let draft = Draft::new(declarations.ruleset.head, "this ruleset cannot be used");
        let help = "this is a fault in harm: please report it";
        resolver.problems.add(draft.help(help));
    }

    Model {
        texts: resolver.texts,
        pools: resolver.pools,
        index: resolver.index,
        ..resolver.scope.model
    }
}

impl RulesetResolver<'_, '_> {
    fn edit(&mut self) -> &mut Model {
        &mut self.scope.model
    }
}
