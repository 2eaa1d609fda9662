//! Lays a house rule over the ruleset that it extends: `Change`, `Add` and `Remove`, by name.

use super::{Entry, ExtraParameter, Item, Shape, extras::Extras};
use crate::{
    error::{Checked, Draft, Problems, Reported},
    text::{fold, suggest},
};

/// A ruleset with all that it extends.
pub(crate) struct Merged {
    pub tree: Item,
    pub extras: Vec<ExtraParameter>,
}

/// Merges a chain of rulesets, in which each extends the next.
pub(crate) fn extend(mut chain: Vec<Item>, problems: &mut Problems) -> Checked<Merged> {
    let mut extras = Extras::default();
    for ruleset in &mut chain {
        extras.gather(ruleset, problems);
    }
    let mut merged = chain.pop().ok_or(Reported)?;
    refuse_edits(&merged, "this ruleset extends no other", problems);
    while let Some(house) = chain.pop() {
        extras.give_way(&mut merged, &house);
        merged.span = house.span;
        if let (Shape::Record(_, base), Shape::Record(_, fields)) = (&mut merged.shape, house.shape)
        {
            change_fields(base, fields, problems);
        }
    }
    extras.put_last(&mut merged);
    Ok(Merged {
        tree: merged,
        extras: extras.parameters,
    })
}

pub(super) fn is_edit(item: &Item) -> bool {
    item.is("Change")
        || item.is("Remove") && item.kind().is_some_and(|kind| kind.text == "Remove")
        || matches!(item.shape, Shape::Wrapped(..)) && is_addition(item)
}

fn is_addition(item: &Item) -> bool {
    item.is("Add") || item.is("AddFirst")
}

/// Reports every edit inside something that is new, where there is nothing to edit.
fn refuse_edits(item: &Item, because: &str, problems: &mut Problems) {
    if let Some(kind) = item.kind().filter(|_| is_edit(item)) {
        let help =
            "`Change`, `Add` and `Remove` act on what the ruleset named by `extends` already has";
        problems.add(
            Draft::new(
                kind.span,
                format!("there is nothing for `{}` to act on: {because}", kind.text),
            )
            .help(help),
        );
        return;
    }
    match &item.shape {
        Shape::List(items) => items
            .iter()
            .for_each(|item| refuse_edits(item, because, problems)),
        Shape::Map(entries) | Shape::Record(_, entries) => entries
            .iter()
            .for_each(|entry| refuse_edits(&entry.value, because, problems)),
        Shape::Wrapped(_, inner) => refuse_edits(inner, because, problems),
        _ => {}
    }
}

fn is_removal(item: &Item) -> bool {
    is_edit(item) && item.is("Remove") && matches!(item.shape, Shape::Word(_))
}

/// The fields of a declaration: a plain value replaces the old one, and `{…}` merges by name.
fn change_fields(base: &mut Vec<Entry>, fields: Vec<Entry>, problems: &mut Problems) {
    for field in fields {
        let found = base.iter().position(|old| old.folded() == field.folded());
        match (found, &field.value.shape) {
            (Some(at), _) if is_removal(&field.value) => drop(base.remove(at)),
            (Some(at), _) => change(&mut base[at].value, field.value, problems),
            (None, Shape::Map(_)) => {
                let mut value = Item {
                    shape: Shape::Map(vec![]),
                    span: field.value.span,
                };
                change(&mut value, field.value, problems);
                base.push(Entry {
                    key: field.key,
                    value,
                });
            }
            (None, Shape::Wrapped(_, added)) if is_addition(&field.value) => base.push(Entry {
                value: (**added).clone(),
                key: field.key,
            }),
            (None, _) => {
                refuse_edits(
                    &field.value,
                    &format!("the base has no `{}` here", field.name()),
                    problems,
                );
                base.push(field);
            }
        }
    }
}

/// The named things of a section or table: touching an old name takes `Change` or `Remove`.
fn change_names(base: &mut Vec<Entry>, entries: Vec<Entry>, problems: &mut Problems) {
    for entry in entries {
        let name = entry.name();
        match (
            base.iter().position(|old| old.folded() == entry.folded()),
            is_edit(&entry.value),
        ) {
            (Some(at), _) if is_removal(&entry.value) => drop(base.remove(at)),
            (Some(at), true) => change(&mut base[at].value, entry.value, problems),
            (Some(at), false) => {
                let help = format!(
                    "to alter it, write `\"{name}\": Change(…)` around the new value, or around just the fields that differ"
                );
                let draft = Draft::new(
                    entry.key.span,
                    format!("the base ruleset already has `{name}`"),
                )
                .help(help);
                problems.add(draft.also(base[at].key.span, "it is declared here"));
            }
            (None, true) => {
                let draft = Draft::new(
                    entry.key.span,
                    format!("the base ruleset has no `{name}` here to change or remove"),
                );
                problems.add(draft.help(suggest(name, base.iter().map(Entry::name))));
            }
            (None, false) => {
                refuse_edits(&entry.value, &format!("`{name}` is new"), problems);
                base.push(entry);
            }
        }
    }
}

