//! Dice, and the ways of reading them.

use std::sync::Arc;

use crate::{
    ir::{BinOp, DiceResult, ListRef, Node, Place, Roll},
    lower::{Lowerer, message::Message},
    model::{Dice, Expr, Extreme, Faces, Pool, PoolId, Type},
    source::Span,
};

/// Dice whose faces can be read one by one, from the highest down.
pub(super) struct RolledFaces {
    /// The step that rolls them, unless a `let` has done so.
    pub roll: Node,
    pub list: ListRef,
    span: Span,
}

impl<'a> Lowerer<'a> {
    /// A pool that no `let` names, and whose faces are read.
    pub(in crate::lower) fn new_pool(&mut self) -> PoolId {
        self.pools.push_and_get_key(true)
    }

    fn roll(&mut self, dice: &'a Dice, result: DiceResult, threshold: Node) -> Node {
        let count = self.expr(&dice.count);
        let (sides, faces) = match &dice.faces {
            Faces::Numbered(sides) => (self.expr(sides), None),
            Faces::Listed(faces) => (faces.len().into(), Some(faces.clone())),
        };
        Node::Roll {
            roll: Arc::new(Roll {
                question: dice.question,
                faces,
                explodes: dice.explodes,
                result,
                span: dice.span,
            }),
            count: Box::new(count),
            sides: Box::new(sides),
            threshold: Box::new(threshold),
        }
    }

    pub(super) fn sum_of_dice(&mut self, dice: &'a Dice) -> Node {
        self.roll(dice, DiceResult::Sum, Node::NOTHING)
    }

    pub(super) fn kept_dice(&mut self, dice: &'a Dice, pool: PoolId) -> Node {
        self.roll(dice, DiceResult::FacesIfRead(pool), Node::NOTHING)
    }

    pub(super) fn faces(&mut self, pool: &'a Pool) -> RolledFaces {
        match pool {
            Pool::Rolled(dice) => {
                let pool = self.new_pool();
                RolledFaces {
                    roll: self.roll(dice, DiceResult::Faces(pool), Node::NOTHING),
                    list: ListRef::Pool(pool),
                    span: dice.span,
                }
            }
            Pool::Kept { pool, name: span } => RolledFaces {
                roll: Node::NOTHING,
                list: ListRef::Pool(*pool),
                span: *span,
            },
        }
    }

    /// Adds up what `worth` makes of each number in a pool, given its place from 0 and its value.
    pub(super) fn add_up(
        &mut self,
        pool: ListRef,
        span: Span,
        worth: impl FnOnce(Node, Node) -> Node,
    ) -> Node {
        let place = self.temp();
        let sum = self.temp();
        let worth = worth(place.get(), Place::cell(pool, place, 0).read());
        let add = sum.set(sum.get().op(BinOp::Add, worth, span));
        let each = self.count_up(place, 0.into(), Node::Rows(pool), add, span);
        Node::Block(vec![sum.set(0), each, sum.get()])
    }

    pub(super) fn successes(&mut self, pool: &'a Pool, threshold: &'a Expr) -> Node {
        let threshold = self.expr(threshold);
        match pool {
            Pool::Rolled(dice) => self.roll(dice, DiceResult::Successes, threshold),
            Pool::Kept { pool, name: span } => {
                let mut steps = vec![];
                let threshold = self.reusable(threshold, &mut steps);
                let reaches = |_, face: Node| face.with(BinOp::Ge, threshold);
                self.add_up(ListRef::Pool(*pool), *span, reaches)
                    .after(steps)
            }
        }
    }

    pub(super) fn best_dice(&mut self, extreme: Extreme, pool: &'a Pool, count: &'a Expr) -> Node {
        let RolledFaces { roll, list, span } = self.faces(pool);
        let mut steps = vec![roll];
        let count = self.expr(count);
        let count = self.reusable(count, &mut steps);

        let sum = self.add_up(list, span, |place, face| {
            let is_kept = match extreme {
                Extreme::Highest => place.with(BinOp::Lt, count),
                Extreme::Lowest => Node::Rows(list)
                    .with(BinOp::Sub, place)
                    .with(BinOp::Le, count),
            };
            is_kept.then(face)
        });
        sum.after(steps)
    }

    /// The die at a place, where the highest is 1. Play stops if there is none.
    pub(super) fn die(&mut self, pool: &'a Pool, place: &'a Expr, span: Span) -> Node {
        let RolledFaces { roll, list, .. } = self.faces(pool);
        let mut steps = vec![roll];
        let place = self.expr(place);
        let place = self.reusable(place, &mut steps);

        let is_outside = Node::Any(vec![
            place.clone().with(BinOp::Lt, 1),
            place.clone().with(BinOp::Gt, Node::Rows(list)),
        ]);
        let missing = Message::new("this roll has no die number ")
            .value(place.clone(), Type::Number)
            .fault(span, "the highest die is number 1");
        steps.push(is_outside.then(missing));
        Place::cell(list, place.with(BinOp::Sub, 1), 0)
            .read()
            .after(steps)
    }
}
