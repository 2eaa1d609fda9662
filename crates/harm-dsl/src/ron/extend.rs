//! Lays a house rule over the ruleset that it extends: `Change`, `Add` and `Remove`, by name.
//!
//! The two trees are walked together, and the base is altered in place. What happens to a name that
//! both have depends on the brackets around it:
//!
//! - Between round brackets it is a field, such as `max`. The house rule's value replaces the old
//!   one, or is merged with it if both are maps.
//! - Between curly brackets it is a name that the base chose, such as `"bleeding"`. The house rule
//!   must say `Change` or `Remove`, so that it never replaces a declaration by accident.
//!
//! A name that only the house rule has goes at the end. Items keep their spans as they move, so a
//! later error points into whichever file the item was written in. An edit that has nothing to act
//! on is reported here.

use super::{
    Entry, ExtraParameter, Item, Shape,
    edit::{Edit, is_addition, is_edit, is_removal},
    extras::Extras,
};
use crate::{
    error::{Checked, Draft, Problems, Reported},
    syntax::Snippet,
    text::{Advice, advise, fold},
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
        if let Shape::Record(_, base) = &mut merged.shape
            && let Shape::Record(_, fields) = house.shape
        {
            merge_fields(base, fields, problems);
        }
    }
    extras.put_last(&mut merged);
    Ok(Merged {
        tree: merged,
        extras: extras.parameters,
    })
}

/// Where `base` has the same name as `entry`.
fn position(base: &[Entry], entry: &Entry) -> Option<usize> {
    let name = entry.folded();
    base.iter().position(|old| old.folded() == name)
}

/// Merges what stands between round brackets.
fn merge_fields(base: &mut Vec<Entry>, fields: Vec<Entry>, problems: &mut Problems) {
    for field in fields {
        match position(base, &field) {
            Some(at) if is_removal(&field.value) => {
                base.remove(at);
            }
            Some(at) => merge(&mut base[at].value, field.value, problems),
            None => base.push(new_field(field, problems)),
        }
    }
}

/// A field that the base leaves out. If it is a map or a list, the base counts as having an empty one.
fn new_field(mut field: Entry, problems: &mut Problems) -> Entry {
    let adds = is_addition(&field.value);
    match &mut field.value.shape {
        Shape::Map(entries) => {
            let written = std::mem::take(entries);
            merge_names(entries, written, problems);
        }
        Shape::Wrapped(_, added) if adds => field.value = (**added).clone(),
        _ => {
            let because = format!("the base has no `{}` here", field.name());
            refuse_edits(&field.value, &because, problems);
        }
    }
    field
}

/// Merges what stands between curly brackets.
fn merge_names(base: &mut Vec<Entry>, entries: Vec<Entry>, problems: &mut Problems) {
    for entry in entries {
        match position(base, &entry) {
            Some(at) if is_removal(&entry.value) => {
                base.remove(at);
            }
            Some(at) if is_edit(&entry.value) => merge(&mut base[at].value, entry.value, problems),
            Some(at) => {
                problems.add(already_declared(&entry, &base[at]));
            }
            None if is_edit(&entry.value) => {
                problems.add(not_declared(&entry, base));
            }
            None => {
                let because = format!("`{}` is new", entry.name());
                refuse_edits(&entry.value, &because, problems);
                base.push(entry);
            }
        }
    }
}

fn already_declared(entry: &Entry, old: &Entry) -> Draft {
    let name = entry.name();
    let message = format!("the base ruleset already has `{name}`");
    let help = format!(
        "to alter it, write `\"{name}\": Change(…)` around the new value, \
         or around just the fields that differ"
    );
    let value = entry.value.word().unwrap_or_default();
    Draft::new(entry.key.span, message)
        .help(Advice::from(help).offering(value, ["Change", "Remove"]))
        .also(old.key.span, "it is declared here")
}

fn not_declared(entry: &Entry, base: &[Entry]) -> Draft {
    let name = entry.name();
    let message = format!("the base ruleset has no `{name}` here to change or remove");
    Draft::new(entry.key.span, message).help(advise(name, base.iter().map(Entry::name)))
}

/// Lays the house rule's value for a name over the base's.
fn merge(old: &mut Item, new: Item, problems: &mut Problems) {
    if let Some(edit) = Edit::of(&new) {
        apply(edit, old, new, problems);
    } else if let Shape::Map(base) = &mut old.shape
        && let Shape::Map(entries) = new.shape
    {
        merge_names(base, entries, problems);
    } else {
        replace(old, new, problems);
    }
}

