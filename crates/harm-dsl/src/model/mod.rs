//! What a ruleset or a scenario means: every name resolved, and every value typed.
//!
//! The model keeps the designer's vocabulary of tracks, armour, rules and windows. `resolve` builds
//! it, and everything after that reads it. Where a ruleset has errors, the model is partial: what
//! could not be resolved is missing, and the `body` of such a definition is `None`.
//!
//! A move, a choice, armour and some rules see the names of the place that uses them. So each use
//! has a copy of its own, among the steps of that place.

mod actions;
mod armour;
mod cast;
mod choices;
mod collections;
mod dice;
mod expr;
mod fractions;
mod ids;
mod listings;
mod moves;
mod names;
mod options;
mod reactions;
mod reads;
mod roster;
mod scenario;
mod sheet;
mod spreads;
mod steps;
mod tables;
mod time;
mod types;
mod walk;

use std::sync::Arc;

use rustc_hash::FxHashMap;
use typed_index_collections::TiVec;

pub(crate) use actions::*;
pub(crate) use armour::*;
pub use cast::{Cast, CastChange, CastMark, Variable};
pub(crate) use choices::*;
pub use collections::Scan;
pub(crate) use collections::*;
pub use dice::{Die, RollNumbers, Style};
pub(crate) use dice::{Holding, Pool, Roll, Rolled, WrittenDice};
pub(crate) use expr::*;
pub use ids::*;
pub use listings::{Owner, Param, Part, PartKind, Question, ReportedValue, Setting};
pub(crate) use moves::*;
pub(crate) use names::*;
pub use options::{Member, OptionSet};
pub(crate) use reactions::*;
pub(crate) use reads::{Definition, Reads};
pub use roster::{NOBODY, Roster, RosterQuery, Side};
pub use scenario::Target;
pub(crate) use scenario::*;
pub(crate) use sheet::*;
pub use sheet::{DrawnAs, LEVEL_CELL, NAME_CELL};
pub use spreads::{PartOf, Parts};
pub(crate) use spreads::{PartRef, Spread};
pub(crate) use steps::*;
pub(crate) use tables::*;
pub use time::{Length, REAL_TIME, StoryUnit, Tie, length_type, unit_of};
pub(crate) use time::{TimeExpr, TimerRef, clock_among};
pub use types::{Bounds, Sheet, Texts, Type, Whose};
pub(crate) use types::{decode, describe};
pub(crate) use walk::Piece;

use crate::{
    declare::Declarations,
    limits::Limits,
    source::{Sources, Span},
    syntax::Word,
};

/// A ruleset, resolved.
pub(crate) struct Model {
    /// The designer's own wording, for readers that show it.
    pub declarations: Arc<Declarations>,
    pub sources: Sources,
    pub limits: Limits,
    pub texts: Texts,
    /// Whether everything was given its name and its type. If not, no behaviour has been resolved.
    pub has_all_names: bool,

    pub story_time: Vec<StoryUnit>,
    pub settings: TiVec<SettingId, Setting>,
    /// The expressions that gave the settings their values, or that were then changed.
    pub setting_values: Vec<Expr>,
    pub sets: TiVec<SetId, OptionSet>,
    /// Every set has one. The table of a plain list of options has no columns.
    pub tables: TiVec<SetId, Table>,
    pub fields: TiVec<FieldId, Field>,
    pub lists: TiVec<ListId, List>,
    pub values: TiVec<ValueId, Function>,
    /// The events, and then the procedures.
    pub actions: TiVec<ActionId, Action>,
    pub events: TiVec<EventId, ActionId>,
    pub out_of_play: Option<OutOfPlay>,
    /// Whether what follows from a mark can mark another character.
    pub marks_cross_sheets: bool,
    pub rules: TiVec<RuleId, Rule>,
    pub windows: TiVec<WindowId, Window>,
    pub armour: TiVec<ArmourId, Template>,
    pub moves: TiVec<MoveId, Template>,
    pub choices: TiVec<ChoiceId, Template>,
    /// A copy of each move, choice or armour that nothing uses, if it can stand alone.
    pub unused: Vec<Unused>,

