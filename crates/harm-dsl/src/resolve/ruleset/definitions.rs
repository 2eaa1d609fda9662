//! Resolves each definition once, when it is first needed, and finds the cycles among them.

use super::RulesetResolver;
use crate::{
    error::{Checked, Draft, Reported, all},
    model::{ArmourId, ChoiceId, Definition, Expr, Model, MoveId, Reads, Whose},
    resolve::frame::Frame,
    source::Span,
};

/// Something that is being resolved, and so may not be needed again until it is done.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Task {
    Definition(Definition),
    Armour(ArmourId),
    Move(MoveId),
    Choice(ChoiceId),
}

impl Task {
    /// What a message calls it, unless it would mean nothing to a designer.
    fn title(self, model: &Model) -> Option<String> {
        let definition = match self {
            Self::Definition(definition) => definition,
            Self::Armour(id) => {
                return Some(format!("the armour `{}`", model.armour[id].name.text));
            }
            Self::Move(id) => return Some(format!("the move `{}`", model.moves[id].name.text)),
            Self::Choice(id) => {
                return Some(format!("the choice `{}`", model.choices[id].name.text));
            }
        };
        Some(match definition {
            Definition::Setting(id) => format!("`{}`", model.settings[id].name),
            Definition::Column(id, _) | Definition::Row(id) => format!("`{}`", model.sets[id].name),
            Definition::Value(id) => format!("`{}`", model.values[id].name.text),
            Definition::Action(id) => format!("`{}`", model.actions[id].name.text),
            Definition::Min(id) | Definition::Max(id) => {
                format!("the range of `{}`", model.fields[id].name.text)
            }
            Definition::Presence(id) => {
                format!("the `only_if` of `{}`", model.fields[id].name.text)
            }
            Definition::Marking(id) => format!("marking `{}`", model.fields[id].name.text),
            Definition::Entries(id) => format!("adding to `{}`", model.lists[id].name.text),
            Definition::Length(id) => format!("the length of `{}`", model.windows[id].name.text),
            Definition::Start(_) => return None,
        })
    }

    /// How to get out of a cycle that comes back to it.
    fn advice(self) -> &'static str {
        match self {
            Self::Definition(Definition::Marking(_)) => {
                "a rule can mark its own track again only in its own steps, and not through `do` \
                 or `add`. To change the track without marking it, use `+=`"
            }
            Self::Definition(Definition::Action(_) | Definition::Entries(_))
            | Self::Armour(_)
            | Self::Move(_)
            | Self::Choice(_) => "to do something several times, use `repeat`",
            Self::Definition(_) => "one of these must be worked out without the others",
        }
    }
}

impl RulesetResolver<'_, '_> {
    /// Resolves all the behaviour, used or not. Rolls and choices are listed in this order.
    pub(super) fn define_all(&mut self) -> Checked<()> {
        self.define_ties()?;
        let passive = self.passive_definitions();
        let outcomes = [
            self.require_each(passive),
            self.check_overflows(),
            self.define_watching_rules(),
            self.define_actions(),
            self.define_out_of_play(),
            self.define_windows(),
            self.order_starting_values(),
        ];
        self.withdraw_extras();
        self.try_unused_templates();
        all(outcomes)?;
        self.check_question_names()
    }

    /// The definitions of the settings, the tables, the values and the sheet, each with its place.
    fn passive_definitions(&self) -> Vec<(Definition, Span)> {
        let model = self.model();
        let mut definitions = vec![];
        for (setting, declared) in self.scope.written.settings.iter_enumerated() {
            definitions.push((Definition::Setting(setting), declared.head));
        }
        for (set, table) in model.tables.iter_enumerated() {
            for column in table.columns.keys() {
                definitions.push((Definition::Column(set, column), table.span));
            }
            if table.is_ranged() {
                definitions.push((Definition::Row(set), table.span));
            }
        }
        for (id, value) in model.values.iter_enumerated() {
            definitions.push((Definition::Value(id), value.name.span));
        }
        for (id, field) in model.fields.iter_enumerated() {
            definitions.push((Definition::Start(id), field.head));
            if model.may_be_absent(id) {
                definitions.push((Definition::Presence(id), field.head));
            }
            if field.ty.is_markable() {
                definitions.push((Definition::Marking(id), field.head));
            }
        }
        for (id, list) in model.lists.iter_enumerated() {
            definitions.push((Definition::Entries(id), list.head));
        }
        definitions
    }

