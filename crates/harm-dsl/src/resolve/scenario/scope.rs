//! The scope of a scenario: named characters, `let`s that last, and chance with no name.

use rustc_hash::{FxHashMap, FxHashSet};

use super::ScenarioResolver;
use crate::{
    builtins::Observed,
    error::{Checked, Draft},
    ir::spelt,
    model::{
        ActionId, Cast, CastId, Definition, Expr, ExprKind, Model, Observation, QuestionId,
        ScenarioModel, Sheet, SideId, Type,
    },
    resolve::{
        frame::Mode,
        scope::{OwnName, Scope},
    },
    source::{Sources, Span},
    syntax::{self, Word},
    text::{Advice, advise, listed},
};

pub(in crate::resolve) struct ScenarioScope<'m> {
    model: &'m Model,
    pub(super) cast: &'m mut Cast,
    /// As much of it as has been resolved.
    pub(super) scenario: ScenarioModel,
    pub(super) speaker: Speaker,

    /// Whether a line may bring in a character with no name, if it needs one and there is none.
    pub(super) may_add_default: bool,
    /// Whether the line in hand does.
    pub(super) needs_default: bool,
    /// The folded names of the `let`s that were wrong.
    pub(super) broken: FxHashSet<String>,
    pub(super) is_in_repeat: bool,
    /// Whether only `expect` lines stand between the line in hand and an event or a wait.
    pub(super) can_observe: bool,
    /// What the line in hand wants observed of that one.
    pub(super) observations: Vec<Observation>,
    /// The first line of each wording, since the meaning of a name last changed.
    pub(super) first_lines: FxHashMap<String, Span>,
}

/// Whose sheet a name is on, if it has no character before it.
#[derive(Clone, Copy)]
pub(super) enum Speaker {
    /// The only character's, or else that of the one with no name.
    Unsaid,
    Named(CastId),
    /// That of whoever is asked, or whose turn it is on a line for several.
    InHand,
    /// On a `character` line, where there is no sheet yet.
    Nobody,
}

impl<'m> ScenarioScope<'m> {
    pub(super) fn new(model: &'m Model, cast: &'m mut Cast, sources: Sources) -> Self {
        Self {
            model,
            cast,
            scenario: ScenarioModel {
                sources,
                ..ScenarioModel::default()
            },
            speaker: Speaker::Unsaid,
            may_add_default: false,
            needs_default: false,
            broken: FxHashSet::default(),
            is_in_repeat: false,
            can_observe: false,
            observations: vec![],
            first_lines: FxHashMap::default(),
        }
    }

    /// The ruleset's model, for as long as the whole scenario is being resolved.
    pub(super) fn ruleset(&self) -> &'m Model {
        self.model
    }
}

impl ScenarioResolver<'_, '_> {
    pub(super) fn speaking_for<T>(
        &mut self,
        speaker: Speaker,
        resolve: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let outer = std::mem::replace(&mut self.scope.speaker, speaker);
        let resolved = resolve(self);
        self.scope.speaker = outer;
        resolved
    }

    /// The character that is meant at `span`, where nothing says.
    pub(super) fn implied_character(&mut self, span: Span) -> Checked<CastId> {
        let roster = &self.scope.cast.roster;
        let draft = match roster.everyone().next() {
            Some(only) if roster.count() == 1 => return Ok(only),
            None if self.scope.may_add_default && roster.next_id() == CastId::at(0) => {
                self.scope.needs_default = true;
                return Ok(roster.next_id());
            }
            None if roster.next_id() == CastId::at(0) => {
                Draft::new(span, "there is no character yet")
                    .help("move the `character` line above this one")
            }
            None => {
                Draft::new(span, "every character has left").help("add one with `character NAME`")
            }
            _ if let Some(unnamed) = roster.character("") => return Ok(unnamed),
            Some(first) => {
                // In a `for` over characters, it is likely to be the one whose turn it is.
                let locals = self.frame.visible.iter().map(|local| self.local(*local));
                let mut characters = locals.filter(|local| local.ty == Some(Type::Character));
                let first = match characters.next_back() {
                    Some(local) => local.name.text.clone(),
                    None => spelt(roster.name(first)).to_string(),
                };
                let text = self.written(span);
                let message =
                    format!("there are several characters, so `{text}` must say whose it is");
                Draft::new(span, message).help(format!(
                    "start an event's line with a name, as in `{first}: …`, and a value as in \
                     `{first}.NAME`. They are {}",
                    listed(roster.names(), "and")
                ))
            }
        };
        self.fail(draft)
    }

    /// `last.NAME`
    fn last_result(&mut self, name: &Word) -> Checked<Expr> {
        let results = &self.model().results;
        let Some(result) = self.model().result(&name.key) else {
            let help = advise(&name.text, results.iter().map(|result| &result.name));
            let message = format!("no event reports `{}`", name.text);
            return self.fail(Draft::new(name.span, message).help(help));
        };
        let kind = ExprKind::LastResult(result);
        Ok(Expr::new(kind, results[result].ty, name.span))
    }
}

