//! Warns of what is declared and never used, and of rules that nothing can set off.

use rustc_hash::FxHashSet;

use crate::{
    error::{Draft, Problems},
    model::{FieldId, Meaning, Model, Name, OnMarking, Origin, Role, SetId, Template, Trigger},
    source::Span,
    text::fold,
};

/// `warned_of` has the `let`s that another warning is about. That they are never used would only be
/// the same news again.
pub(super) fn warn(model: &Model, warned_of: &FxHashSet<Span>, problems: &mut Problems) {
    warn_of_unmarked_tracks(model, problems);
    let mut warn = |span: Span, help: &str| {
        let name = model.sources.text(span).trim();
        let draft = Draft::new(span, format!("`{name}` is declared and never used"));
        problems.warn(draft.help(help));
    };

    for span in unused_templates(&model.moves.raw) {
        warn(span, "use it in a rule with `make`");
    }
    for span in unused_templates(&model.choices.raw) {
        warn(span, "use it in a rule with `ask`");
    }
    for span in unused_templates(&model.armour.raw) {
        warn(
            span,
            "armour applies to `inflict` and `after_armour`, and not to `mark`",
        );
    }
    for action in &model.actions {
        if action.event.is_none() && !action.is_used {
            warn(action.name.span, "use it in a rule with `do`");
        }
    }
    for span in unused_names(model) {
        warn(span, "no rule, value or event names it");
    }

    // A `let` in a move has a local for each use of the move, and is used if any of them is.
    let locals = &model.index.locals;
    let used: FxHashSet<Span> = model
        .index
        .used_locals()
        .filter_map(|id| locals[id].declared())
        .collect();
    for local in locals {
        let span = local.name.span;
        match local.origin {
            _ if used.contains(&span) || warned_of.contains(&span) => {}
            // An event goes without an extra parameter that nothing reads.
            Origin::Given | Origin::Parameter { is_extra: true, .. } => {}
            Origin::Parameter { .. } => {
                warn(
                    span,
                    "nothing reads this parameter, so its value makes no difference",
                );
            }
            Origin::Let { .. } => warn(
                span,
                "`let` makes a new name, and does not change the sheet. To change a track, leave \
                 `let` out",
            ),
        }
    }
}

fn unused_templates(templates: &[Template]) -> impl Iterator<Item = Span> {
    let unused = templates.iter().filter(|template| !template.is_used);
    unused.map(|template| template.name.span)
}

/// Where each setting, table, stat, track and list that nothing names is declared.
fn unused_names(model: &Model) -> Vec<Span> {
    let mut used = FxHashSet::default();
    for mention in &model.index.mentions {
        used.extend(match mention.meaning {
            _ if mention.role == Role::Refers => None,
            Meaning::Declared(Name::Member(family, _)) => Some(Name::Field(family)),
            Meaning::Declared(name) => Some(name),
            Meaning::Set(set) | Meaning::Column(set, _) => owner_of(model, set),
            _ => None,
        });
    }

    let mut unused = vec![];
    for declared in model.names.values() {
        // Values are there for scenarios and hosts to read.
        let needs_a_use = !matches!(declared.name, Name::Value(_) | Name::Member(..));
        if needs_a_use && !used.contains(&declared.name) {
            unused.push(declared.span);
        }
    }
    unused.sort_unstable();
    unused
}

/// The table or the field that lists a set's options.
fn owner_of(model: &Model, set: SetId) -> Option<Name> {
    let name = model.name(&fold(&model.sets[set].name))?;
    let is_its_own = match name {
        Name::Table(table) => table == set,
        Name::Field(field) => {
            let field = &model.fields[field];
            field.family == Some(set) || field.ty.options() == Some(set)
        }
        _ => false,
    };
    is_its_own.then_some(name)
}

/// A track that is only set or added to fires no `on_marking` rule, and never overflows.
fn warn_of_unmarked_tracks(model: &Model, problems: &mut Problems) {
    for rule in &model.rules {
        if let Trigger::Marking(marking) = &rule.trigger {
            warn_of_idle_rule(model, marking, problems);
        }
    }
    for (id, field) in model.fields.iter_enumerated() {
        let overflow = field
            .marking
            .as_ref()
            .and_then(|marking| marking.overflow.as_ref());
        if let Some(overflow) = overflow
            && !field.is_marked
        {
            problems.warn(nothing_marks(
                model,
                id,
                "this never overflows",
                overflow.span,
            ));
        }
    }
}

fn warn_of_idle_rule(model: &Model, marking: &OnMarking, problems: &mut Problems) {
    if let Some(during) = &marking.during
        && !during.is_reached
    {
        let message = "this rule never fires: nothing named here marks its track";
        let help = "a mark made inside a `do` belongs to the event or procedure that is done, so \
                    name that";
        problems.warn(Draft::new(during.span, message).help(help));
    }
    if let Some(&first) = marking.tracks.first()
        && !marking
            .tracks
            .iter()
            .any(|track| model.fields[*track].is_marked)
    {
        problems.warn(nothing_marks(
            model,
            first,
            "this rule never fires",
            marking.span,
        ));
    }
}

fn nothing_marks(model: &Model, field: FieldId, consequence: &str, span: Span) -> Draft {
    let name = &model.fields[field].name.text;
    Draft::new(span, format!("{consequence}: nothing marks `{name}`"))
        .help("use `mark` or `inflict` on it. `=`, `+=` and `-=` change a track without marking it")
}
