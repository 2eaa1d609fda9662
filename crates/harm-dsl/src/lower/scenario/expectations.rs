//! `expect` lines, which keep each value that they compare so that a failure can show it.

use crate::{
    ir::{ABSENT, Node},
    lower::{Lowerer, frame::Temp, message::Message},
    model::{Check, Expectation, Expr, Operand, Type},
};

/// A value that is shown if the expectation fails. It stays absent if it was never worked out.
struct Shown<'a> {
    words: &'a str,
    ty: Type,
    value: Temp,
}

impl<'a> Lowerer<'a> {
    pub(super) fn expectation(&mut self, expectation: &'a Expectation) -> Node {
        let mut shown = vec![];
        let holds = self.check(&expectation.check, &mut shown);

        let mut steps = vec![];
        let mut message = Message::new(format!("`{}` does not hold", expectation.words));
        for Shown { words, ty, value } in shown {
            steps.push(value.set(ABSENT));
            message = message.labelled(format!("`{words}` is "), value, ty);
        }
        steps.push(holds.negated().then(message.failure(expectation.span)));
        Node::Block(steps)
    }

    fn check(&mut self, check: &'a Check, shown: &mut Vec<Shown<'a>>) -> Node {
        match check {
            Check::Compare { left, op, right } => {
                let Expr { ty, span, .. } = left.value;
                let left = self.operand(left, shown);
                let right = self.operand(right, shown);
                self.compared(left, *op, right, ty, span)
            }
            Check::All(parts) => {
                Node::All(parts.iter().map(|part| self.check(part, shown)).collect())
            }
            Check::Any(parts) => {
                Node::Any(parts.iter().map(|part| self.check(part, shown)).collect())
            }
            Check::Not(inner) => self.check(inner, shown).negated(),
            Check::Holds(operand) => self.operand(operand, shown),
        }
    }

    fn operand(&mut self, operand: &'a Operand, shown: &mut Vec<Shown<'a>>) -> Node {
        let node = self.expr(&operand.value);
        let Some(words) = &operand.shown_as else {
            return node;
        };
        let value = self.temp();
        let ty = operand.value.ty;
        shown.push(Shown { words, ty, value });
        Node::Block(vec![value.set(node), value.get()])
    }
}
