//! Going through several things. Each function here takes a `body`, which builds the steps for one
//! thing, given the local that holds it.

use crate::{
    ir::{BinOp, ListRef, Node, Place, Summary},
    lower::{Lowerer, frame::Temp, lists::presence_at},
    model::{Each, Expr, ListId, LocalId, Parts, Pool, SetId, Sheet, Things, ThingsKind},
    source::Span,
};

/// One pass of a loop, before it is known how the loop finds its things.
struct Pass {
    /// Counts the passes.
    at: Temp,
    item: Temp,
    steps: Node,
    order: RowOrder,
}

/// Whether the order of a list's rows can change what a loop over them does.
#[derive(Clone, Copy)]
pub(in crate::lower) enum RowOrder {
    MayMatter,
    /// Each pass acts on its own row, or on a total, and the loop is never left early.
    PassesCommute,
    /// Each pass only reads, and the loop may be left early. So the order is free if none can fail.
    OnlyGathers,
}

impl Pass {
    /// The steps, with this as the item.
    fn with_item(self, item: impl Into<Node>) -> Node {
        Node::Block(vec![self.item.set(item), self.steps])
    }
}

impl<'a> Lowerer<'a> {
    /// Runs `body` with `at` from `start` up to, and not including, `end`.
    pub(in crate::lower) fn count_up(
        &mut self,
        at: Temp,
        start: Node,
        end: Node,
        body: Node,
        span: Span,
    ) -> Node {
        let last = self.temp();
        let pass = vec![
            at.with(BinOp::Ge, last).then(Node::Break),
            body,
            at.set(at.get().op(BinOp::Add, 1, span)),
        ];
        Node::Block(vec![at.set(start), last.set(end), Node::repeat(pass, span)])
    }

    fn pass(&mut self, body: impl FnOnce(&mut Self, Temp) -> Node) -> Pass {
        let at = self.temp();
        let item = self.temp();
        let steps = body(self, item);
        Pass {
            at,
            item,
            steps,
            order: RowOrder::MayMatter,
        }
    }

    /// Goes through the things that pass the `where`, each under its name.
    pub(in crate::lower) fn each(
        &mut self,
        each: &'a Each,
        body: impl FnOnce(&mut Self, Temp) -> Node,
    ) -> Node {
        self.each_in(RowOrder::MayMatter, each, body)
    }

    pub(in crate::lower) fn each_in(
        &mut self,
        order: RowOrder,
        each: &'a Each,
        body: impl FnOnce(&mut Self, Temp) -> Node,
    ) -> Node {
        let pass = self.pass(|this, item| {
            this.hold_in(item, each.item);
            let filter = this.test(each.filter.as_ref());
            filter.then(body(this, item))
        });
        self.go_through(&each.things, Pass { order, ..pass })
    }

    pub(in crate::lower) fn each_of(
        &mut self,
        things: &'a Things,
        body: impl FnOnce(&mut Self, Temp) -> Node,
    ) -> Node {
        let pass = self.pass(body);
        self.go_through(things, pass)
    }

    pub(in crate::lower) fn each_option(
        &mut self,
        set: SetId,
        span: Span,
        body: impl FnOnce(&mut Self, Temp) -> Node,
    ) -> Node {
        let pass = self.pass(body);
        self.through_options(set, pass, span)
    }

    pub(in crate::lower) fn each_row(
        &mut self,
        order: RowOrder,
        list: ListId,
        span: Span,
        body: impl FnOnce(&mut Self, Temp) -> Node,
    ) -> Node {
        let pass = self.pass(body);
        self.through_rows(Sheet::InHand, list, Pass { order, ..pass }, span)
    }

    fn go_through(&mut self, things: &'a Things, mut pass: Pass) -> Node {
        let span = things.span;
        if let ThingsKind::Family {
            field,
            as_on: Some(sheet),
            ..
        } = things.kind
        {
            let has = self.has(field, pass.item.get());
            pass.steps = self.on_sheet(sheet, has).then(pass.steps);
        }
        match &things.kind {
            ThingsKind::Options(set) | ThingsKind::Family { set, .. } => {
                self.through_options(*set, pass, span)
            }
            ThingsKind::Entries(sheet, list) => self.through_rows(*sheet, *list, pass, span),
            ThingsKind::Faces(pool) => self.through_faces(pool, pass, span),
            ThingsKind::Range { low, high } => self.through_range(low, high, pass, span),
            ThingsKind::Taken(set, several) => self.through_taken(*set, several, pass, span),
            ThingsKind::Values(values) => self.through_values(values, pass, span),
            ThingsKind::Parts(whole) => self.through_parts(*whole, pass, span),
            ThingsKind::Characters(company) => {
                self.through_company(*company, pass.item, pass.steps, span)
            }
        }
    }

