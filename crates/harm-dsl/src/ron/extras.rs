//! `Extra(…)`: a parameter or a member that a ruleset can gain without disturbing its house rules.
//!
//! The marks are taken off before rulesets are merged. An extra then leaves the tree if a house rule
//! declares its name, and otherwise goes after all that house rules add, so no position changes.

use rustc_hash::FxHashSet;

use super::{Entry, Item, Shape, extend::is_edit};
use crate::{
    error::{Draft, Problems},
    source::Span,
    syntax::{Expr, Form, Word},
    text::fold,
};

/// An extra parameter. It is kept even if it leaves the tree, because its file's steps still name it.
pub(crate) struct ExtraParameter {
    pub name: Word,
    pub default: Expr,
}

/// The extras of every ruleset in a chain.
#[derive(Default)]
pub(super) struct Extras {
    pub parameters: Vec<ExtraParameter>,
    /// Where each one's name is written.
    names: FxHashSet<Span>,
}

impl Extras {
    /// Notes a ruleset's extras, and takes their marks off.
    pub fn gather(&mut self, ruleset: &mut Item, problems: &mut Problems) {
        for parameter in parameter_lists(ruleset).flat_map(|(_, parameters)| parameters) {
            if !unmark(&mut parameter.value) {
                continue;
            }
            let spec = &parameter.value;
            let form = match spec.field("default").map(|default| &default.shape) {
                Some(Shape::Number(number)) if spec.is("Number") => Form::Number(*number),
                Some(Shape::Flag(flag)) if spec.is("Flag") => Form::Flag(*flag),
                _ => {
                    let draft = Draft::new(
                        spec.head(),
                        "an extra parameter is a `Number` or a `Flag` with a plain default",
                    );
                    problems.add(draft.help("write it like `Extra(Number(default: 0))`"));
                    continue;
                }
            };
            let name = Word::new(&parameter.key.text, parameter.key.span);
            self.names.insert(name.span);
            self.parameters.push(ExtraParameter {
                name,
                default: Expr {
                    form,
                    span: spec.span,
                },
            });
        }
        for member in member_lists(ruleset).flatten() {
            if unmark(member) {
                self.names.insert(member.span);
            }
        }
    }

    /// Takes out of `base` the extras whose names `house` declares.
    ///
    /// A house rule that has one of a family's extras has made its own account of that family,
    /// which the others would change. So they go too.
    pub fn give_way(&self, base: &mut Item, house: &Item) {
        if self.names.is_empty() {
            return;
        }
        for (event, parameters) in parameter_lists(base) {
            let own = entries(house.field("events"))
                .iter()
                .find(|own| own.folded() == event);
            let own = entries(own.and_then(|event| event.value.field("takes")));
            let is_declared = |name: &str| {
                own.iter()
                    .any(|own| own.folded() == name && !is_edit(&own.value))
            };
            parameters.retain(|parameter| {
                !self.names.contains(&parameter.key.span) || !is_declared(&parameter.folded())
            });
        }
        let mut declared = FxHashSet::default();
        declared_names(house, &mut declared);
        for members in member_lists(base) {
            let is_extra = |member: &Item| self.names.contains(&member.span);
            let mut extras = members
                .iter()
                .filter(|member| is_extra(member))
                .filter_map(Item::word);
            if extras.any(|name| declared.contains(&fold(name))) {
                members.retain(|member| !is_extra(member));
            }
        }
    }

    pub fn put_last(&self, merged: &mut Item) {
        for (_, parameters) in parameter_lists(merged) {
            parameters.sort_by_key(|parameter| self.names.contains(&parameter.key.span));
        }
        for members in member_lists(merged) {
            members.sort_by_key(|member| self.names.contains(&member.span));
        }
    }
}

/// Turns `Extra(thing)` into `thing`, and says whether it did.
fn unmark(item: &mut Item) -> bool {
    let Shape::Wrapped(_, inner) = &item.shape else {
        return false;
    };
    let is_extra = item.is("Extra");
    if is_extra {
        *item = (**inner).clone();
    }
    is_extra
}

