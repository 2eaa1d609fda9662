//! `Time` values, which are taken apart and put together as [`Length`] describes; and timers.

use crate::{
    ir::{BinOp, DUE, Length, Node, TimeHint},
    lower::{Lowerer, message::Message},
    model::{ClockId, Expr, TimeExpr, TimerRef, Type},
    source::Span,
};

/// The parts of a `Time` that is cheap to read.
pub(in crate::lower) struct Unpacked {
    raw: Node,
    pub count: Node,
    code: Node,
}

impl Unpacked {
    pub fn of(raw: &Node) -> Self {
        Self {
            raw: raw.clone(),
            count: raw.clone().with(BinOp::Div, Length::CODES),
            code: raw.clone().with(BinOp::Rem, Length::CODES),
        }
    }

    fn clock(&self) -> Node {
        self.code.clone().with(BinOp::Div, 2)
    }

    fn is_none(&self) -> Node {
        self.raw.clone().with(BinOp::Eq, 0)
    }

    pub fn is_forever(&self) -> Node {
        self.raw.clone().with(BinOp::Eq, Length::raw_forever())
    }

    /// No time at all is on every clock.
    pub fn is_on(&self, clock: ClockId) -> Node {
        Node::Any(vec![
            self.is_none(),
            self.clock().with(BinOp::Eq, clock.position()),
        ])
    }

    /// As [`Length::ends`].
    pub fn ends(&self) -> Node {
        let is_whole = self.code.clone().with(BinOp::Rem, 2);
        self.count.clone().with(BinOp::Add, is_whole)
    }
}

impl<'a> Lowerer<'a> {
    pub(super) fn time(&mut self, time: &'a TimeExpr, ty: Type, span: Span) -> Node {
        match time {
            TimeExpr::Of {
                count,
                clock,
                is_whole,
            } => {
                let count = self.expr(count);
                self.pack_time(count, Length::code(*clock, *is_whole).into(), span)
            }
            TimeExpr::Math { left, op, right } => self.time_math(left, *op, right, ty, span),
            TimeExpr::CountOn(clock, time) => self.count_on(*clock, time, span),
            TimeExpr::Left(timer) => self.time_left(timer, span),
            TimeExpr::IsRunning(timer) => self.read_timer(timer).with(BinOp::Ge, DUE),
        }
    }

    /// `code` is cheap to read.
    pub(in crate::lower) fn pack_time(&mut self, count: Node, code: Node, span: Span) -> Node {
        let mut steps = vec![];
        let count = self.reusable(count, &mut steps);
        let is_some_time = Node::Any(vec![
            count.clone().with(BinOp::Ne, 0),
            code.clone().with(BinOp::Rem, 2),
        ]);
        let packed = count
            .op(BinOp::Mul, Length::CODES, span)
            .op(BinOp::Add, code, span);
        is_some_time.then(packed).after(steps)
    }

    fn time_math(
        &mut self,
        left: &'a Expr,
        op: BinOp,
        right: &'a Expr,
        ty: Type,
        span: Span,
    ) -> Node {
        let mut steps = vec![];
        let mut times = vec![];
        let [left, right] = [left, right].map(|side| {
            let value = self.expr(side);
            let value = self.reusable(value, &mut steps);
            if side.ty != Type::Time {
                return value;
            }
            times.push(Unpacked::of(&value));
            Unpacked::of(&value).count
        });
        if let [left, right] = &times[..] {
            steps.push(check_one_unit(left, right, span));
        }

        // Whatever is done to `forever` leaves it so, but it cannot be counted or taken away.
        let is_forever = Node::Any(times.iter().map(Unpacked::is_forever).collect());
        let has_no_value = match &times[..] {
            _ if ty != Type::Time => is_forever.clone(),
            [_, taken] if op == BinOp::Sub => taken.is_forever(),
            _ => Node::Const(0),
        };
        let fault = Message::new("`forever` cannot be counted, or taken away")
            .fault(span, "test for it first, with `== forever`");
        steps.push(has_no_value.then(fault));

        let count = left.op(op, right, span);
        if ty != Type::Time {
            return count.after(steps);
        }
        // The greater code is that of a time that is not none, and is whole if either is.
        let codes = times.into_iter().map(|time| time.code);
        let code = codes.fold(Node::Const(0), |most, code| most.with(BinOp::Max, code));
        let packed = self.pack_time(count, code, span);
        is_forever
            .either(Length::raw_forever().into(), packed)
            .after(steps)
    }

    /// `left op right`, for two values of this type.
    pub(in crate::lower) fn compared(
        &mut self,
        left: Node,
        op: BinOp,
        right: Node,
        ty: Type,
        span: Span,
    ) -> Node {
        if ty != Type::Time || op.tests_equality() {
            return left.with(op, right);
        }
        let mut steps = vec![];
        let left = self.reusable(left, &mut steps);
        let right = self.reusable(right, &mut steps);
        steps.push(check_one_unit(
            &Unpacked::of(&left),
            &Unpacked::of(&right),
            span,
        ));
        left.with(op, right).after(steps)
    }

    fn count_on(&mut self, clock: ClockId, time: &'a Expr, span: Span) -> Node {
        let mut steps = vec![];
        let time = self.expr(time);
        let time = Unpacked::of(&self.reusable(time, &mut steps));
        let fault = Message::default()
            .value(time.raw.clone(), Type::Time)
            .text(" is not in the unit that this window counts")
            .fault(
                span,
                "to let it count any unit, make its `after` a `Time` value",
            );
        steps.push(time.is_on(clock).negated().then(fault));
        time.ends().after(steps)
    }

    fn read_timer(&mut self, timer: &'a TimerRef) -> Node {
        let instance = self.expr_or(timer.instance.as_ref(), 0);
        self.read_on_sheet(timer.sheet, instance, |this, instance| {
            this.timer(timer.window, instance).read()
        })
    }

    fn time_left(&mut self, timer: &'a TimerRef, span: Span) -> Node {
        let mut steps = vec![Node::TimeHint(TimeHint::TimeIsRead(timer.window))];
        let cell = self.read_timer(timer);
        let cell = self.reusable(cell, &mut steps);
        let name = &self.model.windows[timer.window].name.text;
        let help =
            "test `running(…)` first. A timer starts when the event that sets it off is over";
        let idle = Message::new(format!("the timer of `{name}` is not running")).fault(span, help);
        steps.push(cell.clone().with(BinOp::Lt, DUE).then(idle));
        cell.with(BinOp::Sub, DUE).after(steps)
    }
}

fn check_one_unit(left: &Unpacked, right: &Unpacked, span: Span) -> Node {
    let are_alike = Node::Any(vec![
        left.is_none(),
        right.is_none(),
        left.is_forever(),
        right.is_forever(),
        left.clock().with(BinOp::Eq, right.clock()),
    ]);
    let fault = Message::default()
        .value(left.raw.clone(), Type::Time)
        .text(" and ")
        .value(right.raw.clone(), Type::Time)
        .text(" are in units that do not convert")
        .fault(span, "`time_per` ties a unit of story time to the clock");
    are_alike.negated().then(fault)
}
