//! Warns where one name hides another, so that steps do not read or change what they seem to.
//!
//! Hiding a name from outside the block is harmless in itself. It misleads if the outer one is read
//! again afterwards, or if each pass of a loop seems to build on the last. So this goes through the
//! mentions of names in order, and remembers which have been hidden.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::{
    error::{Draft, Problems},
    model::{
        Hidden, Index, Local, LocalId, Meaning, Mention, Model, Name, Origin, Role, Section,
        VariableId,
    },
    source::Span,
};

/// The result is where each `let` that was warned of is declared.
pub(super) fn warn(model: &Model, index: &Index, problems: &mut Problems) -> FxHashSet<Span> {
    let mut replay = Replay {
        model,
        index,
        problems,
        hidden_locals: FxHashMap::default(),
        hidden_variables: FxHashMap::default(),
        warned_of: FxHashSet::default(),
    };
    for mention in &index.mentions {
        replay.mention(mention);
    }
    replay.warned_of
}

struct Replay<'a> {
    model: &'a Model,
    index: &'a Index,
    problems: &'a mut Problems,
    /// For each name that has been hidden, the latest `let` in an inner block that hid it.
    hidden_locals: FxHashMap<LocalId, LocalId>,
    hidden_variables: FxHashMap<VariableId, LocalId>,
    warned_of: FxHashSet<Span>,
}

impl Replay<'_> {
    fn mention(&mut self, mention: &Mention) {
        match (mention.meaning, mention.role) {
            (Meaning::Local(local), Role::Declares) => self.declaration(local),
            (Meaning::Local(local), Role::Changes) => self.change(local, mention.span),
            (Meaning::Local(local), _) => self.use_of(local, mention),
            (Meaning::Variable(variable), role) => {
                if let Some(inner) = self.hidden_variables.remove(&variable)
                    && role != Role::Declares
                {
                    self.warn_of_let(inner, None);
                }
            }
            _ => {}
        }
    }

    fn declaration(&mut self, id: LocalId) {
        let inner = &self.index.locals[id];
        let Origin::Let {
            builds_on_name,
            hides: Some(hidden),
        } = inner.origin
        else {
            return;
        };

        let outer_id = match hidden {
            Hidden::Local(outer) => outer,
            Hidden::Variable(variable) => {
                self.hidden_variables.insert(variable, id);
                if builds_on_name && inner.depth.loops > 0 {
                    self.warn_of_let(id, None);
                }
                return;
            }
        };
        let outer = &self.index.locals[outer_id];

        // A move's or a rule's own `let` may share a name with the event's by chance.
        let is_unrelated = outer.is_borrowed_at(inner.depth) && !builds_on_name;
        let is_in_same_block = outer.depth.blocks == inner.depth.blocks;
        if outer.is_read_only() || is_in_same_block || is_unrelated {
            return;
        }
        self.hidden_locals.insert(outer_id, id);

        let is_let = matches!(outer.origin, Origin::Let { .. });
        if builds_on_name && is_let && outer.depth.loops < inner.depth.loops {
            self.warn_of_let(id, outer.declared());
        }
    }

    fn use_of(&mut self, id: LocalId, mention: &Mention) {
        let local = &self.index.locals[id];
        let Some(declared) = local.declared() else {
            return;
        };
        if let Some(&inner) = self.hidden_locals.get(&id) {
            self.warn_of_let(inner, Some(declared));
        }

        // Whoever wrote the move or the rule could not see the event's names.
        if local.is_borrowed_at(mention.depth)
            && !self.stands_in(local)
            && let Some(what) = self.kind_of_namesake(local)
        {
            let name = &local.name.text;
            let message =
                format!("here `{name}` is the parameter or `let` of that name, and not the {what}");
            let help = format!(
                "rename one of them. If it is meant to stand in for the {what}, start it from \
                 that: `default: \"{name}\"`, or `let {name} = {name}`"
            );
            let draft = Draft::new(mention.span, message).help(help);
            self.problems
                .warn(draft.also(declared, format!("this hides the {what}")));
        }
    }

    fn change(&mut self, local: LocalId, span: Span) {
        let name = &self.index.locals[local].name;
        if let Some(namesake) = self.model.names.get(&name.key)
            && let Name::Field(_) | Name::Member(..) = namesake.name
        {
            let message = format!(
                "this changes the parameter or `let` called `{}`, and not the sheet",
                name.text
            );
            let draft = Draft::new(span, message).help("rename one of them");
            self.problems
                .warn(draft.also(namesake.span, "it hides this"));
        }
    }

    /// Whether a local starts from the ruleset's own name that it hides, itself or through others.
    fn stands_in(&self, local: &Local) -> bool {
        let mut origin = local.origin;
        loop {
            match origin {
                Origin::Let {
                    builds_on_name: true,
                    hides: Some(Hidden::Local(outer)),
                } => origin = self.index.locals[outer].origin,
                Origin::Let { builds_on_name, .. } | Origin::Parameter { builds_on_name, .. } => {
                    return builds_on_name;
                }
                Origin::Given => return false,
            }
        }
    }

    /// What the ruleset has of the same name, if that could as well have been meant.
    fn kind_of_namesake(&self, local: &Local) -> Option<&'static str> {
        if local.is_extra() {
            return None;
        }
        let model = self.model;
        let field = match model.name(&local.name.key)? {
            Name::Setting(_) => return Some("setting"),
            Name::Value(value) if model.values[value].params.is_empty() => return Some("value"),
            Name::Field(field) if model.fields[field].family.is_none() => &model.fields[field],
            Name::Member(field, _) => &model.fields[field],
            _ => return None,
        };
        (model.plain_type(local.ty?) == field.ty).then_some(match field.section {
            Section::Stats => "stat",
            Section::Tracks => "track",
            Section::Shared => "shared track",
        })
    }

    fn warn_of_let(&mut self, inner: LocalId, outer: Option<Span>) {
        let name = &self.index.locals[inner].name;
        let message = format!(
            "this `let` makes a new `{}`, and the one outside its block does not change",
            name.text
        );
        let help = format!(
            "to change it, leave `let` out: `{0} = …` or `{0} += 1`. Otherwise, use another name",
            name.text
        );
        let mut draft = Draft::new(name.span, message).help(help);
        if let Some(outer) = outer {
            draft = draft.also(outer, "it hides this");
        }
        self.problems.warn(draft);
        self.warned_of.insert(name.span);
    }
}
