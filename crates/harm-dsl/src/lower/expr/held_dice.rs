//! `Dice` values: putting one together, and rolling one.

use super::dice::throw;
use crate::{
    dice::{LIMITS_OF_A_VALUE, packing},
    ir::{BinOp, DiceResult, Node, RollNumbers},
    lower::{Lowerer, message::Message},
    model::{Expr, Holding, Roll, Type},
    source::Span,
};

impl<'a> Lowerer<'a> {
    pub(super) fn roll_of_held(
        &mut self,
        roll: &Roll,
        value: &'a Expr,
        copies: &'a Expr,
        result: DiceResult,
    ) -> Node {
        let mut steps = vec![];
        let copies = self.expr(copies);
        let copies = self.reusable(copies, &mut steps);
        let value = self.expr(value);
        let value = self.reusable(value, &mut steps);

        let numbers = RollNumbers {
            count: copies,
            sides: value.clone(),
            threshold: Node::NOTHING,
            keep: Node::NOTHING,
        };
        throw(roll, None, numbers, result)
            .op(BinOp::Add, fixed_part(value), roll.span)
            .after(steps)
    }

    pub(super) fn holding(&mut self, holding: &'a Holding, span: Span) -> Node {
        let mut steps = vec![];
        let value = match holding {
            Holding::Plain { count, sides } => {
                let count = self.expr(count);
                let count = self.within(count, 0, packing::MOST, span, &mut steps);
                let sides = self.expr(sides);
                let sides = self.within(sides, 1, packing::MOST, span, &mut steps);
                let sides = sides.with(BinOp::Mul, packing::ONE_SIDE);
                count
                    .with(BinOp::Mul, packing::ONE_DIE)
                    .with(BinOp::Add, sides)
            }
            Holding::Plus { dice, fixed } => {
                let dice = self.expr(dice);
                let dice = self.reusable(dice, &mut steps);
                let old = fixed_part(dice.clone());
                let new = old.clone().op(BinOp::Add, self.expr(fixed), span);
                let most = packing::LARGEST_FIXED;
                let new = self.within(new, -most, most, span, &mut steps);
                dice.with(BinOp::Sub, old).with(BinOp::Add, new)
            }
        };
        value.after(steps)
    }

    /// A way to read one of a value's numbers, once a step has checked that it fits.
    fn within(
        &mut self,
        number: Node,
        low: i64,
        high: i64,
        span: Span,
        steps: &mut Vec<Node>,
    ) -> Node {
        let number = self.reusable(number, steps);
        let is_outside = Node::Any(vec![
            number.clone().with(BinOp::Lt, low),
            number.clone().with(BinOp::Gt, high),
        ]);
        let fault = Message::new("these dice cannot be kept with ")
            .value(number.clone(), Type::Number)
            .text(" in them")
            .fault(span, LIMITS_OF_A_VALUE);
        steps.push(is_outside.then(fault));
        number
    }
}

/// The low bits of a value, with their sign.
fn fixed_part(value: Node) -> Node {
    let half = packing::FIXED_SPAN / 2;
    value
        .with(BinOp::Add, half)
        .with(BinOp::Rem, packing::FIXED_SPAN)
        .with(BinOp::Sub, half)
}
