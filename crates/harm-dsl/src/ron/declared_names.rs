//! The names that a house rule declares, read from its tree before it is merged or checked.

use rustc_hash::FxHashSet;

use super::{Entry, Item, Shape, edit::is_edit};
use crate::text::fold;

/// The fields that list names which an expression could use on their own.
const NAMING_FIELDS: [&str; 10] = [
    "settings", "tables", "stats", "tracks", "shared", "values", "rows", "members", "options",
    "also",
];

/// The fields that hold declarations which may be just a list of options, or an edit of one.
const OPTION_HOLDERS: [&str; 7] = [
    "tables", "stats", "tracks", "shared", "takes", "fields", "columns",
];

/// The folded names of the parameters that `house` adds to an event.
pub(super) fn declared_parameters(house: &Item, event: &str) -> FxHashSet<String> {
    let events = house.field("events").map_or(&[][..], Item::named);
    let Some(event) = events.iter().find(|own| own.folded() == event) else {
        return FxHashSet::default();
    };
    match event.value.field("takes") {
        Some(takes) => new_names(takes).collect(),
        None => FxHashSet::default(),
    }
}

/// Each folded name in `house` that an expression could use on its own: those of things on the
/// sheet and beside it, and those of options. Parameters and `let`s hide such names anyway.
pub(super) fn declared_names(house: &Item) -> FxHashSet<String> {
    let mut names = FxHashSet::default();
    search(house, &mut names);
    names
}

fn search(item: &Item, names: &mut FxHashSet<String>) {
    match &item.shape {
        Shape::Record(_, fields) => {
            for field in fields {
                if NAMING_FIELDS.contains(&field.folded().as_str()) {
                    add_listed(&field.value, names);
                }
                search_entry(field, names);
            }
        }
        Shape::Map(entries) => {
            for entry in entries {
                search_entry(entry, names);
            }
        }
        Shape::Wrapped(_, options) if item.is("OneOf") || item.is("SeveralOf") => {
            add_listed(options, names);
        }
        Shape::Wrapped(_, inner) => search(inner, names),
        _ => {}
    }
}

fn search_entry(entry: &Entry, names: &mut FxHashSet<String>) {
    let key = entry.folded();
    // A lone alias needs no list.
    if key == "also" {
        names.extend(entry.value.word().map(fold));
    }
    if OPTION_HOLDERS.contains(&key.as_str()) {
        for declaration in entry.value.named() {
            add_listed(&declaration.value, names);
        }
    }
    search(&entry.value, names);
}

/// Adds the names that a list or a map holds, or that an edit adds to one.
fn add_listed(item: &Item, names: &mut FxHashSet<String>) {
    match &item.shape {
        Shape::List(items) => names.extend(items.iter().filter_map(Item::word).map(fold)),
        Shape::Map(_) => names.extend(new_names(item)),
        Shape::Wrapped(_, inner) if !item.is("Remove") => {
            names.extend(inner.word().map(fold));
            add_listed(inner, names);
        }
        _ => {}
    }
}

/// The folded names that a map declares, as against those that it edits.
fn new_names(map: &Item) -> impl Iterator<Item = String> {
    map.named()
        .iter()
        .filter(|entry| !is_edit(&entry.value))
        .map(Entry::folded)
}