fn change(old: &mut Item, new: Item, problems: &mut Problems) {
    let (edits, head) = (is_edit(&new), new.head());
    let (adds, removes) = (is_addition(&new), new.is("Remove"));
    let adds_at = adds.then_some(if new.is("AddFirst") { 0 } else { usize::MAX });
    match new.shape {
        Shape::Map(entries) => match &mut old.shape {
            Shape::Map(base) => change_names(base, entries, problems),
            _ => replace(
                old,
                Item {
                    shape: Shape::Map(entries),
                    span: new.span,
                },
                problems,
            ),
        },
        Shape::Wrapped(_, items) if edits && (adds || removes) => {
            edit_list(old, &items, adds_at, problems)
        }
        Shape::Wrapped(_, value) if edits => {
            let is_plain = matches!(
                value.shape,
                Shape::Number(_) | Shape::Flag(_) | Shape::Text(_)
            );
            let default = match &mut old.shape {
                Shape::Record(_, fields) if is_plain => {
                    fields.iter_mut().find(|field| field.folded() == "default")
                }
                _ => None,
            };
            match default {
                Some(default) => default.value = *value,
                None => replace(old, *value, problems),
            }
        }
        Shape::Record(_, fields) if edits && !removes => match open_up(old) {
            Some(base) => change_fields(base, fields, problems),
            None => drop(
                problems.add(
                    Draft::new(head, "what this changes has no fields")
                        .help("put the whole new value in the brackets: `Change(…)`"),
                ),
            ),
        },
        _ if edits => drop(
            problems.add(
                Draft::new(head, "this does not say what to change")
                    .help("write `Change(field: value)`, `Add([…])`, `Remove([…])` or `Remove`"),
            ),
        ),
        shape => replace(
            old,
            Item {
                shape,
                span: new.span,
            },
            problems,
        ),
    }
}

fn replace(old: &mut Item, new: Item, problems: &mut Problems) {
    refuse_edits(
        &new,
        "the value around it replaces the old one whole",
        problems,
    );
    *old = new;
}

/// The fields of a declaration, spelling out a short form such as `Flag` or `OneOf([…])`.
fn open_up(item: &mut Item) -> Option<&mut Vec<Entry>> {
    match &item.shape {
        Shape::Word(kind) => item.shape = Shape::Record(Some(kind.clone()), vec![]),
        Shape::Wrapped(kind, options) if item.is("OneOf") || item.is("SeveralOf") => {
            let key = crate::syntax::Snippet::plain("options", kind.span);
            item.shape = Shape::Record(
                Some(kind.clone()),
                vec![Entry {
                    key,
                    value: (**options).clone(),
                }],
            );
        }
        _ => {}
    }
    match &mut item.shape {
        Shape::Record(_, fields) => Some(fields),
        _ => None,
    }
}

/// Puts `items` in at a place, or at the end if that is past it. With no place, takes them out.
fn edit_list(old: &mut Item, items: &Item, adds_at: Option<usize>, problems: &mut Problems) {
    if let Shape::Wrapped(_, options) = &mut old.shape
        && matches!(options.shape, Shape::List(_))
    {
        return edit_list(options, items, adds_at, problems);
    }
    let mut list = old.each().to_vec();
    for (done, item) in items.each().iter().enumerate() {
        let name = item.word().map(fold);
        match list
            .iter()
            .position(|old| name.is_some() && old.word().map(fold) == name)
        {
            _ if let Some(at) = adds_at => {
                list.insert(at.saturating_add(done).min(list.len()), item.clone())
            }
            Some(at) => drop(list.remove(at)),
            None => {
                let help = suggest(
                    item.word().unwrap_or_default(),
                    list.iter().filter_map(Item::word),
                );
                problems.add(
                    Draft::new(item.head(), "the base ruleset's list does not hold this")
                        .help(help),
                );
            }
        }
    }
    old.shape = Shape::List(list);
}