/// Carries out `edit`, which is `written` in the house rule.
fn apply(edit: Edit, old: &mut Item, written: Item, problems: &mut Problems) {
    let head = written.head();
    match (edit, written.shape) {
        (Edit::Add, Shape::Wrapped(_, added)) => edit_list(old, |list| {
            list.extend_from_slice(added.each());
        }),
        (Edit::AddFirst, Shape::Wrapped(_, added)) => edit_list(old, |list| {
            list.splice(..0, added.each().iter().cloned());
        }),
        (Edit::Remove, Shape::Wrapped(_, removed)) => edit_list(old, |list| {
            for item in removed.each() {
                remove_from(list, item, problems);
            }
        }),
        (Edit::Change, Shape::Wrapped(_, value)) => change_value(old, *value, problems),
        (Edit::Change, Shape::Record(_, fields)) => {
            spell_out(old);
            if let Shape::Record(_, base) = &mut old.shape {
                merge_fields(base, fields, problems);
            } else {
                let draft = Draft::new(head, "what this changes has no fields");
                problems.add(draft.help("put the whole new value in the brackets: `Change(…)`"));
            }
        }
        _ => {
            let help = "write `Change(field: value)`, `Add([…])`, `Remove([…])` or `Remove`";
            problems.add(Draft::new(head, "this does not say what to change").help(help));
        }
    }
}

/// `Change(value)`. A plain value for a declaration that has a default changes only the default.
fn change_value(old: &mut Item, value: Item, problems: &mut Problems) {
    let is_plain = matches!(
        value.shape,
        Shape::Number(_) | Shape::Flag(_) | Shape::Text(_)
    );
    if is_plain
        && let Shape::Record(_, fields) = &mut old.shape
        && let Some(default) = fields.iter_mut().find(|field| field.folded() == "default")
    {
        default.value = value;
    } else {
        replace(old, value, problems);
    }
}

fn replace(old: &mut Item, new: Item, problems: &mut Problems) {
    let because = "the value around it replaces the old one whole";
    refuse_edits(&new, because, problems);
    *old = new;
}

/// Rewrites a short form as a record that can take more fields: `Flag` as `Flag()`, and
/// `OneOf([…])` as `OneOf(options: […])`.
fn spell_out(item: &mut Item) {
    match &item.shape {
        Shape::Word(kind) => item.shape = Shape::Record(Some(kind.clone()), vec![]),
        Shape::Wrapped(kind, options) if item.is("OneOf") || item.is("SeveralOf") => {
            let field = Entry {
                key: Snippet::plain("options", kind.span),
                value: (**options).clone(),
            };
            item.shape = Shape::Record(Some(kind.clone()), vec![field]);
        }
        _ => {}
    }
}

/// Runs `edit` on the list that `old` is or wraps. Any other value counts as a list of one.
fn edit_list(old: &mut Item, edit: impl FnOnce(&mut Vec<Item>)) {
    if let Shape::Wrapped(_, inner) = &mut old.shape
        && let Shape::List(list) = &mut inner.shape
    {
        return edit(list);
    }
    let mut list = old.each().to_vec();
    edit(&mut list);
    old.shape = Shape::List(list);
}

/// Takes the first item with the same name as `item` out of `list`.
fn remove_from(list: &mut Vec<Item>, item: &Item, problems: &mut Problems) {
    let is_called = |old: &Item, name: &str| old.word().is_some_and(|word| fold(word) == name);
    if let Some(name) = item.word().map(fold)
        && let Some(at) = list.iter().position(|old| is_called(old, &name))
    {
        list.remove(at);
        return;
    }
    let name = item.word().unwrap_or_default();
    let draft = Draft::new(item.head(), "the base ruleset's list does not hold this");
    problems.add(draft.help(advise(name, list.iter().filter_map(Item::word))));
}

/// Reports every edit inside something that is new, where there is nothing to edit.
fn refuse_edits(item: &Item, because: &str, problems: &mut Problems) {
    if is_edit(item)
        && let Some(kind) = item.kind()
    {
        let message = format!("there is nothing for `{}` to act on: {because}", kind.text);
        let help = "`Change`, `Add` and `Remove` act on what the ruleset named by `extends` \
                    already has";
        problems.add(Draft::new(kind.span, message).help(help));
        return;
    }
    match &item.shape {
        Shape::List(items) => {
            for item in items {
                refuse_edits(item, because, problems);
            }
        }
        Shape::Map(entries) | Shape::Record(_, entries) => {
            for entry in entries {
                refuse_edits(&entry.value, because, problems);
            }
        }
        Shape::Wrapped(_, inner) => refuse_edits(inner, because, problems),
        Shape::Number(_) | Shape::Flag(_) | Shape::Text(_) | Shape::Word(_) => {}
    }
}
