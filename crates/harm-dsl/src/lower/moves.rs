//! Moves: a total, and the result that it falls in.

use super::{Lowerer, tables::in_no_band};
use crate::{
    ir::{BinOp, Node, Point},
    model::{ModifiedRoll, Move, Total},
};

impl<'a> Lowerer<'a> {
    pub(super) fn make(&mut self, made: &'a Move) -> Node {
        let total = self.temp_for(made.outcome);
        let ty = made.outcome_type;

        let mut value = match &made.total {
            Total::Plain(value) => self.expr(value),
            Total::Modified(roll) => self.modified_roll(roll),
        };
        if let Some(plus) = &made.plus {
            value = value.op(BinOp::Add, self.expr(&plus.value), plus.span);
        }

        let mut arms = vec![];
        for result in &made.results {
            let applies = self.is_in_band(total, &result.band);
            let point = Point::Band(result.part, ty);
            let trace = Node::trace(point, result.band.span, vec![total.get()]);
            arms.push((applies, Node::Block(vec![trace, self.steps(&result.steps)])));
        }
        let missed = in_no_band(&made.name.text, made.name.span, total, ty);
        Node::Block(vec![
            total.set(value),
            Node::branch(arms, missed).named(&made.name.text),
        ])
    }

    /// A natural roll stands as it is. Any other stops one short of each natural.
    fn modified_roll(&mut self, roll: &'a ModifiedRoll) -> Node {
        let dice = self.expr(&roll.dice);
        let modifier = self.expr(&roll.modifier);
        let rolled = self.temp();
        let total = self.temp();

        let mut steps = vec![
            rolled.set(dice),
            total.set(rolled.get().op(BinOp::Add, modifier, roll.span)),
        ];
        for &natural in &roll.naturals {
            let just_below = Node::Const(natural).op(BinOp::Sub, 1, roll.span);
            let just_above = Node::Const(natural).op(BinOp::Add, 1, roll.span);
            let arms = vec![
                (
                    rolled.with(BinOp::Lt, natural),
                    total.update(BinOp::Min, just_below),
                ),
                (
                    rolled.with(BinOp::Gt, natural),
                    total.update(BinOp::Max, just_above),
                ),
            ];
            steps.push(Node::branch(arms, total.set(natural)));
        }
        total.get().after(steps)
    }
}