    fn through_options(&mut self, set: SetId, pass: Pass, span: Span) -> Node {
        let at = pass.at;
        let count = self.model.sets[set].members.len();
        self.count_up(at, 0.into(), count.into(), pass.with_item(at), span)
    }

    fn through_rows(&mut self, sheet: Sheet, list: ListId, pass: Pass, span: Span) -> Node {
        let at = pass.at;
        let mut count = Node::Rows(ListRef::Sheet(list));
        if self.is_the_same_in_any_order(&pass, list) {
            count = count.in_any_order();
        }
        let count = self.on_sheet(sheet, count);
        let is_present = self.on_sheet(sheet, presence_at(list, at).read());
        self.count_up(
            at,
            0.into(),
            count,
            is_present.then(pass.with_item(at)),
            span,
        )
    }

    /// A pass that looks through the list itself could see what earlier passes did.
    fn is_the_same_in_any_order(&self, pass: &Pass, list: ListId) -> bool {
        let summary = || Summary::of(&pass.steps, self.program());
        match pass.order {
            RowOrder::MayMatter => false,
            RowOrder::PassesCommute => !summary().searched.contains(&list),
            RowOrder::OnlyGathers => !summary().may_stop,
        }
    }

    fn through_faces(&mut self, pool: &'a Pool, pass: Pass, span: Span) -> Node {
        let at = pass.at;
        let faces = self.faces(pool);
        let face = Place::cell(faces.list, at, 0).read();
        let each = self.count_up(
            at,
            0.into(),
            Node::Rows(faces.list),
            pass.with_item(face),
            span,
        );
        Node::Block(vec![faces.roll, each])
    }

    fn through_range(&mut self, low: &'a Expr, high: &'a Expr, pass: Pass, span: Span) -> Node {
        let at = pass.at;
        let start = self.expr(low);
        let end = self.expr(high).op(BinOp::Add, 1, span);
        self.count_up(at, start, end, pass.with_item(at), span)
    }

    fn through_values(&mut self, values: &'a [Expr], pass: Pass, span: Span) -> Node {
        let at = pass.at;
        let value = at.get().select(self.exprs(values));
        self.count_up(
            at,
            0.into(),
            values.len().into(),
            pass.with_item(value),
            span,
        )
    }

    /// Passes over the parts that were not given.
    fn through_parts(&mut self, whole: LocalId, pass: Pass, span: Span) -> Node {
        let at = pass.at;
        let spread = &self.index.spreads[&whole];
        let value = self.temp();
        let item = match spread.over {
            Parts::Options(_) => at,
            Parts::Places(_) => value,
        };
        let steps = vec![
            value.set(self.part_at(whole, at.get())),
            value.is_given().then(pass.with_item(item)),
        ];
        self.count_up(
            at,
            0.into(),
            spread.locals.len().into(),
            Node::Block(steps),
            span,
        )
    }

    /// Counts the lowest digit of the set down to 0, and then moves on to the next option's.
    fn through_taken(&mut self, set: SetId, several: &'a Expr, pass: Pass, span: Span) -> Node {
        let at = pass.at;
        let counts = self.expr(several);
        let base = self.model.sets[set].base();
        let left = self.temp();

        let take_one = Node::Block(vec![left.update(BinOp::Sub, 1), pass.with_item(at)]);
        let move_on = Node::Block(vec![
            left.update(BinOp::Div, base),
            at.update(BinOp::Add, 1),
        ]);
        let arms = vec![
            (left.get().negated(), Node::Break),
            (left.with(BinOp::Rem, base), take_one),
        ];
        let each = Node::Loop(Box::new(Node::branch(arms, move_on)), span);
        Node::Block(vec![left.set(counts), at.set(0), each])
    }
}
