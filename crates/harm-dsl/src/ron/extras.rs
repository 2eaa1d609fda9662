//! `Extra(…)`: a parameter or a member that a ruleset can gain without disturbing its house rules.
//!
//! Suppose that a base's `members: ["dazed"]` becomes `["dazed", Extra("shaken")]`. A house rule
//! that has its own `shaken` must still load, and one that adds `"cursed"` must still find it second.
//! Merging therefore calls three things in turn:
//!
//! 1. [`Extras::gather`] unwraps each `Extra(…)`, and remembers where it was written.
//! 2. [`Extras::give_way`], before each house rule, drops the extras whose names that declares.
//! 3. [`Extras::put_last`] moves those that are left behind all that the house rules added.

use rustc_hash::FxHashSet;

use super::{
    Entry, Item, Shape,
    declared_names::{declared_names, declared_parameters},
};
use crate::{
    error::{Draft, Problems},
    source::Span,
    syntax::Word,
    text::fold,
};

/// An extra parameter. It is kept even if it leaves the tree, because its file's steps still name it.
pub(crate) struct ExtraParameter {
    pub name: Word,
    pub default: ExtraDefault,
}

#[derive(Clone, Copy)]
pub(crate) enum ExtraDefault {
    Number(i64),
    Flag(bool),
}

/// The extras of every ruleset in a chain.
#[derive(Default)]
pub(super) struct Extras {
    pub parameters: Vec<ExtraParameter>,
    /// Where each one's name is written, which tells it apart once it is unwrapped.
    places: FxHashSet<Span>,
}

impl Extras {
    /// Notes a ruleset's extras, and unwraps them.
    pub fn gather(&mut self, ruleset: &mut Item, problems: &mut Problems) {
        for event in events(ruleset) {
            for parameter in event.parameters {
                if unwrap_extra(&mut parameter.value) {
                    self.note_parameter(parameter, problems);
                }
            }
        }
        for member in member_lists(ruleset).into_iter().flatten() {
            if unwrap_extra(member) {
                self.places.insert(member.span);
            }
        }
    }

    fn note_parameter(&mut self, parameter: &Entry, problems: &mut Problems) {
        let spec = &parameter.value;
        let default = match spec.field("default").map(|default| &default.shape) {
            Some(Shape::Number(number)) if spec.is("Number") => ExtraDefault::Number(*number),
            Some(Shape::Flag(flag)) if spec.is("Flag") => ExtraDefault::Flag(*flag),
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
            default,
        });
    }

    fn is_extra_parameter(&self, parameter: &Entry) -> bool {
        self.places.contains(&parameter.key.span)
    }

    fn is_extra_member(&self, member: &Item) -> bool {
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
                !(self.is_extra_parameter(parameter) && declared.contains(&parameter.folded()))
            });
        }
    }

    /// A house rule that has one of a family's extras has made its own account of that family,
    /// which the others would change. So they go too.
    fn drop_members(&self, base: &mut Item, house: &Item) {
        let declared = declared_names(house);
        for members in member_lists(base) {
            let clashes = members
                .iter()
                .filter(|member| self.is_extra_member(member))
                .filter_map(Item::word)
                .any(|name| declared.contains(&fold(name)));
            if clashes {
                members.retain(|member| !self.is_extra_member(member));
            }
        }
    }

    /// Moves the extras to the end of their lists. The sort is stable, so no other order changes.
    pub fn put_last(&self, merged: &mut Item) {
        for event in events(merged) {
            event
                .parameters
                .sort_by_key(|parameter| self.is_extra_parameter(parameter));
        }
        for members in member_lists(merged) {
            members.sort_by_key(|member| self.is_extra_member(member));
        }
    }
}

/// Turns `Extra(thing)` into `thing`, and says whether it did.
fn unwrap_extra(item: &mut Item) -> bool {
    match &item.shape {
        Shape::Wrapped(_, inner) if item.is("Extra") => {
            *item = (**inner).clone();
            true
        }
        _ => false,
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
        if let Some(takes) = declaration.value.field_mut("takes")
            && let Shape::Map(parameters) = &mut takes.shape
        {
            events.push(Event { name, parameters });
        }
    }
    events
}

/// The members of each family that lists them, or adds to them, in square brackets.
fn member_lists(ruleset: &mut Item) -> Vec<&mut Vec<Item>> {
    declarations(ruleset, &["stats", "tracks", "shared"])
        .filter_map(|declaration| declaration.value.field_mut("members"))
        .filter_map(Item::list_mut)
        .collect()
}

/// The declarations in these sections of a ruleset.
fn declarations<'a>(
    ruleset: &'a mut Item,
    sections: &'static [&str],
) -> impl Iterator<Item = &'a mut Entry> {
    ruleset
        .entries_mut()
        .iter_mut()
        .filter(|section| sections.contains(&section.folded().as_str()))
        .flat_map(|section| section.value.entries_mut())
}
