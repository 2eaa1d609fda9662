//! A track that is picked in play, by a parameter or a `let` whose options are the names of tracks.

use crate::{
    error::{Checked, Draft, Reported, all},
    model::{
        Branch, Comparison, Expr, ExprKind, FieldRef, Name, SetId, Sheet, Step, StepKind, Type,
    },
    operator::BinOp,
    resolve::{Resolver, scope::Scope},
    source::Span,
    syntax::{self, Form, Word},
    text::fold,
};

/// What is made of each track that may be picked: an `if` with an arm for each but the last.
pub(in crate::resolve) struct Picked<T> {
    branches: Vec<Branch<T>>,
    last: T,
}

impl Picked<Expr> {
    pub fn into_expr(self) -> Expr {
        if self.branches.is_empty() {
            return self.last;
        }
        let Expr { ty, span, .. } = self.last;
        Expr::new(ExprKind::If(self.branches, Box::new(self.last)), ty, span)
    }
}

impl Picked<StepKind> {
    pub fn into_step(self, span: Span) -> StepKind {
        if self.branches.is_empty() {
            return self.last;
        }
        let block = |kind| vec![Step { kind, span }];
        let branches = self
            .branches
            .into_iter()
            .map(|Branch { condition, then }| Branch {
                condition,
                then: block(then),
            });
        StepKind::If(branches.collect(), block(self.last))
    }
}

impl<S: Scope> Resolver<'_, S> {
    /// What `make` makes of the track that `written` names, or of each that it may come to name.
    /// `make` is also given the character whose name stands before the track, if any.
    pub(in crate::resolve) fn for_track_named<T>(
        &mut self,
        written: &syntax::Expr,
        mut make: impl FnMut(&mut Self, FieldRef, Option<Sheet>) -> Checked<T>,
    ) -> Checked<Picked<T>> {
        let (owner, written_name) = self.owner_and_picker(written);
        let Some(set) = self.options_picking_a_track(written_name) else {
            let (track, owner) = self.owned_track(written)?;
            let last = make(self, track, owner)?;
            return Ok(Picked {
                branches: vec![],
                last,
            });
        };

        let span = written.span;
        let count = self.model().sets[set].members.len();
        let tracks = all((0..count).map(|position| self.track_of_option(set, position, span)))?;
        let mut branches = all(tracks.into_iter().enumerate().map(|(position, track)| {
            let is_picked = Comparison {
                op: BinOp::Eq,
                left: self.expr(written_name, None)?,
                right: Expr::option(set, position, span),
            };
            Ok(Branch {
                condition: is_picked.into_expr(span),
                then: self.nested(span, |this| make(this, track, owner))?,
            })
        }))?;
        let last = branches.pop().ok_or(Reported)?.then;
        Ok(Picked { branches, last })
    }

    /// The options of `written`, if it is a name that holds one and is not itself on the sheet. A
    /// member of a family is no such option, since [`owned_place`](Self::owned_place) takes that.
    pub(in crate::resolve) fn options_picking_a_track(
        &mut self,
        written: &syntax::Expr,
    ) -> Option<SetId> {
        self.options_held_by(written.name()?)
            .filter(|set| self.model().family_listing(*set).is_none())
    }

    /// The two halves of `target.kind`, where `kind` is a parameter or a `let` that is on no sheet.
    /// Anything else is left whole.
    pub(in crate::resolve) fn owner_and_picker<'e>(
        &mut self,
        written: &'e syntax::Expr,
    ) -> (Option<Sheet>, &'e syntax::Expr) {
        if let Form::Member(base, picker) = &written.form
            && let Some(word) = picker.name()
            && self.hides_rulesets_name(word)
            && self.model().name(&word.key).is_none()
            && let Some(owner) = self.character_in(base)
        {
            return (Some(owner), picker);
        }
        (None, written)
    }

    /// The set of which a parameter, a `let` or a value holds one option.
    pub(super) fn options_held_by(&mut self, name: &Word) -> Option<SetId> {
        let is_value = matches!(self.model().name(&name.key), Some(Name::Value(_)));
        match self.type_of_name(name)? {
            Type::Option(set) if is_value || self.hides_rulesets_name(name) => Some(set),
            _ => None,
        }
    }

    fn track_of_option(&mut self, set: SetId, position: usize, span: Span) -> Checked<FieldRef> {
        let option = &self.model().sets[set].members[position];
        let name = Word::new(&option.name, option.span);
        let (field, member) = match self.use_name(&name) {
            Some(Name::Field(field)) if self.model().fields[field].family.is_none() => {
                (field, None)
            }
            Some(Name::Member(field, position)) => (field, self.member_at(field, position, span)),
            _ => return self.fail(self.names_no_track(set, span)),
        };
        self.check_markable(field, span)?;
        let member = member.map(Box::new);
        Ok(FieldRef {
            field,
            member,
            span,
        })
    }

    fn names_no_track(&self, set: SetId, span: Span) -> Draft {
        let model = self.model();
        let text = self.written(span);
        if let Some(family) = model.fields.iter().find(|field| field.family == Some(set)) {
            return Draft::new(span, format!("`{text}` only names a member")).help(format!(
                "put its family first: write `{}[{text}]`",
                family.name.text
            ));
        }

        let is_track = |option: &&str| match model.name(&fold(option)) {
            Some(Name::Field(field)) => model.fields[field].family.is_none(),
            name => matches!(name, Some(Name::Member(..))),
        };
        let option = model.sets[set].names().find(|option| !is_track(option));
        let option = option.unwrap_or_default();
        let help = "to pick a track with it, give each of its options the name of one track";
        Draft::new(
            span,
            format!("`{text}` can be `{option}`, which is not a track"),
        )
        .help(help)
    }
}
