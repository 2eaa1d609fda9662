//! The scope of a ruleset: no names for characters or sides, and a name for every roll.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{RulesetResolver, SettingChange, definitions::Task, written::Written};
use crate::{
    builtins::Observed,
    declare::Declarations,
    error::{Checked, Draft},
    model::{
        ActionId, CastId, Definition, Expr, Model, PartId, PartKind, Question, QuestionId, SetId,
        Sheet, SideId, Type, Whose,
    },
    resolve::{
        frame::Mode,
        scope::{OwnName, Scope},
    },
    ron::{ExtraDefault, ExtraParameter},
    source::{Sources, Span},
    syntax::{self, Word},
    text::Advice,
};

pub(in crate::resolve) struct RulesetScope<'d> {
    /// As much of it as has been resolved.
    pub(super) model: Model,
    pub(super) declarations: &'d Declarations,
    pub(super) changes: &'d [SettingChange],
    pub(super) written: Written<'d>,

    /// The sets that stats and tracks list as their members or options, by their folded names.
    pub(super) field_sets: Vec<(String, SetId)>,
    /// The sets that stats and tracks list as their options, by where the list is written.
    pub(super) listed_options: FxHashMap<Span, SetId>,
    pub(super) parts: FxHashMap<(PartKind, Span), PartId>,
    /// How many numbers the stats, tracks and timers so far take on a sheet.
    pub(super) places_on_sheet: usize,
    /// The folded names of the declarations that were left out for a mistake in their shape.
    pub(super) broken: FxHashSet<String>,

    /// How each definition that has been resolved turned out.
    pub(super) outcomes: FxHashMap<Definition, Checked<()>>,
    /// The events and procedures that use their doer's own sheet.
    pub(super) personal_actions: FxHashSet<ActionId>,
    /// What is being resolved, outermost first.
    pub(super) under_way: Vec<Task>,
}

impl<'d> RulesetScope<'d> {
    pub(super) fn new(
        model: Model,
        declarations: &'d Declarations,
        changes: &'d [SettingChange],
    ) -> Self {
        Self {
            model,
            declarations,
            changes,
            written: Written::default(),
            field_sets: vec![],
            listed_options: FxHashMap::default(),
            parts: FxHashMap::default(),
            places_on_sheet: 0,
            broken: FxHashSet::default(),
            outcomes: FxHashMap::default(),
            personal_actions: FxHashSet::default(),
            under_way: vec![],
        }
    }

    /// The extra parameter of this name in the file where `word` is written.
    fn extra(&self, word: &Word) -> Option<&ExtraParameter> {
        let is_it = |name: &Word| name.key == word.key && name.span.source == word.span.source;
        let mut extras = self.declarations.extras.iter();
        extras.find(|extra| is_it(&extra.name))
    }

    /// Whether the parameter that is declared at `span` is an extra.
    pub(super) fn is_extra(&self, span: Span) -> bool {
        let mut extras = self.declarations.extras.iter();
        extras.any(|extra| extra.name.span == span)
    }

    fn action_that_takes(&self, parameter: &Word) -> Option<&str> {
        let mut actions = self.model.actions.iter();
        let owner =
            actions.find(|action| action.params.iter().any(|own| own.key == parameter.key))?;
        Some(&owner.name.text)
    }
}

