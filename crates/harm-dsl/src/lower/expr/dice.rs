//! Rolls, and the ways of reading them.

use std::sync::Arc;

use crate::{
    ir::{self, BinOp, Comparison, DiceResult, ListRef, Node, Place, RollNumbers, Style},
    lower::{Lowerer, message::Message},
    model::{Expr, Extreme, Pool, PoolId, Roll, Rolled, Type, WrittenDice},
    source::Span,
};

/// Dice whose faces can be read one by one, from the highest down.
pub(super) struct RolledFaces {
    /// The step that rolls them, unless a `let` has done so.
    pub roll: Node,
    pub list: ListRef,
    span: Span,
}

/// The node that makes `roll`, with dice of this style and these numbers.
pub(super) fn throw(
    roll: &Roll,
    style: Option<Style>,
    numbers: RollNumbers<Node>,
    result: DiceResult,
) -> Node {
    let roll = ir::Roll {
        question: roll.question,
        style,
        result,
        span: roll.span,
    };
    Node::Roll(Arc::new(roll), Box::new(numbers))
}

impl<'a> Lowerer<'a> {
    /// A pool that no `let` names, and whose faces are read.
    pub(in crate::lower) fn new_pool(&mut self) -> PoolId {
        self.pools.push_and_get_key(true)
    }

    pub(super) fn numbers_of(&mut self, dice: &'a WrittenDice) -> RollNumbers<Node> {
        RollNumbers {
            count: self.expr(&dice.count),
            sides: self.expr(&dice.sides),
            threshold: dice.threshold.into(),
            keep: dice.keep.into(),
        }
    }

    pub(super) fn roll(&mut self, roll: &'a Roll, result: DiceResult) -> Node {
        match &roll.dice {
            Rolled::Written(dice) => {
                let numbers = self.numbers_of(dice);
                throw(roll, Some(dice.style.clone()), numbers, result)
            }
            Rolled::Held { value, copies } => self.roll_of_held(roll, value, copies, result),
        }
    }

    pub(super) fn faces(&mut self, pool: &'a Pool) -> RolledFaces {
        match pool {
            Pool::Rolled(roll) => {
                let pool = self.new_pool();
                RolledFaces {
                    roll: self.roll(roll, DiceResult::Faces(pool)),
                    list: ListRef::Pool(pool),
                    span: roll.span,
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

    /// Dice that are rolled for this alone count their own successes, so that a count answers them.
    pub(super) fn successes(&mut self, pool: &'a Pool, threshold: &'a Expr) -> Node {
        let threshold = self.expr(threshold);
        if let Pool::Rolled(roll) = pool
            && let Rolled::Written(dice) = &roll.dice
            && dice.style.successes.is_none()
        {
            let style = Style {
                successes: Some(Comparison::AtLeast),
                ..dice.style.clone()
            };
            let numbers = RollNumbers {
                threshold,
                ..self.numbers_of(dice)
            };
            return throw(roll, Some(style), numbers, DiceResult::Total);
        }

        let mut steps = vec![];
        let threshold = self.reusable(threshold, &mut steps);
        let RolledFaces { roll, list, span } = self.faces(pool);
        steps.push(roll);
        let reaches = |_, face: Node| face.with(BinOp::Ge, threshold);
        self.add_up(list, span, reaches).after(steps)
    }

    pub(super) fn best_dice(&mut self, extreme: Extreme, pool: &'a Pool, count: &'a Expr) -> Node {
        let RolledFaces { roll, list, span } = self.faces(pool);
        let mut steps = vec![roll];
        let wanted = self.expr(count);
        let wanted = self.reusable(wanted, &mut steps);

        let sum = self.add_up(list, span, |place, face| {
            let is_kept = match extreme {
                Extreme::Highest => place.with(BinOp::Lt, wanted),
                Extreme::Lowest => Node::Rows(list)
                    .with(BinOp::Sub, place)
                    .with(BinOp::Le, wanted),
            };
            is_kept.then(face)
        });
        self.or_counted_dice(sum.after(steps), extreme, pool, Some(count))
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