/// Gathers each name under `item` that an expression could use on its own: those of things on the
/// sheet and beside it, and those of options. Parameters and `let`s hide a member anyway.
fn declared_names(item: &Item, names: &mut FxHashSet<String>) {
    const NAMING: [&str; 9] = [
        "settings", "tables", "stats", "tracks", "values", "rows", "members", "options", "also",
    ];
    match &item.shape {
        Shape::Record(_, parts) | Shape::Map(parts) => {
            for part in parts {
                let field = part.folded();
                if matches!(item.shape, Shape::Record(..)) && NAMING.contains(&field.as_str()) {
                    listed_names(&part.value, names);
                }
                // A lone alias needs no list.
                if field == "also" {
                    names.extend(part.value.word().map(fold));
                }
                // A table may be just a list of options, and an edit of one, or of a `OneOf`, just adds to it.
                if ["tables", "stats", "tracks", "takes", "fields", "columns"]
                    .contains(&field.as_str())
                {
                    for declaration in entries(Some(&part.value)) {
                        listed_names(&declaration.value, names);
                    }
                }
                declared_names(&part.value, names);
            }
        }
        Shape::Wrapped(_, options) if item.is("OneOf") || item.is("SeveralOf") => {
            listed_names(options, names)
        }
        Shape::Wrapped(_, inner) => declared_names(inner, names),
        _ => {}
    }
}

/// Gathers the names that a list or a map holds, or that an edit adds to one.
fn listed_names(item: &Item, names: &mut FxHashSet<String>) {
    match &item.shape {
        Shape::List(items) => names.extend(items.iter().filter_map(Item::word).map(fold)),
        Shape::Map(entries) => names.extend(
            entries
                .iter()
                .filter(|entry| !is_edit(&entry.value))
                .map(Entry::folded),
        ),
        Shape::Wrapped(_, inner) if !item.is("Remove") => {
            names.extend(inner.word().map(fold));
            listed_names(inner, names);
        }
        _ => {}
    }
}

fn entries(map: Option<&Item>) -> &[Entry] {
    match map {
        Some(Item {
            shape: Shape::Map(entries),
            ..
        }) => entries,
        _ => &[],
    }
}

/// The declarations in these sections of a ruleset, each with its folded name and its field called `field`.
fn fields_called<'a>(
    ruleset: &'a mut Item,
    sections: &'static [&str],
    field: &'static str,
) -> impl Iterator<Item = (String, &'a mut Item)> {
    let sections = parts(ruleset).filter(|section| sections.contains(&section.folded().as_str()));
    sections
        .flat_map(|section| parts(&mut section.value))
        .filter_map(move |declaration| {
            let name = declaration.folded();
            let found = parts(&mut declaration.value).find(|own| own.folded() == field)?;
            Some((name, &mut found.value))
        })
}

/// The names or fields of an item, or of what it wraps, as `Change(…)` may.
fn parts(item: &mut Item) -> std::slice::IterMut<'_, Entry> {
    match &mut item.shape {
        Shape::Map(entries) | Shape::Record(_, entries) => entries.iter_mut(),
        Shape::Wrapped(_, inner) => parts(inner),
        _ => [].iter_mut(),
    }
}

/// Each event's folded name and its parameters.
fn parameter_lists(ruleset: &mut Item) -> impl Iterator<Item = (String, &mut Vec<Entry>)> {
    fields_called(ruleset, &["events"], "takes").filter_map(|(event, takes)| {
        match &mut takes.shape {
            Shape::Map(parameters) => Some((event, parameters)),
            _ => None,
        }
    })
}

/// The members of each family that lists them, or adds to them, in square brackets.
fn member_lists(ruleset: &mut Item) -> impl Iterator<Item = &mut Vec<Item>> {
    fn list(item: &mut Item) -> Option<&mut Vec<Item>> {
        match &mut item.shape {
            Shape::List(items) => Some(items),
            Shape::Wrapped(_, inner) => list(inner),
            _ => None,
        }
    }
    fields_called(ruleset, &["stats", "tracks"], "members").filter_map(|(_, members)| list(members))
}
