//! A `for` that has a `by`.
//!
//! The things are first gathered with their ranks, by insertion: each moves ahead of all those
//! before it whose rank is lower. So the highest comes first, and equals keep their order.

use super::{
    characters::{apart, crowd_around},
    frame::Temp,
};
use crate::{
    ir::{BinOp, ListRef, Node, Place},
    lower::Lowerer,
    model::{Order, Type},
    source::Span,
};

/// The things so far, in order, and beside them their ranks.
#[derive(Clone, Copy)]
struct Queue {
    items: ListRef,
    ranks: ListRef,
}

impl<'a> Lowerer<'a> {
    /// Gives a turn to each thing that passes the `where` when its turn comes.
    pub(super) fn in_order(
        &mut self,
        order: &'a Order,
        body: impl FnOnce(&mut Self) -> Node,
    ) -> Node {
        let each = &order.each;
        let Some(rank) = &order.rank else {
            return self.each(each, |this, _| body(this));
        };
        let span = each.things.span;
        let queue = Queue {
            items: ListRef::Pool(self.new_pool()),
            ranks: ListRef::Pool(self.new_pool()),
        };
        let gather = self.each_of(&each.things, |this, item| {
            this.hold_in(item, each.item);
            let rank = this.expr(rank);
            this.insert(queue, item, rank, span)
        });

        let at = self.temp();
        let item = self.temp_for(each.item);
        let mut turn = self.test(each.filter.as_ref()).then(body(self));
        if each.things.item == Type::Character {
            turn = apart(item.0, crowd_around(&each.things), turn);
        }
        let pass = Node::Block(vec![item.set(Place::cell(queue.items, at, 0).read()), turn]);
        let turns = self.count_up(at, 0.into(), Node::Rows(queue.items), pass, span);
        Node::Block(vec![
            Node::Empty(queue.items),
            Node::Empty(queue.ranks),
            gather,
            turns,
        ])
    }

    fn insert(
        &mut self,
        Queue { items, ranks }: Queue,
        item: Temp,
        rank: Node,
        span: Span,
    ) -> Node {
        let own_rank = self.temp();
        let gap = self.temp();
        let in_gap = |list| Place::cell(list, gap, 0);
        let ahead = |list| Place::cell(list, gap.with(BinOp::Sub, 1), 0).read();

        let is_in_place = Node::Any(vec![
            gap.get().negated(),
            ahead(ranks).with(BinOp::Ge, own_rank),
        ]);
        let move_gap_up = vec![
            is_in_place.then(Node::Break),
            in_gap(items).write(ahead(items)),
            in_gap(ranks).write(ahead(ranks)),
            gap.update(BinOp::Sub, 1),
        ];
        Node::Block(vec![
            own_rank.set(rank),
            gap.set(Node::Rows(items)),
            Node::Push(items, vec![Node::NOTHING], span),
            Node::Push(ranks, vec![Node::NOTHING], span),
            Node::repeat(move_gap_up, span),
            in_gap(items).write(item),
            in_gap(ranks).write(own_rank),
        ])
    }
}
