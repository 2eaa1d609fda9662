//! Reading one part of a parameter that takes several values.

use crate::{
    ir::{ABSENT, BinOp, Node},
    lower::{Lowerer, message::Message},
    model::{LocalId, PartRef, Parts},
    source::Span,
};

impl<'a> Lowerer<'a> {
    /// The part at a position from 0, or absent. `position` is cheap to read.
    pub(super) fn part_at(&self, whole: LocalId, position: Node) -> Node {
        let parts = self.index.spreads[&whole].locals.iter().enumerate();
        let arms = parts.map(|(own, part)| {
            (
                position.clone().with(BinOp::Eq, own),
                self.temp_of(*part).get(),
            )
        });
        Node::branch(arms.collect(), ABSENT.into())
    }

    /// `index` is cheap to read.
    fn part_or_absent(&self, whole: LocalId, index: Node) -> Node {
        let position = match self.index.spreads[&whole].over {
            Parts::Options(_) => index,
            Parts::Places(_) => index.with(BinOp::Max, 0).with(BinOp::Sub, 1),
        };
        self.part_at(whole, position)
    }

    pub(super) fn is_part_given(&mut self, part: &'a PartRef) -> Node {
        let mut steps = vec![];
        let index = self.expr(&part.index);
        let index = self.reusable(index, &mut steps);
        self.part_or_absent(part.whole, index)
            .with(BinOp::Ne, ABSENT)
            .after(steps)
    }

    /// Play stops if it has no value.
    pub(super) fn read_part(&mut self, part: &'a PartRef, span: Span) -> Node {
        let mut steps = vec![];
        let index = self.expr(&part.index);
        let index = self.reusable(index, &mut steps);
        let value = self.temp();
        steps.push(value.set(self.part_or_absent(part.whole, index.clone())));

        let name = &self.index.locals[part.whole].name.text;
        let missing = Message::new(format!("`{name}["))
            .value(index, part.index.ty)
            .text("]` was not given")
            .fault(span, format!("test `given({name}[…])` first"));
        steps.push(value.is_absent().then(missing));
        value.get().after(steps)
    }
}
