//! Reading one character's sheet with values that come from another's.

use super::super::Checker;
use crate::{
    error::Checked,
    ir::{Node, Span},
    syntax::{Expr, Form},
};

impl Checker<'_> {
    /// Readies `operand` for use on the sheet of `who`, by adding to `steps` if need be.
    ///
    /// In an answer on a `wait` line, a bare name reads whichever sheet is in hand. So it must be
    /// worked out before another character's sheet is taken up.
    pub(super) fn beforehand(
        &mut self,
        who: Option<usize>,
        operand: Node,
        steps: &mut Vec<Node>,
    ) -> Node {
        if who.is_none() || operand.constant().is_some() || !self.speaks_for_anyone() {
            return operand;
        }
        let local = self.temp();
        steps.push(Node::set(local, operand));
        Node::local(local)
    }

    /// What `read` makes of `operand`, on the sheet of `who`.
    pub(super) fn on_sheet_at(
        &mut self,
        who: Option<usize>,
        operand: Node,
        span: Span,
        read: impl FnOnce(Node) -> Node,
    ) -> Checked<Node> {
        let mut steps = vec![];
        let operand = self.beforehand(who, operand, &mut steps);
        Ok(self.on_sheet(who, read(operand), span)?.after(steps))
    }

    /// The character that a path such as `bo.weapon.damage` starts from, and whose sheet its columns read.
    pub(super) fn character_at_root(&self, path: &Expr) -> Option<usize> {
        match &path.form {
            Form::Member(base, _) => self
                .character_in(base)
                .or_else(|| self.character_at_root(base)),
            Form::Index(base, _) => self.character_at_root(base),
            _ => None,
        }
    }
}
