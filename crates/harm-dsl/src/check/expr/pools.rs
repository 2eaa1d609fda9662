//! Reading a pool of dice, or of any numbers, one by one.

use super::super::{Checker, Typed, frame::Message};
use crate::{
    error::{Checked, Reported},
    ir::{BinOp, ListRef, Node, Place, Span, Type},
    syntax::{Each, Expr},
};

impl Checker<'_> {
    /// The sum of the best or worst few.
    pub(super) fn best_dice(&mut self, dice: &Expr, count: &Expr, best: bool) -> Checked<Typed> {
        if let Some(each) = dice.each().filter(|each| each.value.is_some()) {
            return self.best_few(&each, count, best);
        }
        let (roll, pool) = self.need_pool(
            dice,
            "with a count it takes dice, as in `highest(4d6, 3)`. For the larger of two numbers write `max(a, b)`",
        )?;
        let count = self.expect(count, Type::Number)?;
        let sum = self.once(count, |this, count| {
            let kept = |at: Node| {
                if best {
                    at.with(BinOp::Lt, count)
                } else {
                    Node::Rows(ListRef::Pool(pool)).with(BinOp::Sub, at).with(BinOp::Le, count)
                }
            };
            this.add_faces(pool, dice.span, |at, face| kept(at).then(face))
        })?;
        Ok(Typed::new(Node::Block(vec![roll, sum]), Type::Number))
    }

    /// The sum of the highest or lowest few of any numbers. They are gathered first, because each may be a roll.
    fn best_few(&mut self, each: &Each, count: &Expr, best: bool) -> Checked<Typed> {
        let (span, pool, over) = (each.source.span, self.new_pool(true), self.over(&each.source)?);
        let gather = self.for_each_in(each, over, |this, _| {
            let value = this.expect(each.value.as_ref().ok_or(Reported)?, Type::Number)?;
            Ok(Node::Push(ListRef::Pool(pool), vec![value], span))
        });
        let (count, own, place) = (self.expect(count, Type::Number), self.temp(), self.temp());
        let ahead = self.add_faces(pool, span, |at, other| {
            let (beats, ties) = if best { (BinOp::Gt, BinOp::Ge) } else { (BinOp::Lt, BinOp::Le) };
            let is_earlier = at.with(BinOp::Lt, Node::local(place));
            is_earlier.either(other.clone().with(ties, Node::local(own)), other.with(beats, Node::local(own)))
        })?;
        let sum = self.once(count?, |this, count| {
            this.add_faces(pool, span, |at, value| {
                let kept = ahead.with(BinOp::Lt, count).then(Node::local(own));
                Node::Block(vec![Node::set(place, at), Node::set(own, value), kept])
            })
        })?;
        Ok(Typed::new(Node::Block(vec![Node::Empty(ListRef::Pool(pool)), gather?, sum]), Type::Number))
    }

    /// Adds up what `worth` makes of each die's place and face.
    pub(super) fn add_faces(
        &mut self,
        pool: usize,
        span: Span,
        worth: impl FnOnce(Node, Node) -> Node,
    ) -> Checked<Node> {
        let (at, sum) = (self.temp(), self.temp());
        let face = Place::cell(ListRef::Pool(pool), Node::local(at), 0).read();
        let add = Node::set(sum, Node::local(sum).op(BinOp::Add, worth(Node::local(at), face), span));
        let each = self.count_up(at, 0.into(), Node::Rows(ListRef::Pool(pool)), add, span);
        Ok(Node::Block(vec![Node::set(sum, 0.into()), each, Node::local(sum)]))
    }

    /// `pool[1]` is the highest die.
    pub(super) fn nth_die(&mut self, base: &Expr, index: &Expr) -> Checked<Typed> {
        let (roll, pool) = self.need_pool(base, "square brackets come after a family, a table, a list or a roll")?;
        let place = self.expect(index, Type::Number)?;
        let die = self.once(place, |_, place| {
            let outside = Node::Any(vec![
                place.clone().with(BinOp::Lt, 1),
                place.clone().with(BinOp::Gt, Node::Rows(ListRef::Pool(pool))),
            ]);
            let missing = Message::new("this roll has no die number ")
                .value(Typed::new(place.clone(), Type::Number))
                .fault(index.span, "the highest die is number 1");
            Ok(Node::Block(vec![
                outside.then(missing),
                Place::cell(ListRef::Pool(pool), place.with(BinOp::Sub, 1), 0).read(),
            ]))
        })?;
        Ok(Typed::new(Node::Block(vec![roll, die]), Type::Number))
    }
}
