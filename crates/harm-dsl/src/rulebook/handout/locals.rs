//! What the model's index tells of each parameter and `let`, by where its name is written.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::{
    model::{ExprKind, LocalId, Meaning, Mention, Model, Origin, Piece, Role, StepKind},
    source::Span,
};

pub(super) struct Locals {
    /// Each place that names a local which some step changes.
    changing: FxHashSet<Span>,
    /// Each place that names a `let` which no event reports.
    private: FxHashSet<Span>,
    /// Each `let` that takes over from a parameter.
    heirs: FxHashSet<Span>,
}

impl Locals {
    pub fn of(model: &Model) -> Self {
        let mut mentions = Mentions::default();
        for (order, mention) in model.index.mentions.iter().enumerate() {
            if let Meaning::Local(local) = mention.meaning {
                mentions.entry(local).or_default().push((order, mention));
            }
        }

        let mut locals = Self {
            changing: FxHashSet::default(),
            private: FxHashSet::default(),
            heirs: FxHashSet::default(),
        };
        for (id, own) in &mentions {
            let local = &model.index.locals[*id];
            let spans = own.iter().map(|(_, mention)| mention.span);
            if first_change(&mentions, *id).is_some() {
                locals.changing.extend(spans.clone());
            }
            if matches!(local.origin, Origin::Let { .. }) && model.result(&local.name.key).is_none()
            {
                locals.private.extend(spans);
            }
        }

        let copies = copies_of_locals(model);
        for (copy, parameter) in &copies {
            let is_only_copy = copies.iter().filter(|(_, own)| own == parameter).count() == 1;
            if is_only_copy && takes_over(model, &mentions, *copy, *parameter) {
                locals.heirs.insert(model.index.locals[*copy].name.span);
                let of_parameter = mentions.get(parameter).into_iter().flatten();
                let spans = of_parameter.map(|(_, mention)| mention.span);
                locals.changing.extend(spans);
            }
        }
        locals
    }

    pub fn is_changing(&self, at: Span) -> bool {
        self.changing.contains(&at)
    }

    pub fn is_private(&self, at: Span) -> bool {
        self.private.contains(&at)
    }

    pub fn is_heir(&self, at: Span) -> bool {
        self.heirs.contains(&at)
    }
}

/// The mentions of each local, with the place of each in the order of steps.
type Mentions<'a> = FxHashMap<LocalId, Vec<(usize, &'a Mention)>>;

fn first_change(mentions: &Mentions<'_>, local: LocalId) -> Option<usize> {
    let mut own = mentions.get(&local)?.iter();
    let (order, _) = own.find(|(_, mention)| mention.role == Role::Changes)?;
    Some(*order)
}

/// Each `let a = b`, as `a` and `b`.
fn copies_of_locals(model: &Model) -> Vec<(LocalId, LocalId)> {
    fn gather(piece: Piece<'_>, copies: &mut Vec<(LocalId, LocalId)>) {
        if let Piece::Step(step) = piece
            && let StepKind::Let(copy, value) = &step.kind
            && let ExprKind::Local(original) = value.kind
        {
            copies.push((*copy, original));
        }
        piece.children(&mut |child| gather(child, copies));
    }

    let mut copies = vec![];
    model.pieces(&mut |piece| gather(piece, &mut copies));
    copies
}

/// Whether a parameter is never read once its copy has been changed. Then the two can go by one name.
fn takes_over(model: &Model, mentions: &Mentions<'_>, copy: LocalId, parameter: LocalId) -> bool {
    let Some(first_change_of_copy) = first_change(mentions, copy) else {
        return false;
    };
    let local = &model.index.locals[parameter];
    let mut uses = mentions.get(&parameter).into_iter().flatten();
    matches!(local.origin, Origin::Parameter { .. })
        && first_change(mentions, parameter).is_none()
        && uses.all(|(order, mention)| {
            *order < first_change_of_copy
                && mention.depth.loops == 0
                && !local.is_borrowed_at(mention.depth)
        })
}