    pub questions: TiVec<QuestionId, Question>,
    pub results: TiVec<ResultId, ReportedValue>,
    pub parts: TiVec<PartId, Part>,
    /// For the dice that each `let` keeps, whether a step reads their faces.
    pub pools: TiVec<PoolId, bool>,
    /// The fields, each after those that its starting value reads.
    pub starting_order: Vec<FieldId>,
    pub reads: FxHashMap<Definition, Reads>,

    /// What expressions can name, by folded name.
    pub names: FxHashMap<String, Declared>,
    /// The spelling of every option, by its folded name.
    pub symbols: FxHashMap<String, String>,
    pub index: Index,
}

/// A move, a choice or armour as it is declared. Each use has a resolved copy.
pub(crate) struct Template {
    pub name: Word,
    pub is_used: bool,
}

impl Template {
    pub fn new(name: Word) -> Self {
        Self {
            name,
            is_used: false,
        }
    }

    pub fn name_if_unused(&self) -> Option<Word> {
        (!self.is_used).then(|| self.name.clone())
    }
}

pub(crate) enum Unused {
    Step(Step),
    Armour(Layer),
}

impl Model {
    pub fn new(declarations: Arc<Declarations>, sources: Sources, limits: Limits) -> Self {
        Self {
            declarations,
            sources,
            limits,
            texts: Texts::default(),
            has_all_names: false,
            story_time: vec![],
            settings: TiVec::new(),
            setting_values: vec![],
            sets: TiVec::new(),
            tables: TiVec::new(),
            fields: TiVec::new(),
            lists: TiVec::new(),
            values: TiVec::new(),
            actions: TiVec::new(),
            events: TiVec::new(),
            out_of_play: None,
            marks_cross_sheets: false,
            rules: TiVec::new(),
            windows: TiVec::new(),
            armour: TiVec::new(),
            moves: TiVec::new(),
            choices: TiVec::new(),
            unused: vec![],
            questions: TiVec::new(),
            results: TiVec::new(),
            parts: TiVec::new(),
            pools: TiVec::new(),
            starting_order: vec![],
            reads: FxHashMap::default(),
            names: FxHashMap::default(),
            symbols: FxHashMap::default(),
            index: Index::default(),
        }
    }

    /// What to underline for the ruleset as a whole.
    pub fn head(&self) -> Span {
        self.declarations.ruleset.head
    }

    /// Whether it only stands in, for a scenario that names no ruleset.
    pub fn is_stand_in(&self) -> bool {
        self.declarations.origin == crate::load::NO_RULESET
    }

    pub fn has_shared_things(&self) -> bool {
        let fields = self.fields.iter().map(|field| field.whose);
        let lists = self.lists.iter().map(|list| list.whose);
        let rules = self.rules.iter().map(|rule| rule.whose);
        let windows = self.windows.iter().map(|window| window.whose);
        fields
            .chain(lists)
            .chain(rules)
            .chain(windows)
            .any(|whose| whose == Whose::Table)
    }

    /// Whether marking a shared track sets a rule off, or adding to a shared list, or a procedure that
    /// the table might do.
    pub fn follows_something_shared(&self, rule: &Rule) -> bool {
        match &rule.trigger {
            Trigger::Watch(_) => false,
            Trigger::Marking(marking) => marking
                .tracks
                .iter()
                .any(|field| self.fields[*field].whose == Whose::Table),
            Trigger::Adding(list) => self.lists[*list].whose == Whose::Table,
            Trigger::After(actions) => {
                self.has_shared_things()
                    && actions
                        .iter()
                        .any(|action| self.actions[*action].event.is_none())
            }
        }
    }

    /// Whether one character's rules might read or change anything but their own sheet.
    pub fn is_between_characters(&self) -> bool {
        let mut locals = self.index.locals.iter();
        self.has_shared_things() || locals.any(|local| local.ty == Some(Type::Character))
    }

    pub fn name(&self, key: &str) -> Option<Name> {
        self.names.get(key).map(|declared| declared.name)
    }

    pub fn action(&self, key: &str) -> Option<ActionId> {
        self.actions.position(|action| action.name.key == key)
    }

    pub fn event(&self, key: &str) -> Option<EventId> {
        self.actions[self.action(key)?].event
    }

    pub fn event_names(&self) -> impl Iterator<Item = &str> {
        let events = self.events.iter();
        events.map(|action| self.actions[*action].name.text.as_str())
    }

