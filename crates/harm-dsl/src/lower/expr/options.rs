//! Options, their names, and several of them together.

use std::sync::Arc;

use super::uniform;
use crate::{
    ir::{BinOp, Node},
    lower::{Lowerer, message::Message},
    model::{Expr, SetId, Type},
    source::Span,
    text::listed,
};

impl<'a> Lowerer<'a> {
    pub(super) fn look_up(&mut self, option: &'a Expr, table: &Arc<[i64]>) -> Node {
        self.expr(option).lookup(table.clone())
    }

    /// The position of the option that a text names, or -1.
    pub(super) fn position_of_name(&mut self, set: SetId, name: &'a Expr) -> Node {
        let name = self.expr(name);
        Node::Position(Box::new(name), self.model.sets[set].positions.clone())
    }

    pub(super) fn is_option(&mut self, set: SetId, name: &'a Expr) -> Node {
        self.position_of_name(set, name).with(BinOp::Ge, 0)
    }

    /// Play stops if the text names no option.
    pub(super) fn option_named(&mut self, set: SetId, name: &'a Expr, span: Span) -> Node {
        let set = &self.model.sets[set];
        self.budget.charge(set.positions.len());
        let mut steps = vec![];
        let name = self.expr(name);
        let name = self.reusable(name, &mut steps);

        let unknown = Message::new("`")
            .value(name.clone(), Type::Text)
            .text(format!("` is not one of the options in `{}`", set.name))
            .fault(span, format!("use {}", listed(set.names(), "or")));
        let position = self.temp();
        steps.push(position.set(Node::Position(Box::new(name), set.positions.clone())));
        steps.push(position.with(BinOp::Lt, 0).then(unknown));
        position.get().after(steps)
    }

    pub(super) fn random_option(&self, set: SetId, span: Span) -> Node {
        uniform(self.model.sets[set].members.len(), span)
    }

    pub(super) fn several(&mut self, options: &'a [Expr], span: Span) -> Node {
        let weights = self.exprs(options).into_iter();
        weights.fold(Node::Const(0), |sum, weight| {
            sum.op(BinOp::Add, weight, span)
        })
    }

    /// How many copies `several` holds of the option that has this weight.
    pub(in crate::lower) fn copies_in(&self, set: SetId, several: Node, weight: Node) -> Node {
        let base = self.model.sets[set].base();
        several.with(BinOp::Div, weight).with(BinOp::Rem, base)
    }

    pub(super) fn includes(&mut self, set: SetId, several: &'a Expr, option: &'a Expr) -> Node {
        let several = self.expr(several);
        let weight = self.expr(option);
        self.copies_in(set, several, weight).with(BinOp::Ne, 0)
    }
}