impl<'d> Scope for RulesetScope<'d> {
    const MODE_OF_FILTERS: Mode = Mode::Reads;
    const HAS_NAMELESS_CHANCE: bool = false;
    const OWN_WORDS: &'static [&'static str] =
        &["roll", "self", "nobody", "everyone", "allies", "enemies"];

    fn model(&self) -> &Model {
        &self.model
    }

    fn sources(&self) -> &Sources {
        &self.model.sources
    }

    fn declarations_to_search(&self) -> usize {
        let model = &self.model;
        let templates = model.armour.len() + model.moves.len() + model.choices.len();
        model.actions.len() + templates + self.declarations.extras.len()
    }

    fn require(
        resolver: &mut RulesetResolver<'_, 'd>,
        what: Definition,
        span: Span,
    ) -> Checked<()> {
        resolver.require(what, span)
    }

    fn own_name(&self, word: &Word) -> Option<OwnName> {
        Some(match self.extra(word)?.default {
            ExtraDefault::Number(number) => OwnName::Extra(number, Type::Number),
            ExtraDefault::Flag(flag) => OwnName::Extra(flag.into(), Type::Flag),
        })
    }

    fn name_of_last_resort(&self, _: &Word) -> Option<Expr> {
        None
    }

    fn may_be_broken(&self, word: &Word) -> bool {
        // The names of a broken choice's options are not known.
        self.broken.contains(&word.key) || !self.declarations.ruleset.choices.broken.is_empty()
    }

    fn action_giving_a_value(&self, word: &Word) -> Option<ActionId> {
        let action = self.model.action(&word.key)?;
        self.model.actions[action].gives_value.then_some(action)
    }

    fn character(&self, _: &str) -> Option<CastId> {
        None
    }

    fn side(&self, _: &str) -> Option<SideId> {
        None
    }

    fn sheet(
        resolver: &mut RulesetResolver<'_, 'd>,
        named: Option<Sheet>,
        span: Span,
    ) -> Checked<Sheet> {
        if let Some(other) = named.filter(|sheet| *sheet != Sheet::InHand) {
            return Ok(other);
        }
        if resolver.frame.whose == Whose::Table {
            let text = resolver.written(span);
            let message = format!("`{text}` needs a character, and what is shared has no `self`");
            let help = format!("say whose, as in `for c in everyone {{ … c.{text} … }}`");
            return resolver.fail(Draft::new(span, message).help(help));
        }
        resolver.frame.needs_self = true;
        Ok(Sheet::InHand)
    }

    fn needs_a_doer(&self, action: ActionId) -> bool {
        self.model.actions[action].event.is_some() || self.personal_actions.contains(&action)
    }

    fn dotted_name(_: &mut RulesetResolver<'_, 'd>, _: &Word, _: &Word) -> Option<Checked<Expr>> {
        None
    }

    fn allow_naming_dice(_: &mut RulesetResolver<'_, 'd>, _: &Word) -> Checked<()> {
        Ok(())
    }

    fn question_for_dice(
        resolver: &mut RulesetResolver<'_, 'd>,
        span: Span,
    ) -> Checked<Option<QuestionId>> {
        let Some(name) = &resolver.frame.dice_name else {
            let help = format!(
                "write `roll NAME {}`, so that players and tests can say what it came to",
                resolver.written(span)
            );
            return resolver.fail(Draft::new(span, "this roll has no name").help(help));
        };
        resolver.list_question(Question::roll(name)).map(Some)
    }

    fn after_armour(
        resolver: &mut RulesetResolver<'_, 'd>,
        track: &syntax::Expr,
        amount: &syntax::Expr,
        span: Span,
    ) -> Option<Checked<Expr>> {
        (resolver.frame.mode == Mode::Acts).then(|| resolver.after_armour(track, amount, span))
    }

    fn observe(
        resolver: &mut RulesetResolver<'_, 'd>,
        observed: Observed,
        _: &[syntax::Expr],
        span: Span,
    ) -> Checked<Expr> {
        resolver.fail(observed.misplaced(span))
    }

    fn note_use_of(resolver: &mut RulesetResolver<'_, 'd>, action: ActionId) {
        let counts = resolver.counts_as_a_use();
        resolver.edit().actions[action].is_used |= counts;
    }

    fn own_names(&self) -> Vec<&str> {
        vec![]
    }

    fn names_in_cast(&self) -> Vec<&str> {
        vec![]
    }

    fn advice_for_name(&self, word: &Word, wanted: Option<Type>, near: Option<&str>) -> Advice {
        if let Some(owner) = self.action_that_takes(word) {
            format!(
                "it is a parameter of `{owner}`, and is not seen here. An event or a procedure \
                 can add it to its own `takes`, and a window can name it with `let`. A rule sees \
                 it with `on_event: \"{owner}\"`, or with `during: \"{owner}\"` beside `on_marking`"
            )
            .into()
        } else if let Some(near) = near {
            Advice::did_you_mean(&word.text, near)
        } else if wanted == Some(Type::Text) {
            format!("text goes in single quotes: '{}'", word.text).into()
        } else {
            "declare it under `settings`, `stats`, `tracks` or `values`, add it to the event's \
             `takes`, or name it with `let`"
                .into()
        }
    }

    fn no_such_character(&self, name: &str, span: Span) -> Draft {
        let help = format!(
            "a ruleset knows no character by name. Take one as a parameter, as in `takes: {{ \"{name}\": Character }}`"
        );
        Draft::new(span, format!("no character is called `{name}`")).help(help)
    }

    fn advice_for_local_option(_: &str) -> Option<String> {
        None
    }
}
