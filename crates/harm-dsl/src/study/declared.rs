//! Lists all that a ruleset's model declares, as symbols.

use super::{Sort, facts, symbols::Symbols};
use crate::{
    declare::{Reaction, Section},
    model::{Model, Name, Param},
};

impl Symbols<'_> {
    /// With its mentions.
    pub fn add_ruleset(&mut self, model: &Model) {
        self.add_sheet(model);
        self.add_tables(model);
        self.add_behaviour(model);
        self.add_questions(model);
        for unit in model.declarations.ruleset.story_time.iter() {
            self.declare(unit.0.span, facts::bare(&unit.0.text, Sort::Unit, None));
        }
        self.add_mentions(&model.index, model);
    }

    fn add_sheet(&mut self, model: &Model) {
        let mut names: Vec<_> = model.names.values().collect();
        names.sort_by_key(|declared| declared.span);
        for declared in names {
            let symbol = match declared.name {
                Name::Setting(setting) => facts::of_setting(model, &model.settings[setting]),
                Name::Table(set) => facts::of_table(model, set),
                Name::Field(field) => facts::of_field(model, &model.fields[field]),
                Name::Member(field, position) => {
                    facts::of_member(model, &model.fields[field], position)
                }
                Name::List(list) => {
                    self.add_params(model, &model.lists[list].cells.raw, Sort::Field);
                    facts::of_list(&model.lists[list])
                }
                Name::Value(value) => {
                    self.add_params(model, &model.values[value].params, Sort::Parameter);
                    facts::of_value(model, &model.values[value])
                }
            };
            self.declare(declared.span, symbol);
        }
    }

    fn add_params(&mut self, model: &Model, params: &[Param], sort: Sort) {
        for parts in Param::as_declared(params) {
            self.declare(parts[0].span, facts::of_param(model, &parts[0], sort));
        }
    }

    fn add_tables(&mut self, model: &Model) {
        for (set, table) in model.sets.iter().zip(&model.tables) {
            for column in &table.columns {
                self.declare(
                    column.name.span,
                    facts::typed(model, &column.name.text, Sort::Column, column.ty),
                );
            }
            if table.is_ranged() {
                continue;
            }
            for member in &set.members {
                self.declare(
                    member.span,
                    facts::of_option(&member.name, &set.name, member.about.clone()),
                );
            }
        }
    }

    fn add_behaviour(&mut self, model: &Model) {
        for action in &model.actions {
            self.declare(action.name.span, facts::of_action(model, action));
            self.add_params(model, &action.params, Sort::Parameter);
        }

        let ruleset = &model.declarations.ruleset;
        self.add_section(&ruleset.armour, |_| Sort::Armour);
        self.add_section(&ruleset.moves, |_| Sort::Move);
        self.add_section(&ruleset.choices, |_| Sort::Choice);
        for section in [&ruleset.escalation, &ruleset.healing] {
            self.add_section(section, |reaction| match reaction {
                Reaction::Rule(_) => Sort::Rule,
                Reaction::Window(_) => Sort::Window,
            });
        }
    }

    fn add_section<T>(&mut self, section: &Section<T>, sort: impl Fn(&T) -> Sort) {
        for entry in section.iter() {
            self.declare(
                entry.key.span,
                facts::bare(entry.name(), sort(&entry.value), entry.value.about()),
            );
        }
    }

    fn add_questions(&mut self, model: &Model) {
        for choice in model.declarations.ruleset.choices.iter() {
            for option in choice.value.options.iter() {
                self.declare(
                    option.key.span,
                    facts::of_option(option.name(), choice.name(), option.value.about()),
                );
            }
        }
        for roll in model
            .questions
            .iter()
            .filter(|question| question.owner.is_none())
        {
            let symbol = self.declare(
                roll.span,
                facts::bare(&roll.name, Sort::Roll, roll.about.clone()),
            );
            // A move's dice take its name.
            if let Some(owner) = model.move_named(&roll.key) {
                self.note_use(model.moves[owner].name.span, symbol);
            }
        }
    }
}