    pub fn move_named(&self, key: &str) -> Option<MoveId> {
        self.moves.position(|own| own.name.key == key)
    }

    pub fn choice_named(&self, key: &str) -> Option<ChoiceId> {
        self.choices.position(|own| own.name.key == key)
    }

    pub fn question(&self, key: &str) -> Option<QuestionId> {
        self.questions.position(|question| question.key == key)
    }

    pub fn result(&self, key: &str) -> Option<ResultId> {
        self.results.position(|result| result.key == key)
    }

    pub fn windows_of(&self, whose: Whose) -> impl Iterator<Item = (WindowId, &Window)> {
        let windows = self.windows.iter_enumerated();
        windows.filter(move |(_, window)| window.whose == whose)
    }

    /// Real time, and then each unit of story time.
    pub fn clocks(&self) -> impl Iterator<Item = ClockId> + use<> {
        (0..=self.story_time.len()).map(ClockId::from)
    }

    pub fn clock(&self, unit: &str) -> Option<ClockId> {
        clock_among(&self.story_time, unit)
    }

    /// What `time_per` says of a clock's unit. The real clock is tied to itself.
    pub fn tie(&self, clock: ClockId) -> Tie {
        unit_of(&self.story_time, clock).map_or(Tie::Seconds(1), |unit| unit.tie)
    }

    /// The clocks that a window's timers can count on, and that a wait on the real one should warn
    /// of leaving standing.
    pub fn clocks_left_standing(&self, window: &Window) -> Vec<ClockId> {
        self.clocks()
            .filter(|clock| window.clock().is_none_or(|own| own == *clock))
            .filter(|clock| self.tie(*clock) == Tie::Unsaid)
            .collect()
    }

    /// The type that a value has where it is kept or shown. An entry stands for its name.
    pub fn plain_type(&self, ty: Type) -> Type {
        match ty {
            Type::Pool(_) => Type::Number,
            Type::Entry(list, _) => self.lists[list].cells[NAME_CELL].ty,
            other => other,
        }
    }

    /// A type in words, to follow "is" or "needs".
    pub fn describe(&self, ty: Type) -> String {
        describe(ty, &self.sets, |list| &self.lists[list].name.text)
    }

    pub fn decode(&self, ty: Type, raw: i64) -> crate::Value {
        decode(ty, raw, &self.sets, &self.story_time, |key| {
            self.texts.get(&key).cloned()
        })
    }

    /// How many options a value of this type can be, or 0 if it is no option.
    pub fn option_count(&self, ty: Type) -> usize {
        match ty {
            Type::Option(set) => self.sets[set].members.len(),
            _ => 0,
        }
    }

    /// How many members a field has. One that is no family has one.
    pub fn size_of(&self, field: &Field) -> usize {
        field.family.map_or(1, |set| self.sets[set].members.len())
    }

    /// The family that lists this set as its `members`.
    pub fn family_listing(&self, set: SetId) -> Option<FieldId> {
        self.fields
            .position(|field| field.names_members && field.family == Some(set))
    }

    /// The family whose members this one has by `for_each`, if only some characters have those.
    pub fn presence_follows(&self, field: FieldId) -> Option<FieldId> {
        let field = &self.fields[field];
        let listing = self.family_listing(field.family.filter(|_| !field.names_members)?)?;
        self.fields[listing].declares_only_if.then_some(listing)
    }

    /// Whether a character may lack this field, or some of its members.
    pub fn may_be_absent(&self, field: FieldId) -> bool {
        self.fields[field].declares_only_if || self.presence_follows(field).is_some()
    }

    /// Whether play can change what values a field may hold.
    pub fn range_may_move(&self, field: FieldId) -> bool {
        self.fields[field]
            .range
            .ends()
            .any(|end| end.known.is_none())
            || self.may_be_absent(field)
    }

    /// Whether a field's overflow into this track only moves on to another of its own members.
    pub fn overflows_within_family(&self, field: FieldId, into: &FieldRef) -> bool {
        into.field == field && self.fields[field].family.is_some()
    }

    /// What one member of a field is called on a `character` line.
    pub fn member_name(&self, field: &Field, member: usize) -> String {
        let family = &field.name.text;
        match field.family {
            Some(set) => self.sets[set].name_in_family(member, family, field.names_members),
            None => family.clone(),
        }
    }
}
