//! `Extra(…)`: a parameter or a member that a ruleset can gain without disturbing its house rules.
//!
//! The marks are taken off before rulesets are merged. An extra then leaves the tree if a house rule
//! declares its name, and otherwise goes after all that house rules add, so no position changes.

use rustc_hash::FxHashSet;

use super::{Entry, Item, Shape, edit::is_edit};
use crate::{
    error::{Draft, Problems},
    source::Span,
    syntax::{Expr, Form, Word},
    text::fold,
};

/// The fields that list names which an expression could use on their own.
const NAMING_FIELDS: [&str; 9] = [
    "settings", "tables", "stats", "tracks", "values", "rows", "members", "options", "also",
];

/// The fields that hold declarations which may be just a list of options, or an edit of one.
const OPTION_HOLDERS: [&str; 6] = ["tables", "stats", "tracks", "takes", "fields", "columns"];

/// An extra parameter. It is kept even if it leaves the tree, because its file's steps still name it.
pub(crate) struct ExtraParameter {
    pub name: Word,
    pub default: Expr,
}

/// The extras of every ruleset in a chain.
#[derive(Default)]
pub(super) struct Extras {
    pub parameters: Vec<ExtraParameter>,
    /// Where each one's name is written, which tells it apart once its mark is off.
    places: FxHashSet<Span>,
}

impl Extras {
    /// Notes a ruleset's extras, and takes their marks off.
    pub fn gather(&mut self, ruleset: &mut Item, problems: &mut Problems) {
        for event in events(ruleset) {
            for parameter in event.parameters {
                if unmark(&mut parameter.value) {
                    self.note_parameter(parameter, problems);
                }
            }
        }
        for member in member_lists(ruleset).into_iter().flatten() {
            if unmark(member) {
                self.places.insert(member.span);
            }
        }
    }

    fn note_parameter(&mut self, parameter: &Entry, problems: &mut Problems) {
        let spec = &parameter.value;
        let form = match spec.field("default").map(|default| &default.shape) {
            Some(Shape::Number(number)) if spec.is("Number") => Form::Number(*number),
            Some(Shape::Flag(flag)) if spec.is("Flag") => Form::Flag(*flag),
            _ => {
                let message = "an extra parameter is a `Number` or a `Flag` with a plain default";
                let help = "write it like `Extra(Number(default: 0))`";
                problems.add(Draft::new(spec.head(), message).help(help));
                return;
            }
        };
        self.places.insert(parameter.key.span);
        self.parameters.push(ExtraParameter {
            name: Word::new(&parameter.key.text, parameter.key.span),
            default: Expr {
                form,
                span: spec.span,
            },
        });
    }

    fn is_parameter(&self, parameter: &Entry) -> bool {
        self.places.contains(&parameter.key.span)
    }

    fn is_member(&self, member: &Item) -> bool {
        self.places.contains(&member.span)
    }

    /// Takes out of `base` the extras whose names `house` declares.
    pub fn give_way(&self, base: &mut Item, house: &Item) {
        if self.places.is_empty() {
            return;
        }
        self.drop_parameters(base, house);
        self.drop_members(base, house);
    }

    fn drop_parameters(&self, base: &mut Item, house: &Item) {
        for event in events(base) {
            let declared = declared_parameters(house, &event.name);
            event.parameters.retain(|parameter| {
                !(self.is_parameter(parameter) && declared.contains(&parameter.folded()))
            });
        }
    }

    /// A house rule that has one of a family's extras has made its own account of that family,
    /// which the others would change. So they go too.
    fn drop_members(&self, base: &mut Item, house: &Item) {
        let mut declared = FxHashSet::default();
        gather_declared(house, &mut declared);
        for members in member_lists(base) {
            let clashes = members
                .iter()
                .filter(|member| self.is_member(member))
                .filter_map(Item::word)
                .any(|name| declared.contains(&fold(name)));
            if clashes {
                members.retain(|member| !self.is_member(member));
            }
        }
    }

    /// Moves the extras to the end of their lists. The sort is stable, so no other order changes.
    pub fn put_last(&self, merged: &mut Item) {
        for event in events(merged) {
            event
                .parameters
                .sort_by_key(|parameter| self.is_parameter(parameter));
        }
        for members in member_lists(merged) {
            members.sort_by_key(|member| self.is_member(member));
        }
    }
}

/// Turns `Extra(thing)` into `thing`, and says whether it did.
fn unmark(item: &mut Item) -> bool {
    match &item.shape {
        Shape::Wrapped(_, inner) if item.is("Extra") => {
            *item = (**inner).clone();
            true
        }
        _ => false,
    }
}