impl<'m> Scope for ScenarioScope<'m> {
    const MODE_OF_FILTERS: Mode = Mode::Rolls;
    const HAS_NAMELESS_CHANCE: bool = true;
    const OWN_WORDS: &'static [&'static str] = &["rounds", "last", "nobody", "everyone"];

    fn model(&self) -> &Model {
        self.model
    }

    fn sources(&self) -> &Sources {
        &self.scenario.sources
    }

    fn declarations_to_search(&self) -> usize {
        0
    }

    /// A scenario is resolved only against a ruleset that is whole.
    fn require(_: &mut ScenarioResolver<'_, 'm>, _: Definition, _: Span) -> Checked<()> {
        Ok(())
    }

    fn own_name(&self, word: &Word) -> Option<OwnName> {
        match self.cast.variable(&word.key) {
            Some(variable) => Some(OwnName::Variable(variable, self.cast.lets[variable].ty)),
            None => self.broken.contains(&word.key).then_some(OwnName::Broken),
        }
    }

    fn name_of_last_resort(&self, word: &Word) -> Option<Expr> {
        (word.key == "rounds").then(|| Expr::new(ExprKind::Rounds, Type::Number, word.span))
    }

    fn may_be_broken(&self, _: &Word) -> bool {
        false
    }

    fn action_giving_a_value(&self, _: &Word) -> Option<ActionId> {
        None
    }

    fn character(&self, name: &str) -> Option<CastId> {
        self.cast.character(name)
    }

    fn side(&self, name: &str) -> Option<SideId> {
        self.cast.roster.side(name)
    }

    fn needs_a_doer(&self, _: ActionId) -> bool {
        true
    }

    fn sheet(
        resolver: &mut ScenarioResolver<'_, 'm>,
        named: Option<Sheet>,
        span: Span,
    ) -> Checked<Sheet> {
        match (named, resolver.scope.speaker) {
            (Some(sheet), _) => Ok(sheet),
            (None, Speaker::Named(who)) => Ok(Sheet::Of(who)),
            (None, Speaker::InHand) => Ok(Sheet::InHand),
            (None, Speaker::Unsaid) => resolver.implied_character(span).map(Sheet::Of),
            (None, Speaker::Nobody) => {
                let message = "a `character` line cannot read the sheet that it starts";
                let help = "give the value itself, or name it with `let` first";
                resolver.fail(Draft::new(span, message).help(help))
            }
        }
    }

    fn dotted_name(
        resolver: &mut ScenarioResolver<'_, 'm>,
        base: &Word,
        member: &Word,
    ) -> Option<Checked<Expr>> {
        if base.key == "last" {
            return Some(resolver.last_result(member));
        }
        if resolver.is_rulesets_name(base) {
            return None;
        }
        Some(Err(resolver.unknown_character(&base.text, base.span)))
    }

    fn allow_naming_dice(resolver: &mut ScenarioResolver<'_, 'm>, name: &Word) -> Checked<()> {
        let draft = Draft::new(name.span, "only a ruleset names its rolls");
        resolver.fail(draft.help("in a scenario, write just the dice"))
    }

    fn question_for_dice(_: &mut ScenarioResolver<'_, 'm>, _: Span) -> Checked<Option<QuestionId>> {
        Ok(None)
    }

    fn after_armour(
        _: &mut ScenarioResolver<'_, 'm>,
        _: &syntax::Expr,
        _: &syntax::Expr,
        _: Span,
    ) -> Option<Checked<Expr>> {
        None
    }

    fn observe(
        resolver: &mut ScenarioResolver<'_, 'm>,
        observed: Observed,
        arguments: &[syntax::Expr],
        span: Span,
    ) -> Checked<Expr> {
        resolver.observe(observed, arguments, span)
    }

    fn note_use_of(_: &mut ScenarioResolver<'_, 'm>, _: ActionId) {}

    fn own_names(&self) -> Vec<&str> {
        let variables = self.cast.lets.iter();
        variables.map(|variable| variable.name.as_str()).collect()
    }

    fn names_in_cast(&self) -> Vec<&str> {
        let roster = &self.cast.roster;
        let sides = roster.sides().iter().map(|side| side.name.as_str());
        roster
            .names()
            .chain(sides)
            .filter(|name| !name.is_empty())
            .collect()
    }

    fn advice_for_name(&self, word: &Word, wanted: Option<Type>, near: Option<&str>) -> Advice {
        if wanted == Some(Type::Text) {
            format!("text goes in quotes: \"{}\"", word.text).into()
        } else if let Some(near) = near {
            Advice::did_you_mean(&word.text, near)
        } else if self.model.is_stand_in() {
            "with no ruleset there are only dice, numbers and built-ins. For a ruleset's names, \
             start a scenario with `use NAME`"
                .into()
        } else {
            "`harm doc` lists a ruleset's names, and `let` makes one of your own".into()
        }
    }

    fn no_such_character(&self, name: &str, span: Span) -> Draft {
        let roster = &self.cast.roster;
        if roster.side(name).is_some() {
            let help = format!(
                "go through its characters, as in `any(c in {name} where …)`, or take one with `pick({name})`"
            );
            return Draft::new(span, format!("`{name}` is a side, and not one character"))
                .help(help);
        }
        if roster.has_lost(name) {
            let help = format!(
                "`character {}` brings in a new one of that name",
                spelt(name)
            );
            return Draft::new(span, format!("`{name}` has left the game")).help(help);
        }
        let known = self.names_in_cast();
        let help = if known.is_empty() {
            format!("add the line `character {name}` above").into()
        } else {
            advise(name, known)
        };
        Draft::new(span, format!("no character is called `{name}`")).help(help)
    }

    fn advice_for_local_option(name: &str) -> Option<String> {
        Some(format!(
            "`let` keeps an option only if it is in quotes, as in `let {name} = \"…\"`"
        ))
    }
}
