//! `=`, `+=` and `-=`: on a local, an entry's field, a stat or a track.

use super::{
    super::{Checker, Job, Typed},
    Ends,
};
use crate::{
    error::{Checked, Draft, Reported},
    ir::{BinOp, ListRef, Name, Node, Place, Span, Type},
    syntax::{Expr, Form},
};

impl Checker<'_> {
    pub(super) fn assign(
        &mut self,
        place: &Expr,
        op: Option<BinOp>,
        value: &Expr,
        span: Span,
    ) -> Checked<Node> {
        let new = |this: &mut Self, old: Node, ty: Type| match (op, ty) {
            (None, _) => this.expect(value, ty),
            (Some(op), Type::Number | Type::Duration) => {
                Ok(old.op(op, this.expect(value, ty)?, span))
            }
            (Some(op), Type::Several(set)) => {
                let one = this.expect(value, Type::Option(set))?;
                let weight = this.convert(Typed::new(one, Type::Option(set)), ty, value.span)?;
                let base = this.program.sets[set].base();
                this.once(weight, |_, weight| {
                    let held = old
                        .clone()
                        .with(BinOp::Div, weight.clone())
                        .with(BinOp::Rem, base);
                    let copies = if op == BinOp::Add {
                        held.negated()
                    } else {
                        held
                    };
                    Ok(old.with(op, copies.with(BinOp::Mul, weight)))
                })
            }
            _ => this.fail(
                Draft::new(
                    span,
                    format!(
                        "`{}` is {}, which cannot be added to",
                        this.written(place.span),
                        this.program.describe(ty)
                    ),
                )
                .help(if ty.is_markable() {
                    "set it with `=`, or move it with `mark` and `clear`"
                } else {
                    "set it with `=`"
                }),
            ),
        };
        if let Some(binding) = place.name().and_then(|word| self.binding(word)).cloned() {
            for changed in self
                .frame
                .bindings
                .iter_mut()
                .filter(|other| other.local == binding.local)
            {
                changed.ends = Ends::default();
            }
            let old = self.expr(place, None)?;
            if let Some((Name::Field(_) | Name::Member(..), hidden)) =
                self.program.names.get(&binding.key)
            {
                let draft = Draft::new(
                    place.span,
                    format!(
                        "this changes the parameter or `let` called `{}`, and not the sheet",
                        binding.name
                    ),
                );
                self.problems.warn(
                    draft
                        .help("rename one of them")
                        .also(*hidden, "it hides this"),
                );
            }
            let value = match old.ty {
                ty if !binding.changeable => {
                    return Err(self.unchangeable(&binding.name, ty, place.span));
                }
                Type::Pool(pool) if op.is_none() && self.is_dice(value) => {
                    self.kept_dice(value, Some(pool))?.node
                }
                Type::Pool(_) => new(self, old.node, Type::Number)?,
                ty => new(self, old.node, ty)?,
            };
            return Ok(Node::set(binding.local, value));
        }
        if let Form::Member(entry, field) = &place.form
            && let (
                Some(field),
                Typed {
                    node,
                    ty: Type::Entry(list, _),
                },
            ) = (field.name(), self.expr(entry, None)?)
        {
            let at = self.list_field(list, field)?;
            let (ty, column) = (
                self.program.lists[list].fields[at].0.ty,
                self.program.lists[list].fields[at].1,
            );
            return self.once(node, |this, row| {
                let value = new(
                    this,
                    Place::cell(ListRef::Sheet(list), row.clone(), column).read(),
                    ty,
                )?;
                this.run(Job::AssignCell(list, at), vec![row, value], span)
            });
        }
        let (field, member, _) = self.field_of(place)?;
        self.once(member, |this, member| {
            let (old, ty) = (
                this.program.fields[field].place(member.clone()).read(),
                this.program.fields[field].ty,
            );
            let value = new(this, old, ty)?;
            this.run(Job::Assign(field), vec![member, value], span)
        })
    }

    fn unchangeable(&mut self, name: &str, ty: Type, span: Span) -> Reported {
        let help = match self.family_of(ty) {
            Some(family) => {
                format!("it only names a member. To change that member, write `{family}[{name}]`")
            }
            None => format!(
                "changing it would not change the sheet. For a copy that can be changed, write `let {name} = {name}` first"
            ),
        };
        self.problems
            .add(Draft::new(span, format!("`{name}` can only be read here")).help(help))
    }
}