/// The folded names of the parameters that `house` adds to an event.
fn declared_parameters(house: &Item, event: &str) -> FxHashSet<String> {
    let events = house.field("events").map_or(&[][..], map_entries);
    let Some(event) = events.iter().find(|own| own.folded() == event) else {
        return FxHashSet::default();
    };
    event
        .value
        .field("takes")
        .map_or_else(FxHashSet::default, |takes| new_names(takes).collect())
}

/// Gathers each name under `item` that an expression could use on its own: those of things on the
/// sheet and beside it, and those of options. Parameters and `let`s hide a member anyway.
fn gather_declared(item: &Item, names: &mut FxHashSet<String>) {
    match &item.shape {
        Shape::Record(_, parts) | Shape::Map(parts) => {
            let is_record = matches!(item.shape, Shape::Record(..));
            for part in parts {
                let field = part.folded();
                if is_record && NAMING_FIELDS.contains(&field.as_str()) {
                    gather_listed(&part.value, names);
                }
                // A lone alias needs no list.
                if field == "also" {
                    names.extend(part.value.word().map(fold));
                }
                if OPTION_HOLDERS.contains(&field.as_str()) {
                    for declaration in map_entries(&part.value) {
                        gather_listed(&declaration.value, names);
                    }
                }
                gather_declared(&part.value, names);
            }
        }
        Shape::Wrapped(_, options) if item.is("OneOf") || item.is("SeveralOf") => {
            gather_listed(options, names);
        }
        Shape::Wrapped(_, inner) => gather_declared(inner, names),
        _ => {}
    }
}

/// Gathers the names that a list or a map holds, or that an edit adds to one.
fn gather_listed(item: &Item, names: &mut FxHashSet<String>) {
    match &item.shape {
        Shape::List(items) => names.extend(items.iter().filter_map(Item::word).map(fold)),
        Shape::Map(_) => names.extend(new_names(item)),
        Shape::Wrapped(_, inner) if !item.is("Remove") => {
            names.extend(inner.word().map(fold));
            gather_listed(inner, names);
        }
        _ => {}
    }
}

/// The folded names that a map declares, as against those that it edits.
fn new_names(map: &Item) -> impl Iterator<Item = String> {
    map_entries(map)
        .iter()
        .filter(|entry| !is_edit(&entry.value))
        .map(Entry::folded)
}

fn map_entries(item: &Item) -> &[Entry] {
    match &item.shape {
        Shape::Map(entries) => entries,
        _ => &[],
    }
}

/// An event that takes parameters.
struct Event<'a> {
    /// Folded.
    name: String,
    parameters: &'a mut Vec<Entry>,
}

fn events(ruleset: &mut Item) -> Vec<Event<'_>> {
    let mut events = vec![];
    for declaration in declarations(ruleset, &["events"]) {
        let name = declaration.folded();
        if let Some(takes) = field_mut(&mut declaration.value, "takes")
            && let Shape::Map(parameters) = &mut takes.shape
        {
            events.push(Event { name, parameters });
        }
    }
    events
}

/// The members of each family that lists them, or adds to them, in square brackets.
fn member_lists(ruleset: &mut Item) -> Vec<&mut Vec<Item>> {
    declarations(ruleset, &["stats", "tracks"])
        .filter_map(|declaration| field_mut(&mut declaration.value, "members"))
        .filter_map(list_mut)
        .collect()
}

/// The declarations in these sections of a ruleset.
fn declarations<'a>(
    ruleset: &'a mut Item,
    sections: &'static [&str],
) -> impl Iterator<Item = &'a mut Entry> {
    entries_mut(ruleset)
        .iter_mut()
        .filter(|section| sections.contains(&section.folded().as_str()))
        .flat_map(|section| entries_mut(&mut section.value))
}

fn field_mut<'a>(item: &'a mut Item, name: &str) -> Option<&'a mut Item> {
    let mut fields = entries_mut(item).iter_mut();
    let field = fields.find(|field| field.folded() == name)?;
    Some(&mut field.value)
}

/// The names or fields of an item, or of what it wraps, as `Change(…)` may.
fn entries_mut(item: &mut Item) -> &mut [Entry] {
    match &mut item.shape {
        Shape::Map(entries) | Shape::Record(_, entries) => entries,
        Shape::Wrapped(_, inner) => entries_mut(inner),
        _ => &mut [],
    }
}

/// The list that an item is, or that it wraps, as `Add(…)` may.
fn list_mut(item: &mut Item) -> Option<&mut Vec<Item>> {
    match &mut item.shape {
        Shape::List(items) => Some(items),
        Shape::Wrapped(_, inner) => list_mut(inner),
        _ => None,
    }
}
