//! Reading a pool of dice, or of any numbers, one by one.

use super::{
    super::{Checker, Typed, frame::Message},
    Over,
};
use crate::{
    error::Checked,
    ir::{BinOp, ListRef, Name, Node, Place, Span, Type},
    syntax::{Each, Expr, Form, Word},
};

impl Checker<'_> {
    /// The sum of the best or worst few.
    pub(super) fn best_dice(&mut self, dice: &Expr, count: &Expr, best: bool) -> Checked<Typed> {
        if let Some(each) = dice.each() {
            return self.best_few(&each, count, best);
        }
        let is_family = matches!(self.qualified(dice), Some((Name::Field(field), ..)) if self.program.fields[field].family.is_some());
        if is_family || matches!(dice.form, Form::List(_) | Form::Range(..)) {
            let each = Each {
                value: None,
                name: Word::new("", dice.span),
                source: dice.clone(),
                filter: None,
            };
            return self.best_few(&each, count, best);
        }
        let (roll, pool) = self.need_pool(
            dice,
            "with a count it takes dice or a family, as in `highest(4d6, 3)`. For the larger of two numbers write `max(a, b)`",
        )?;
        let count = self.expect(count, Type::Number)?;
        let sum = self.once(count, |this, count| {
            let kept = |at: Node| {
                if best {
                    at.with(BinOp::Lt, count)
                } else {
                    Node::Rows(ListRef::Pool(pool))
                        .with(BinOp::Sub, at)
                        .with(BinOp::Le, count)
                }
            };
            this.add_faces(pool, dice.span, |at, face| kept(at).then(face))
        })?;
        Ok(Typed::new(Node::Block(vec![roll, sum]), Type::Number))
    }

    /// The sum of the highest or lowest few of any numbers. They are gathered first, because each may be a roll.
    fn best_few(&mut self, each: &Each, count: &Expr, best: bool) -> Checked<Typed> {
        let (span, pool, over) = (
            each.source.span,
            self.new_pool(true),
            self.over(&each.source)?,
        );
        let item_type = over.item();
        let family = if let Over::Family(field, _, who) = over {
            Some((field, who))
        } else {
            None
        };
        let mut ty = Type::Number;
        let gather = self.for_each_in(each, over, |this, item| {
            let value = match (&each.value, family) {
                (Some(value), _) => this.quantity(value, None)?,
                (None, Some((field, who))) => {
                    let field = &this.program.fields[field];
                    let member = Typed::new(field.place(Node::local(item)).read(), field.ty);
                    Typed::new(this.on_sheet(who, member.node, span)?, member.ty)
                }
                (None, None) => Typed::new(Node::local(item), item_type),
            };
            if value.ty == Type::Duration {
                ty = Type::Duration;
            }
            Ok(Node::Push(
                ListRef::Pool(pool),
                vec![this.convert(value, ty, span)?],
                span,
            ))
        });
        let (count, own, place) = (self.expect(count, Type::Number), self.temp(), self.temp());
        let ahead = self.add_faces(pool, span, |at, other| {
            let (beats, ties) = if best {
                (BinOp::Gt, BinOp::Ge)
            } else {
                (BinOp::Lt, BinOp::Le)
            };
            let is_earlier = at.with(BinOp::Lt, Node::local(place));
            is_earlier.either(
                other.clone().with(ties, Node::local(own)),
                other.with(beats, Node::local(own)),
            )
        })?;
        let sum = self.once(count?, |this, count| {
            this.add_faces(pool, span, |at, value| {
                let kept = ahead.with(BinOp::Lt, count).then(Node::local(own));
                Node::Block(vec![Node::set(place, at), Node::set(own, value), kept])
            })
        })?;
        Ok(Typed::new(
            Node::Block(vec![Node::Empty(ListRef::Pool(pool)), gather?, sum]),
            ty,
        ))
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
        let add = Node::set(
            sum,
            Node::local(sum).op(BinOp::Add, worth(Node::local(at), face), span),
        );
        let each = self.count_up(at, 0.into(), Node::Rows(ListRef::Pool(pool)), add, span);
        Ok(Node::Block(vec![
            Node::set(sum, 0.into()),
            each,
            Node::local(sum),
        ]))
    }

    /// `pool[1]` is the highest die.
    pub(super) fn nth_die(&mut self, base: &Expr, index: &Expr) -> Checked<Typed> {
        let (roll, pool) = self.need_pool(
            base,
            "square brackets come after a family, a table, a list or a roll",
        )?;
        let place = self.expect(index, Type::Number)?;
        let die = self.once(place, |_, place| {
            let outside = Node::Any(vec![
                place.clone().with(BinOp::Lt, 1),
                place
                    .clone()
                    .with(BinOp::Gt, Node::Rows(ListRef::Pool(pool))),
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
