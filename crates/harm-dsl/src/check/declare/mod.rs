//! The first pass over a ruleset: every name, type and slot, and no behaviour yet.

mod behaviour;
mod rules;
mod sheet;
mod specs;
mod tables;
mod unused;

use std::collections::BTreeMap;

pub(super) use behaviour::{Action, Armour};
pub(super) use rules::{Cause, Rule, Selector, Trigger, Window};
pub(super) use sheet::ListDeclaration;
pub(super) use specs::{Range, Spec};
pub(super) use tables::Table;

use super::{Checker, all, items::prose};
use crate::{
    error::{Checked, Draft},
    ir::{Bounds, Name, Part, Setting, Span, Type},
    ron::{Entry, ExtraParameter, Item, Shape},
    syntax::{Expr, Word},
    text::suggest,
};

/// What the jobs need of the tree. Each list runs beside the program's list of the same name.
#[derive(Default)]
pub(super) struct Declarations<'a> {
    pub top: Span,
    pub settings: Vec<&'a Item>,
    pub changes: &'a [(Word, Expr)],
    pub extras: &'a [ExtraParameter],
    /// By set.
    pub tables: BTreeMap<usize, Table<'a>>,
    pub fields: Vec<Spec<'a>>,
    pub lists: Vec<ListDeclaration<'a>>,
    pub values: Vec<Action<'a>>,
    /// The events, and then the procedures.
    pub actions: Vec<Action<'a>>,
    pub armour: Vec<Armour<'a>>,
    pub rules: Vec<Rule<'a>>,
    pub windows: Vec<Window<'a>>,
    pub choices: &'a [Entry],
    pub moves: &'a [Entry],
    pub out_of_play: Option<&'a Item>,
    /// Sets that are not tables, by the name of the field that lists their options.
    pub field_sets: Vec<(String, usize)>,
}

const SECTIONS: &[&str] = &[
    "format",
    "name",
    "credit",
    "extends",
    "story_time",
    "settings",
    "tables",
    "stats",
    "tracks",
    "values",
    "armour",
    "escalation",
    "healing",
    "moves",
    "choices",
    "procedures",
    "out_of_play",
    "events",
];

impl<'a> Checker<'a> {
    pub(super) fn declare(&mut self, tree: &'a Item, changes: &'a [(Word, Expr)]) -> Checked<()> {
        (self.declared.top, self.declared.changes) = (tree.head(), changes);
        let known = self.layout(tree, &[("Ruleset", SECTIONS)]);
        let name = self
            .need(tree, "name", "\"My game\"")
            .and_then(|name| self.quoted(name));
        let credit = tree
            .field("credit")
            .map(|credit| self.quoted(credit))
            .transpose();
        let program = self.edit();
        (program.name, program.about, program.credit) = (
            prose(tree, "name").unwrap_or_default(),
            prose(tree, "about"),
            prose(tree, "credit"),
        );
        let units = tree.field("story_time").map_or(&[][..], Item::each);
        // Options come first, because any type may name them.
        let first = [
            known.and(name).and(credit).map(drop),
            all(units.iter().map(|unit| self.story_unit(unit))).map(drop),
            self.section(tree, "settings", Self::declare_setting),
            self.section(tree, "tables", Self::declare_table),
            self.section(tree, "stats", Self::declare_field_options),
            self.section(tree, "tracks", Self::declare_field_options),
        ];
        all(first)?;
        let second = [
            self.declare_columns(),
            self.section(tree, "stats", |this, name, item| {
                this.declare_field(name, item, true)
            }),
            self.section(tree, "tracks", |this, name, item| {
                this.declare_field(name, item, false)
            }),
        ];
        all(second)?;
        self.edit().field_slots = self.program.slots;
        let behaviour = self.declare_behaviour(tree);
        self.changed_settings_exist().and(behaviour)
    }

    pub(super) fn section(
        &mut self,
        tree: &'a Item,
        section: &str,
        mut declare: impl FnMut(&mut Self, Word, &'a Item) -> Checked<()>,
    ) -> Checked<()> {
        let entries = self.entries(tree, section)?;
        all(entries.iter().map(|entry| {
            self.new_name(&entry.key)
                .and_then(|name| declare(self, name, &entry.value))
        }))
        .map(drop)
    }

    /// Gives `word` its meaning in expressions.
    fn claim(&mut self, word: &Word, name: Name) -> Checked<()> {
        if let Some(&(_, first)) = self.program.names.get(&word.key) {
            let draft = Draft::new(
                word.span,
                format!("`{}` already names something else", word.text),
            );
            return self.fail(
                draft
                    .help(
                        "settings, tables, stats, tracks and values share their names: rename one",
                    )
                    .also(first, "here is the other"),
            );
        }
        self.edit()
            .names
            .insert(word.key.clone(), (name, word.span));
        Ok(())
    }

    /// Something that play can reach. One that is checked at each use is listed once.
    pub(super) fn part(
        &mut self,
        kind: &'static str,
        name: String,
        item: &Item,
        span: Span,
    ) -> usize {
        let words = |field| item.field(field).and_then(Item::word).map_or(0, str::len);
        self.charge(self.program.parts.len() / 256 + (words("about") + words("ruling")) / 16);
        let known = self
            .program
            .parts
            .iter()
            .rposition(|part| part.span == span && part.kind == kind);
        known.unwrap_or_else(|| {
            self.edit().parts.push(Part {
                kind,
                name,
                about: prose(item, "about"),
                ruling: prose(item, "ruling"),
                span,
            });
            self.program.parts.len() - 1
        })
    }

    fn story_unit(&mut self, item: &Item) -> Checked<()> {
        let word = self.word(item)?;
        let word = self.new_name(&crate::syntax::Snippet::plain(&word.text, word.span))?;
        if crate::duration::parse_duration(&format!("1 {}", word.key)).is_some()
            || self.program.clock(&word.key).is_some()
        {
            return self.fail(
                Draft::new(
                    word.span,
                    format!("`{}` is a unit of time already", word.text),
                )
                .help("story time is for units such as `turn` and `scene`"),
            );
        }
        self.edit().story_time.push(word.text);
        Ok(())
    }

    fn declare_setting(&mut self, name: Word, item: &'a Item) -> Checked<()> {
        if matches!(item.shape, Shape::Record(..) | Shape::Wrapped(..)) {
            self.layout(item, &[("Setting", &["default", "min", "max", "options"])])?;
            self.need(item, "default", "3")?;
        }
        self.claim(&name, Name::Setting(self.program.settings.len()))?;
        let (about, ruling) = (prose(item, "about"), prose(item, "ruling"));
        self.edit().settings.push(Setting {
            name: name.text,
            about,
            ruling,
            ty: Type::Number,
            value: 0,
            bounds: Bounds::default(),
        });
        self.declared.settings.push(item);
        Ok(())
    }

    fn changed_settings_exist(&mut self) -> Checked<()> {
        let check = |(name, _): &(Word, Expr)| match self.program.names.get(&name.key) {
            Some((Name::Setting(_), _)) => Ok(()),
            _ => {
                let help = suggest(
                    &name.text,
                    self.program.settings.iter().map(|setting| &setting.name),
                );
                self.problems.fail(
                    Draft::new(name.span, format!("no setting is called `{}`", name.text))
                        .help(help),
                )
            }
        };
        all(self.declared.changes.iter().map(check)).map(drop)
    }
}
