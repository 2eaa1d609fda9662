//! Warns of a rule or a window that each character has, but that is about the whole table.
//!
//! It acts once for every character, so its effect grows with the size of the party. That is easily
//! missed in a test with one character.

use crate::{
    declare::Aim,
    error::{Draft, Problems},
    model::{Expr, ForEach, Instances, Model, Reads, Rule, Whose, Window},
};

pub(super) fn warn(model: &Model, problems: &mut Problems) {
    if !model.is_between_characters() {
        return;
    }
    for rule in &model.rules {
        if rule.whose == Whose::Character
            && let Some(draft) = about_rule(model, rule)
        {
            problems.warn(draft);
        }
    }
    for (_, window) in model.windows_of(Whose::Character) {
        if let Some(draft) = about_window(model, window) {
            problems.warn(draft);
        }
    }
}

fn about_rule(model: &Model, rule: &Rule) -> Option<Draft> {
    let watcher = rule.watcher()?;
    let reads = model.reads_of(watcher.filter.iter().chain([&watcher.watched]));
    if reads.len() == 0 || reads.needs_self || is_for_own_things(model, rule.watching()?.for_each) {
        return None;
    }
    let message = format!(
        "this rule watches only {}, so it fires once for each character",
        what_is_read(model, &reads)
    );
    let help = "to fire it once for the table, add `shared: true`. Its steps can then reach each \
                character with `for c in everyone { … }`";
    Some(Draft::new(watcher.watched.span, message).help(help))
}

fn what_is_read(model: &Model, reads: &Reads) -> &'static str {
    let fields = reads.fields.iter().map(|field| model.fields[*field].whose);
    let lists = reads.lists.iter().map(|list| model.lists[*list].whose);
    if fields.chain(lists).all(|whose| whose == Whose::Table) {
        "shared things"
    } else {
        "what is the same for everyone"
    }
}

/// A window that only heals or marks a shared track, and runs alike for everyone.
fn about_window(model: &Model, window: &Window) -> Option<Draft> {
    let timing = window.timing.as_ref()?;
    let opening = window.opening.as_ref()?;
    let (Aim::Heals(track) | Aim::Marks(track)) = timing.aim.as_ref()?;
    let field = &model.fields[track.field];
    let deciding: [Option<&Expr>; 6] = [
        timing.filter.as_ref(),
        timing.condition.as_ref(),
        timing.paused_while.as_ref(),
        track.member.as_deref(),
        opening.amount.as_ref(),
        window.length.as_ref().map(|length| &length.value),
    ];
    let is_personal = field.whose == Whose::Character
        || opening.steps.is_some()
        || !window.restarts_on.is_empty()
        || is_for_own_things(model, window.for_each)
        || model.reads_of(deciding.into_iter().flatten()).needs_self;
    if is_personal {
        return None;
    }
    let message = format!(
        "`{}` is shared, and this window acts on it once for each character",
        field.name.text
    );
    let help = "to give the table one timer, add `shared: true`";
    Some(Draft::new(track.span, message).help(help))
}

/// Whether a `for_each` goes through a list or a family on the character's own sheet.
fn is_for_own_things(model: &Model, for_each: Option<ForEach>) -> bool {
    for_each.is_some_and(|for_each| match (for_each.of, for_each.family) {
        (Instances::Entries(list), _) => model.lists[list].whose == Whose::Character,
        (Instances::Options(_), Some(family)) => model.fields[family].whose == Whose::Character,
        (Instances::Options(_), None) => false,
    })
}