    fn define_actions(&mut self) -> Checked<()> {
        let actions = self.model().actions.iter_enumerated();
        let actions = actions.map(|(id, action)| (Definition::Action(id), action.name.span));
        self.require_each(actions.collect())
    }

    fn require_each(&mut self, definitions: Vec<(Definition, Span)>) -> Checked<()> {
        let definitions = definitions.into_iter();
        all(definitions.map(|(definition, span)| self.require(definition, span))).map(drop)
    }

    /// Makes sure that a definition is resolved. `span` is the use that needs it.
    pub(super) fn require(&mut self, definition: Definition, span: Span) -> Checked<()> {
        if let Some(outcome) = self.scope.outcomes.get(&definition) {
            return *outcome;
        }
        self.afford(span)?;
        self.check_not_under_way(Task::Definition(definition), span)?;

        self.scope.under_way.push(Task::Definition(definition));
        let frame = Frame {
            definition: Some(definition),
            whose: self.whose_is(definition),
            ..Frame::default()
        };
        let outcome = self.in_frame(frame, |this| {
            this.nested(span, |this| this.define(definition))
        });
        self.scope.under_way.pop();

        self.scope.outcomes.insert(definition, outcome);
        outcome
    }

    fn whose_is(&self, definition: Definition) -> Whose {
        let model = self.model();
        match definition {
            Definition::Min(field)
            | Definition::Max(field)
            | Definition::Start(field)
            | Definition::Presence(field)
            | Definition::Marking(field) => model.fields[field].whose,
            Definition::Entries(list) => model.lists[list].whose,
            Definition::Length(window) => model.windows[window].whose,
            Definition::Setting(_)
            | Definition::Column(..)
            | Definition::Row(_)
            | Definition::Value(_)
            | Definition::Action(_) => Whose::Character,
        }
    }

    fn define(&mut self, definition: Definition) -> Checked<()> {
        match definition {
            Definition::Setting(setting) => self.define_setting(setting),
            Definition::Column(set, column) => self.define_column(set, column),
            Definition::Row(set) => self.define_ranges(set),
            Definition::Value(value) => self.define_value(value),
            Definition::Min(field) => self.define_min(field),
            Definition::Max(field) => self.define_max(field),
            Definition::Start(field) => self.define_start(field),
            Definition::Presence(field) => self.define_presence(field),
            Definition::Marking(field) => self.define_marking(field),
            Definition::Entries(list) => self.define_entries(list),
            Definition::Action(action) => self.define_action(action),
            Definition::Length(window) => self.define_length(window),
        }
    }

    /// Notes that the definition in hand reads whatever these expressions do.
    pub(super) fn note_reads<'e>(&mut self, exprs: impl IntoIterator<Item = &'e Expr>) {
        let reads = self.model().reads_of(exprs);
        self.add_reads(&reads);
    }

    pub(super) fn add_reads(&mut self, reads: &Reads) {
        self.budget.charge(reads.len() / 4);
        if let Some(definition) = self.frame.definition {
            let own = self.edit().reads.entry(definition).or_default();
            own.add_all(reads);
        }
    }

    pub(super) fn check_not_under_way(&mut self, task: Task, span: Span) -> Checked<()> {
        match self.scope.under_way.iter().position(|other| *other == task) {
            Some(start) => Err(self.report_cycle(start, span)),
            None => Ok(()),
        }
    }

    /// The task at `start` among those under way is needed again at `span`.
    pub(super) fn report_cycle(&mut self, start: usize, span: Span) -> Reported {
        let tasks = &self.scope.under_way[start..];
        let first = tasks[0];
        let round_trip = tasks.iter().chain([&first]);
        let titles: Vec<String> = round_trip
            .filter_map(|task| task.title(self.model()))
            .collect();

        let title = first.title(self.model()).unwrap_or_default();
        let message = format!(
            "{title} depends on itself, in a cycle: {}",
            titles.join(" → ")
        );
        self.report(Draft::new(span, message).help(first.advice()))
    }
}
